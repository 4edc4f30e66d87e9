"""A simulated Jira. It shares no code with the client, so that one mistake cannot pass on both sides."""

"""Singer targets. They know Singer messages and nothing of Jira."""

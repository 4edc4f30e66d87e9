"""Messages for people, and their delivery to chat and email."""

"""Reads Jira Cloud and Data Center. Knows nothing of Singer."""

"""Jira issues and exact status timelines, from the REST API to a flow report."""

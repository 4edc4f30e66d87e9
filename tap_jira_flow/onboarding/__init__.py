"""`jira-flow init` and `check`: reads a sample of a site, and says which definitions fit it."""

"""`jira-flow explain`: one issue's figures, and how they came about. It reads the facts and computes no clock."""

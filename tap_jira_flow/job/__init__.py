"""`jira-flow sync`: the tap, the loader, the transform and the report, without Meltano."""

"""`jira-flow forecast`: looks up what the SQL has forecast, and puts it in words."""

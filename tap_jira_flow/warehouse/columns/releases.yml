fct_scope:
  added_at: When the issue joined the epic or version.
  removed_at: When it left. Null if it is still in it.
flow_epics:
  epic_key: The epic's key.
  epic_id: The epic's id.
  summary: The epic's title.
  status: The epic's own status. Null for one beyond the scope.
  is_done: Whether the epic itself is in a done status, even beyond the scope. Null if Jira does not show it.
flow_versions:
  version: The version's name.
  version_id: The version's id.
flow_scope:
  issues: How many issues the epic or version held at the day's end.
  finished: How many of them had finished.

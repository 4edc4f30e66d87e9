jira_issues:
  key: The issue's key, which changes if it moves.
  team: The team's name.
  issue_type_id: The id of the issue's type.
  priority_id: The id of the issue's priority.
  resolution_id: The id of the issue's resolution.
  team_id: The team's id.
  component_ids: The ids of the issue's components, as a JSON list.
  closed_at: Jira's own resolution date.
  story_points_field_id: The id of the field that story_points comes from.
  estimates: The value of each estimate field, by its id, as a JSON object. Time is in hours.
  parent_id: The id of the issue's parent.
  parent_summary: The title of the issue's parent.
  fix_version_ids: The ids of the issue's fix versions, as a JSON list.
  sprint_ids: The ids of the sprints that the issue's Sprint field lists, as a JSON list.
  run_id: The run that extracted it.
  masking: A digest of the stream maps and deselected columns under which it was extracted.
  segment_count: How many rows of status_segments were extracted with it.
  field_change_count: How many rows of field_changes were extracted with it. Null if that stream was not.
  link_count: How many rows of issue_links were extracted with it. Null if that stream was not.
  comment_count: How many rows of comments were extracted with it. Null if that stream was not.
  worklog_count: How many rows of worklogs were extracted with it. Null if that stream was not.
  has_cut_list: Whether Jira withheld some of the comments or worklogs that were asked for.
  history_is_broken: Whether a status change starts where the one before did not end.
  history_is_mismatched: Whether the history ends in another status than the current one.
  history_is_missing: Whether the issue is resolved with no status change.
  history_precedes_creation: Whether a status change is dated before the issue was created.
jira_status_segments:
  status: The status, as the history names it.
jira_field_changes:
  history_id: The id of the history entry.
  position: The item's place in that entry.
  change_index: The change's place among the issue's tracked changes, in their true order.
  changed_at: When the field changed.
  field: The field's name, as the history gives it.
  field_id: The field's id.
  column_name: The column of jira_issues that the field feeds, if any.
  from_id: The id of the value before.
  from_text: The value before, as text.
  from_number: The estimate before, in points or hours. For the flag, 1 or 0.
  to_id: The id of the value after.
  to_text: The value after, as text.
  to_number: The estimate after, in points or hours. For the flag, 1 or 0.
jira_issue_links:
  link_id: The link's id, which both of its ends share.
  link_type: The name of the link's type.
  direction: Where Jira lists the other issue, inward or outward.
  description: The link's wording from this end, such as "is blocked by".
  other_issue_id: The id of the issue at the other end.
  other_issue_key: The key of the issue at the other end.
  other_status_category: The status category of that issue, as it was last seen.
  linked_at: When the link was made, by the history of either issue. Null if neither says.
jira_comments:
  body: The comment, as plain text.
  restricted_to: The role or group that alone may see it.
jira_worklogs:
  started_at: When the logged work began.
  time_spent_seconds: How long it took.
  comment: The worklog's comment, as plain text.
jira_projects:
  key: The project's key.
jira_versions:
  is_archived: Whether the version is archived.
  start_date: The version's start date.
jira_boards:
  type: The kind of board, such as scrum or kanban.
  estimate_unit: What the board estimates in, which is points, hours or issues. Null if it does not say.
  estimate_field_id: The id of the field that the board estimates by.
jira_board_columns:
  column_index: The column's place on the board, from the left.
  name: The column's name.
  status_id: The id of a status in the column. Null for an empty column.
jira_sprints:
  goal: The sprint's goal.
  started_at: When the sprint started.
  completed_at: When the sprint was closed.
jira_users:
  email: The person's address, if Jira shows it.
  account_type: The kind of account, such as a person's or an app's.
  time_zone: The person's time zone.
  is_active: Whether the account is active.

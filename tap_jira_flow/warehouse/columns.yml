# What each column of the jira_, fct_ and flow_ relations means. A relation's own entry outranks `anywhere`.
anywhere:
  # An issue
  issue_id: The issue's id, which never changes.
  issue_key: The issue's key, which changes if it moves.
  summary: The issue's title.
  project_id: The project's id.
  project_key: The project's key.
  team: The team's name, or "No team".
  issue_type: The name of the issue's type.
  issue_level: subtask, standard, or epic for that level and above.
  priority: The name of the issue's priority.
  assignee: The assignee's display name.
  assignee_id: The assignee's id in Jira.
  resolution: The name of the issue's resolution.
  sprint: The name of the issue's latest sprint.
  story_points: The issue's story points now. Null if it has none.
  parent_key: The key of the issue's parent or epic.
  is_flagged: Whether the issue is flagged now.
  labels: The issue's labels, as a JSON list.
  components: The names of the issue's components, as a JSON list.
  fix_versions: The names of the issue's fix versions, as a JSON list.
  created: When it was created.
  updated: When it was last edited.
  extraction_id: The batch in which the tap wrote this row.
  author: The author's display name.
  author_id: The author's id in Jira.
  id: Its id in Jira.
  name: Its name in Jira.
  description: Its description in Jira.

  # Statuses
  status: The status, under today's name.
  status_id: The status's id.
  category: The status's category, which is new, indeterminate or done.
  status_category: The category of the issue's status, which is new, indeterminate or done.
  segment_index: The visit's place in the issue's timeline, from 0.
  entered_at: When the issue entered the status.
  exited_at: When the issue left the status. Null if it is still there.
  stage_order: The status's place in the project's workflow, from 1.
  visits: How many visits to a status the issue has made.

  # The clocks
  started_at: When the issue first entered a Started status. Null if it never did.
  closed_at: When the issue finished, under its finished_by. Lead and cycle time end here.
  lead_business_days: Business days from created to closed_at.
  cycle_business_days: Business days from started_at to closed_at. Null if it never started.
  age_business_days: Business days from started_at to the last sync, for an issue that is still open.
  blocked_business_days: The part of the cycle or age in which the issue was flagged or in a blocked status.
  waiting_business_days: The part of the cycle or age spent waiting or blocked. Null unless waiting is set.
  is_parked: Whether the issue has started and is now back in a backlog status.
  started_coverage: 1 if the issue had entered Started by its first working status, else 0. Null if it was in none.
  flow_efficiency: The share of cycle time spent neither waiting nor blocked.
  finding: The kind of data-quality finding, such as worked_before_start.

  # Counts and percentiles
  day: The day, in the top-level timezone.
  week_start: The week's Monday, in the top-level timezone.
  is_partial: Whether the window or the extracts lack part of the week.
  resolved: How many issues of the cohort finished.
  started: How many of the finished issues have a cycle time.
  lead_p50_business_days: The lead time that 50% of the issues stayed within, by nearest rank.
  lead_p70_business_days: The lead time that 70% of the issues stayed within, by nearest rank.
  lead_p85_business_days: The lead time that 85% of the issues stayed within, by nearest rank.
  lead_p95_business_days: The lead time that 95% of the issues stayed within, by nearest rank.
  cycle_p50_business_days: The cycle time that 50% of the started issues stayed within, by nearest rank.
  cycle_p70_business_days: The cycle time that 70% of the started issues stayed within, by nearest rank.
  cycle_p85_business_days: The cycle time that 85% of the started issues stayed within, by nearest rank.
  cycle_p95_business_days: The cycle time that 95% of the started issues stayed within, by nearest rank.
  period: window, recent for its last four whole weeks, or previous for the four before.

  # Sprints
  sprint_id: The sprint's id.
  board_id: The board's id.
  state: The sprint's state, which is future, active or closed.
  planned_end_at: When the sprint was meant to end.
  joined_at: When the issue joined the sprint, or the sprint's start if it was in it then.
  is_committed: Whether the issue was in the sprint at its start, and not done then.
  is_added: Whether the issue joined the sprint after its start.
  outcome: completed, not_completed, removed, or completed_outside for one that was done throughout.
  unit: What the sprint's board estimates in, which is points, hours or issues. Never add estimates of different units.
  points_at_start: The issue's estimate, in hours if the unit is and else in points, at the sprint's start, or when it first joined.
  points_at_end: The issue's estimate at the sprint's close, or at the last sync.
  times_carried_over: In how many earlier sprints the issue was not completed.
  valid_from: When the stretch began.
  valid_to: When the stretch ended. Null if it lasts.

  # Blockers, epics and versions
  blocker_id: The id of the unfinished issue that blocks this one.
  blocker_key: The key of the unfinished issue that blocks this one.
  blocker_status: The blocker's status. Null for one beyond the scope.
  link: The link's wording, as the blocked issue shows it.
  kind: epic or version.
  scope_id: The epic's key, or the version's id.
  remaining: How many of its issues are open.
  in_progress: How many of its open issues are work in progress.
  finished: How many of its issues finished in the window.
  remaining_points: The story points of its open issues.
  first_started_at: When the first of its issues started.
  last_closed_at: When an issue of it last finished.
  is_released: Whether the version is released.
  release_date: The version's release date, planned or real.
  due_date: The day on which the issue or epic is due.

  # Forecasts
  confidence: The chance, in percent, that the forecast holds. It is 50, 70, 85 or 95.
  at_least: How many issues will have finished by then, at least.
  issues_per_week: The pace that the forecast assumes.
  reason: Why there is no forecast. Null if there is one.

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

fct_issues:
  status_since: When the issue entered its current status.
  has_unlogged_move: Whether the history lacks the move to the current status.
  override: The entry of overrides that applies, from 1. The top level is 0.
  calendar_id: A number that issues with the same zone, working days and holidays share.
  finished_by: The finished_by that applies. Null if it is unset.
  left_out_by: The setting that keeps the issue out of the flow_ relations. Null if it counts.
  dropped_by: For work that was closed but not delivered, the setting that leaves it out of the cohort.
  first_worked_at: When it first entered a working status.
  resolved_at: Jira's own resolution date.
  done_at: When its last unbroken run of done statuses began. Null unless it is done.
  ended_at: When it stopped being open, which is closed_at or else done_at.
  doubt: Why its finish is doubtful. Null if it is not.
fct_visits:
  is_inferred: Whether this is the move to a current status that the history lacks.
  progress: wip or parked, from entered_at to progress_ended_at. Null before the start and once finished.
  progress_ended_at: When the issue left the status or finished, whichever came first.
  stay_ms: Calendar milliseconds in the status. An open visit runs to the finish or the last sync; null while it rests in a done status.
fct_blocked_spells:
  spell_index: The spell's place among the issue's, from 0.
  began_at: When the issue became blocked.
  ended_at: When it stopped being blocked. Null while it lasts.
  was_flagged: Whether it was flagged during the spell.
  was_in_blocked_status: Whether it was in a blocked status during the spell.
  blocked_business_days: The spell's part in the cycle or the age.
fct_findings:
  status: The status that the finding is about.
fct_field_values:
  field: The column of jira_issues, or else Jira's name for the field.
  value: The value, as the history spelt it at the time.
  value_id: The value's id, where it has one.
  number: The value as a number, for an estimate in points or hours. For the flag, 1 or 0.
fct_scope:
  added_at: When the issue joined the epic or version.
  removed_at: When it left. Null if it is still in it.
fct_sprint_spans:
  points: The issue's estimate during the stretch, in hours if the sprint's unit is and else in points.
  is_done: Whether the sprint's board called its status done.
  valid_to: When the stretch ended. Null if it lasts to the sprint's close.

flow_sync:
  synced_at: Jira's time at the last sync. It stands for now in every measure.
  window_start: The start of the window, which it includes.
  window_end: The end of the window, which it excludes.
  covered_from: From when the extracts are whole for every project.
  timezone: The zone of days, weeks and months.
  site: The Jira site.
flow_messages:
  severity: warning or note.
  check_name: The check that gave it.
  message: Its words.
flow_cohort:
  closed_day: The day on which it finished, in the top-level timezone.
  closed_week: The Monday of that week.
  closed_month: The first day of that month.
flow_summary:
  breakdown: all, week, month, project or issue_type.
  value: The week, month, project or issue type, or "all".
  were_in_progress: How many finished and open issues visited a working status.
  started_coverage: The share of those that had entered Started by their first such visit.
  lead_mean_business_days: The mean lead time.
  cycle_mean_business_days: The mean cycle time.
flow_daily_wip:
  wip: How many issues were in progress at the day's end, parked ones aside.
  parked: How many started issues were back in the backlog at the day's end.
flow_wip_changes:
  wip_change: By how much work in progress changed that day. The window's first day carries all before it.
  parked_change: By how much parked work changed that day.
flow_cumulative_flow:
  issues: How many issues were in the status at the day's end.
flow_stage_changes:
  stage_order: &site_order The status's place in one order for the whole site, from 1.
  issue_change: By how much the issues in the status changed that day. The window's first day carries all before it.
flow_stages:
  stage_order: *site_order
flow_time_in_status:
  visits: How often the issue entered the status.
  is_current: Whether it is there now.
  status_hours: Calendar hours there, summed over the visits. Resting in a done status is not counted.
flow_rework:
  reopens: How often the issue went from a done status to one that is not.
  repeat_visits: How often it came back to any status.
flow_data_quality:
  status: The status that the finding is about.
  advice: The change of settings that clears the finding, if there is one.
flow_distribution:
  clock: lead or cycle.
  up_to_business_days: The bucket, which holds times over one day less and up to this.
  issues: How many issues of the cohort are in the bucket.
flow_periods:
  first_day: The period's first day.
  last_day: The period's last day.
  weeks: How many whole weeks it has. Null for the window.
flow_slices:
  <<: &slice
    project_key: The project's key. Null stands for all.
    team: The team's name. Null stands for all.
    issue_type: The name of the issue type. Null stands for all.
  resolved_per_week: The issues finished in a week, on average. Null for the window.
  started_share: The share of the finished issues that have a cycle time.
  started_coverage: The share of the finished and worked-on issues that had entered Started when work began.
  wip_at_end: Work in progress at the period's end.
  reopened_share: The share of the finished issues that were ever reopened.
  repeat_visit_share: The share of the finished issues that came back to any status.
  flow_efficiency_issues: How many of the finished issues flow_efficiency rests on.
flow_status_slices:
  <<: *slice
  issues: How many issues of the cohort visited the status.
  p50_status_hours: The calendar hours there that 50% of them stayed within.
  p85_status_hours: The calendar hours there that 85% of them stayed within.
flow_sprint_issues:
  sprint: The sprint's name.
flow_velocity:
  sprint: The sprint's name.
  board: The name of the sprint's own board.
  started_at: When the sprint started.
  ended_at: When the sprint was closed, or the last sync while it is active.
  is_partial: Whether the sprint started before what the extracts cover.
  committed_issues: How many issues were in the sprint at its start, and not done then.
  committed_points: Their estimates at the start.
  added_issues: How many issues joined after the start.
  added_points: Their estimates on joining.
  removed_issues: How many issues had left by the close.
  removed_points: Their estimates at the start, or on joining.
  completed_issues: How many issues were done at the close, and not throughout.
  completed_points: Their estimates at the close.
  not_completed_issues: How many issues were in the sprint and not done at the close.
  not_completed_points: Their estimates at the close.
  completed_outside_issues: How many issues were done throughout the sprint.
  completed_outside_points: Their estimates at the close.
flow_sprint_burnup:
  scope_issues: How many issues the sprint held at the day's end.
  scope_points: Their estimates then.
  done_issues: How many of them were done.
  done_points: The estimates of those.
flow_carry_over:
  sprints: How many started sprints the issue has been in.
  times_carried_over: How often a sprint closed with it not completed.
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
flow_forecast:
  <<: *slice
  weeks: How many weeks after the last sync.
  ends_at: The instant at which those weeks end.
flow_forecast_days:
  <<: *slice
  at_least: How many issues will have finished from the last sync to the day's end, at least.
flow_forecast_basis:
  <<: *slice
  history_from: The Monday of the first week that the forecast stands on.
  history_weeks: How many whole working weeks it stands on.
  finished: How many issues finished in those weeks.
flow_forecast_backtest:
  <<: *slice
  weeks: How many weeks ahead each past forecast looked.
  trials: How many past forecasts could have failed.
  held: How many of them held.
  verdict: held, overconfident or cautious. Null with too few trials.
flow_scope_forecast:
  issues_per_week: How many of its issues were finished in a week, over the last eight.
  added_per_week: &added How many were added in a week, less those removed or dropped. Never below 0.
  assumption: fixed_scope or growing_scope.
  finish_day: The day by which all is finished, with what will have been added.
  fixed_scope_finish_day: The day by which what remains now is finished.
  most_issues: &most 80% of the issues that remain now, rounded up.
  most_finish_day: The day by which that many of them are finished.
flow_scope_forecast_days:
  at_least: How many of the issues that remain now will have finished by the day's end, at least.
  to_finish: How many issues remain, with those that will have been added by the day's end.
  is_all_finished: Whether all of those will have finished by then.
flow_issue_forecast:
  weeks: How many weeks after the last sync.
  chance: The chance, from 0 to 1, that the issue is finished by then, and not dropped.
  chance_ended: The chance that it is finished or dropped by then.
flow_issue_outlook:
  kind: epic, version or sprint.
  scope_id: The epic's key, or the version's or sprint's id.
  status: The issue's status now.
  untouched_days: Calendar days since the issue last changed status.
  by_day: The due, release or end date, up to a year ahead. Twelve weeks from the last sync if none is ahead.
  chance: The chance, from 0 to 1, that the issue is finished or dropped by the end of by_day.
  risk_rank: The issue's place in the epic, version or sprint, from 1 for the least likely.
flow_scope_outlook:
  name: The epic's key, or the version's name.
  summary: The epic's title. Null for a version.
  done: How many of its issues are finished, whatever the window.
  added_per_week: *added
  is_active: Whether any of its issues was finished or changed status in the last eight weeks.
  due_day: The epic's due date, or the version's release date.
  chance_by_due_day: The chance, from 0 to 1, that none of its open issues is left by that day's end. 0 once it is past.
  expected_by_due_day: How many of its open issues will be finished or dropped by then, on average.
  likely_day: The day by which none of its open issues is left, at 50%. Null if it is over a year away.
  safe_day: The same at 85%.
  likely_day_with_growth: The same at 50%, if issues go on being added as they were.
  most_issues: *most
  most_day: The day by which that many of them are finished or dropped, at 50%.
  expected_in_4_weeks: How many of its open issues will be finished or dropped in 4 weeks, on average.
  expected_in_12_weeks: The same in 12 weeks.
  reason: Why there is no safe_day. Null if there is one.
  risk_rank: Its place among all epics and versions, from 1 for the one to look at first.
flow_sprint_outlook:
  sprint: The sprint's name.
  end_day: The day on which it is planned to end.
  done: How many of its issues are done.
  remaining: How many are not.
  chance_by_end_day: The chance, from 0 to 1, that none of those is left by the end of end_day.
  expected_by_end_day: How many of them will be finished or dropped by then, on average.
flow_issue_backtest:
  band: The chances that the row is about, from 0 for under 20% to 4 for 80% and over.
  cases: How many past chances for 1, 4 or 12 weeks were in the band.
  said: Their mean, from 0 to 1.
  happened: The share of them that were finished in time.
  gap: The mean distance between said and happened, in points, over the bands with 50 cases.
  verdict: held if the gap is at most 8 points, else overconfident or cautious. Null with too few cases.
flow_scope_backtest:
  weeks: How many weeks ahead each past forecast looked.
  trials: How many past forecasts promised at least one issue of an epic or version.
  held: How many of them held.
  verdict: held, overconfident or cautious. Null with too few trials.

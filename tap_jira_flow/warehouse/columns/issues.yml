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
  is_flagged: Whether the spell lasts, and the issue is flagged now.
  is_in_blocked_status: Whether the spell lasts, and the issue is in a blocked status now.
  blocked_business_days: The spell's part in the cycle or the age.
fct_findings:
  status: The status that the finding is about.
fct_field_values:
  field: The column of jira_issues, or else Jira's name for the field.
  value: The value, as the history spelt it at the time.
  value_id: The value's id, where it has one.
  number: The value as a number, for an estimate in points or hours. For the flag, 1 or 0.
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
flow_rework:
  reopens: How often the issue went from a done status to one that is not.
  repeat_visits: How often it came back to any status.
flow_data_quality:
  status: The status that the finding is about.
  advice: The change of settings that clears the finding, if there is one.

flow_forecast:
  <<: &slice
    project_key: The project's key. Null stands for all.
    team: The team's name. Null stands for all.
    issue_type: The name of the issue type. Null stands for all.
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
  verdict: held, unless chance would rarely give the gap. Then overconfident or cautious. Null with too few trials.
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
  verdict: held, unless chance would rarely give the gap. Then overconfident or cautious. Null with too few trials.

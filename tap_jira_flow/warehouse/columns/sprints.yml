fct_sprint_spans:
  points: The issue's estimate during the stretch, in hours if the sprint's unit is and else in points.
  is_done: Whether the sprint's board called its status done.
  valid_to: When the stretch ended. Null if it lasts to the sprint's close.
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
  done_at_start_issues: How many issues were in the sprint at its start, and done then.
  done_at_start_points: Their estimates at the start.
  reestimated_issues: How many issues that it held at the close had a different estimate by then.
  reestimated_points: By how much their estimates grew. Negative if they shrank.
  met_issues: How many of the committed issues were completed.
  met_points: Their estimates at the start.
  met_share: The share of the commitment that was met, in the sprint's unit, or in issues if none had an estimate.
flow_sprint_burnup:
  scope_issues: How many issues the sprint held at the day's end.
  scope_points: Their estimates then.
  done_issues: How many of them were done.
  done_points: The estimates of those.
flow_carry_over:
  sprints: How many started sprints the issue has been in.
  times_carried_over: How often a sprint closed with it not completed.

flow_arrivals:
  arrived: How many issues were created.
  dropped: How many issues ended with an excluded resolution or status.
  done_without_date: How many issues reached a done status and have no closed_at.
flow_mix:
  field: issue_type, priority, resolution, project, team, epic, label, component or version.
  value: The field's value now, or one of them. An epic is given by its key. Empty for an issue that has none.
  resolved: How many issues finished with that value. One with several values is counted under each.
  total_cycle_business_days: The sum of their cycle times. Null if none of them started.
  split_resolved: The same count, with each issue shared evenly among its values, so that a field's rows add up.
  split_cycle_business_days: The sum of their cycle times, shared in the same way.

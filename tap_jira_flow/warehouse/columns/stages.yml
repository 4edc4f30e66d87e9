flow_daily_wip:
  wip: How many issues were in progress at the day's end, parked ones aside.
  parked: How many started issues were back in the backlog at the day's end.
flow_wip_changes:
  wip_change: By how much work in progress changed that day. The window's first day carries all before it.
  parked_change: By how much parked work changed that day.
flow_cumulative_flow:
  issues: How many issues were in the status at the day's end.
  dropped: How many of them are dropped work, in a done status. The rest of a done status is finished work.
flow_stage_changes:
  stage_order: &site_order The status's place in one order for the whole site, from 1.
  issue_change: By how much the issues in the status changed that day. The window's first day carries all before it.
  dropped_change: The part of that change which is dropped work, in a done status.
flow_project_stages:
  is_backlog: Whether started work is parked there. A To Do status that comes after the start is not backlog.
flow_stages:
  stage_order: *site_order
flow_time_in_status:
  visits: How often the issue entered the status.
  is_current: Whether it is there now.
  status_hours: Calendar hours there, summed over the visits. Resting in a done status is not counted.

flow_targets:
  target: The target's name.
  clock: lead, cycle, or start for the time from creation to Started.
  within_hours: The business hours that the target allows, in the issue's own calendar.
  taken_hours: The business hours on the clock, less pauses. Null for a cycle that has not started.
  paused_hours: The business hours in which the clock stood still, in a paused_in status.
  used_share: taken_hours over within_hours. Above 1 is a miss.
  is_running: Whether the clock has begun and not ended, paused or not.
  is_paused: Whether the clock has not ended, and stands still in a paused_in status now.
  began_at: When the clock began. Null for a cycle that has not started.
  ended_at: When the clock ended. Null until it has.
  is_met: False as soon as the time is over, true when the clock has ended in time, and null until then.
flow_service_levels:
  target: The target's name.
  breakdown: all, week or month.
  first_day: The first day of the window, week or month in which the clocks ended.
  met: How many clocks ended in time.
  missed: How many ended late. One that is late and still runs is not yet among them.
  met_share: The share of the ended clocks that were in time.

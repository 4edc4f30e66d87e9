flow_dependencies:
  blocker_id: The id of the issue that is linked as this one's blocker.
  blocker_key: The blocker's key.
  blocker_project_key: The key of the blocker's project.
  blocker_team: The blocker's team, or "No team".
  began_at: When the link was made or, if no history says, when the later of the two issues was created.
  ended_at: When the blocker or the issue ended, and never before began_at. Null while the wait lasts, or if its end is unknown.
  is_waiting: Whether both issues are still open.
  waited_business_days: The wait on the issue's own calendar, up to the last sync. Null if its end is unknown.
  is_link_dated: Whether a history gave began_at.
flow_waits:
  breakdown: team, project, or all for one row of every wait.
  waiter: The team or project whose issues waited. An issue with no team goes by its project.
  waited_for: The team or project of their blockers.
  issues: How many issues, open or finished in the window, waited.
  open_waits: How many of the waits still last.
  untimed_waits: How many of the waits have an unknown end, and so add no time.
  waited_business_days: The time waited. Where an issue had several of these waits at once, it counts once.

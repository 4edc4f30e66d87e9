# What a column means in every relation that has no entry of its own for it, in the files beside this.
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

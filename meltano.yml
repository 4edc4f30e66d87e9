# The scope contract: the one place that says which projects to read, when work starts, and which days count.
# Credentials go in .env. Then run `jira-flow sync`, or `meltano run flow`.
plugins:
  utilities:
  - name: jira-flow
    inherit_from: base-jira-flow
    config:
      # Cycle time starts when an issue first enters one of these statuses.
      started: [In Progress]
      # In Progress statuses that come before the work, such as In Refinement.
      # upstream: []
      # Statuses in which work waits, such as Ready for QA. They turn on flow efficiency.
      # waiting: []
      # Statuses in which work is blocked. A flag always blocks.
      # blocked: []
      # Resolutions of work that was dropped, such as Duplicate.
      # exclude_resolutions: []
      # Statuses of work that was dropped, such as Cancelled.
      # exclude_statuses: []
      # Definitions of their own for some projects, such as {projects: [OPS], finished_by: status}.
      # overrides: []
      # Service levels, such as {name: Urgent, priorities: [Highest], clock: lead, within: 4h}.
      # targets: []
      timezone: UTC
      # working_days: [Sun-Thu]
      # working_hours: 09:00-17:00  # By default, all 24 hours count.
      # holiday_country: DE-BY
      # holidays: ["2026-12-24", "2026-12-31"]
      # window_start: "2026-01-01"  # By default, all that the extracts cover.
      # issue_levels: [subtask]  # By default, only standard issues count.
      data: output/data  # The loader's destination_path.

  extractors:
  - name: tap-jira-flow
    inherit_from: base-tap-jira-flow
    config:
      project_keys: []  # For example [WEB, OPS].
      # jql: issuetype != Epic  # Narrows the projects further.
      # start_date: "2026-01-01"  # By default, 365 days before the first run.
      # extra_fields: [reporter, Cost centre]
      # history_fields: [fix_versions, parent]  # For the scope of versions and epics over time.
      # extra_streams: [worklogs, comments, users, components]
    select: ["*.*", "!raw_events.*"]
  - name: tap-jira-flow-backfill  # Reads the whole scope again, under a state of its own.
    inherit_from: tap-jira-flow
    config: {end_date: now}
    load_schema: tap_jira_flow_backfill  # Apart from the sync's rows, which it must not roll back.
  - name: tap-jira-flow-tables  # The finished tables: meltano run flow tap-jira-flow-tables LOADER
    inherit_from: base-tap-jira-flow-tables

  loaders:
  - name: target-parquet
    inherit_from: base-target-parquet
    config:
      destination_path: output/data

jobs:
- {name: flow, tasks: [tap-jira-flow target-parquet, "jira-flow:transform", "jira-flow:report"]}
- {name: backfill, tasks: [tap-jira-flow-backfill target-parquet, "jira-flow:transform", "jira-flow:report", "jira-flow:compact"]}
- {name: compact, tasks: ["jira-flow:compact"]}
- {name: digest, tasks: ["jira-flow:digest"]}

# Meltano only lists schedules. An orchestrator runs them, or cron does: meltano schedule run flow-hourly
schedules:
- {name: flow-hourly, job: flow, interval: "0 * * * *"}
- {name: compact-daily, job: compact, interval: "40 3 * * *"}
# With JIRA_FLOW_NOTIFY in .env, this sends a digest each Monday.
# - {name: digest-weekly, job: digest, interval: "30 7 * * 1"}

include_paths: [plugins/jira-flow/*.yml]
default_environment: prod
environments:
- name: prod
# Without an id, Meltano's first run would add one and rearrange this file. The indentation is Meltano's own.
project_id: tap-jira-flow
send_anonymous_usage_stats: false
cli:
  disable_version_check: true

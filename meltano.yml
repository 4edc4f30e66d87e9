# Which projects to read, when work starts, and which days count. Credentials go in .env.
# Run `jira-flow sync`, or `meltano run flow`. docs/settings.md of tap-jira-flow has every setting.
plugins:
  utilities:
  - name: jira-flow
    inherit_from: base-jira-flow
    config:
      started: [In Progress]  # Cycle time starts in the first of these statuses that an issue enters.
      # upstream: [In Refinement]  # In Progress statuses that come before the work.
      # waiting: [Ready for QA]  # Statuses in which work waits.
      # blocked: [Blocked]  # A flag always blocks.
      # exclude_resolutions: [Duplicate]  # Work that was dropped.
      # exclude_statuses: [Cancelled]  # Work that was dropped.
      # overrides: [{projects: [OPS], finished_by: status}]  # Some projects' own definitions.
      # targets: [{name: Urgent, priorities: [Highest], clock: lead, within: 4h}]
      timezone: UTC
      # working_days: [Sun-Thu]
      # working_hours: 09:00-17:00
      # holiday_country: DE-BY
      # holidays: ["2026-12-24", "2026-12-31"]
      data: output/data  # The loader's destination_path.
  extractors:
  - name: tap-jira-flow
    inherit_from: base-tap-jira-flow
    config:
      project_keys: []  # For example [WEB, OPS].
      # jql: issuetype != Epic  # Narrows the projects further.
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
# - {name: digest-weekly, job: digest, interval: "30 7 * * 1"}  # Needs JIRA_FLOW_NOTIFY in .env.

include_paths: [plugins/jira-flow/*.yml]
default_environment: prod
environments:
- name: prod
project_id: tap-jira-flow  # Without one, Meltano's first run would rearrange this file.
send_anonymous_usage_stats: false
cli:
  disable_version_check: true

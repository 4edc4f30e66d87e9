# The scope contract: the one place for projects, the Started set, the calendar and the window.
# Credentials go in .env (see .env.example). Then: jira-flow check, and meltano run flow.
#
# No plugin has a pip_url, so all of them run from the environment that holds tap-jira-flow, which must be on PATH.
# Nothing is fetched from the Hub.

default_environment: prod
environments:
  - name: prod
send_anonymous_usage_stats: false
cli:
  disable_version_check: true

jobs:
  - name: flow
    tasks:
      - tap-jira-flow target-parquet
      - jira-flow:transform
      - jira-flow:report
  - name: backfill
    tasks:
      - tap-jira-flow-backfill target-parquet
      - jira-flow:transform
      - jira-flow:report
  - name: events
    tasks:
      - tap-jira-flow-events target-kafka

# Meltano only lists schedules. An orchestrator runs them, or cron does: meltano schedule run flow-hourly
schedules:
  - { name: flow-hourly, job: flow, interval: "0 * * * *" }
  - { name: backfill-monthly, job: backfill, interval: "30 2 1 * *" }

plugins:
  utilities:
    - name: jira-flow
      config:
        # Cycle time starts when an issue first enters one of these. `jira-flow check` prints your site's list.
        started: [In Progress]
        # waiting: [Blocked, Ready for QA]   # Turns on flow efficiency.
        timezone: UTC
        # working_days: [Sun-Thu]
        # holiday_country: DE-BY
        # holidays: ["2026-12-24", "2026-12-31"]
        # window_start: "2026-01-01"         # By default, all that the extracts cover.
        # exclude_resolutions: ["Won't Do", Duplicate]
        # exclude_issue_types: [Sub-task, Epic]
        data: output/data # The loader's destination_path.
      namespace: jira_flow
      executable: jira-flow
      commands:
        check: { args: check, description: Test the connection to Jira. }
        transform: { args: transform, description: Build the DuckDB database from the Parquet files. }
        report: { args: report, description: Draw the flow report. }
      settings:
        - { name: data }
        - { name: database }
        - { name: output }
        - { name: started, kind: array }
        - { name: waiting, kind: array }
        - { name: min_started_coverage, kind: decimal }
        - { name: window_start }
        - { name: window_end }
        - { name: timezone }
        - { name: working_days, kind: array }
        - { name: holidays, kind: array }
        - { name: holiday_country }
        - { name: exclude_resolutions, kind: array }
        - { name: exclude_issue_types, kind: array }

  extractors:
    - name: tap-jira-flow
      config:
        project_keys: [] # For example [WEB, OPS].
        # jql: issuetype != Epic             # Narrows the projects further.
        # start_date: "2026-01-01"           # By default, 365 days before the first run.
        # extra_fields: [Labels, Due date]
      select: [issues.*, status_segments.*, statuses.*, runs.*, periods.*, listings.*]
      namespace: tap_jira_flow
      executable: tap-jira-flow
      capabilities: [catalog, discover, state, about, stream-maps, schema-flattening]
      settings:
        - { name: base_url }
        - { name: email }
        - { name: api_token, sensitive: true }
        - { name: client_id }
        - { name: client_secret, sensitive: true }
        - { name: oauth_token_url }
        - { name: project_keys }
        - { name: jql }
        - { name: start_date }
        - { name: end_date }
        - { name: lookback_hours, kind: decimal }
        - { name: reconcile_interval_hours, kind: decimal }
        - { name: team_field }
        - { name: sprint_field }
        - { name: story_points_field }
        - { name: extra_fields, kind: array }
        - { name: raw_path }
        - { name: archive_responses, kind: boolean }
        - { name: replay, kind: boolean }
        - { name: max_concurrency, kind: integer }
        - { name: request_timeout_seconds, kind: decimal }
        - { name: ca_bundle }
        - { name: proxy_url, sensitive: true }
        - { name: allow_plain_http, kind: boolean }
        - { name: environment }
        - { name: severity_by_priority, kind: object }
        - { name: stream_maps, kind: object }
        - { name: stream_map_config, kind: object }
        - { name: faker_config, kind: object }
        - { name: flattening_enabled, kind: boolean }
        - { name: flattening_max_depth, kind: integer }
        - { name: flattening_max_key_length, kind: integer }
        - { name: flattening_separator }

    # Reads a bounded period again, under a state of its own. It catches what leaves `updated` alone: renamed people
    # and sprints, imports, and permissions that were granted late.
    - name: tap-jira-flow-backfill
      inherit_from: tap-jira-flow
      config:
        start_date: 365 days ago
        end_date: now

    # The collector's events, for those who would rather schedule `meltano run events` and keep Meltano's state.
    - name: tap-jira-flow-events
      inherit_from: tap-jira-flow
      config:
        start_date: 10 minutes ago # Only the first run reads this.
      select: [raw_events.*]

  loaders:
    - name: target-parquet
      config:
        destination_path: output/data
      namespace: target_parquet
      executable: target-jira-flow-parquet
      capabilities: [about]
      settings:
        - { name: destination_path }

    # Needs the kafka extra, and KAFKA_BOOTSTRAP_SERVERS.
    - name: target-kafka
      namespace: target_kafka
      executable: target-jira-flow-kafka
      capabilities: [about]
      settings:
        - { name: bootstrap_servers }
        - { name: topic }
        - { name: producer_config, kind: object, sensitive: true }
        - { name: dead_letter_path }

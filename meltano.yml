# The scope contract: the one place that says which projects to read, when work starts, and which days count.
# Credentials go in .env. Then run `jira-flow sync`, or `meltano run flow`.
plugins:
  utilities:
  - name: jira-flow
    namespace: jira_flow
    executable: jira-flow
    commands: {check: check, transform: transform, report: report, compact: compact, digest: digest --send}
    settings:
    - {name: notify, sensitive: true}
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
    config:
      project_keys: []  # For example [WEB, OPS].
      # jql: issuetype != Epic  # Narrows the projects further.
      # start_date: "2026-01-01"  # By default, 365 days before the first run.
      # extra_fields: [reporter, Cost centre]
      # history_fields: [fix_versions, parent]  # For the scope of versions and epics over time.
      # extra_streams: [worklogs, comments, users, components]

    # The rest rarely needs an edit. No plugin has a pip_url, so all run from PATH, and nothing comes from the Hub.
    select: ["*.*", "!raw_events.*"]
    namespace: tap_jira_flow
    executable: tap-jira-flow
    capabilities: [catalog, discover, state, about, stream-maps, schema-flattening, structured-logging]
    settings:
    - {name: base_url}
    - {name: email}
    - {name: api_token, sensitive: true}
    - {name: client_id}
    - {name: client_secret, sensitive: true}
    - {name: oauth_token_url}
    - {name: max_concurrency, kind: integer}
    - {name: request_timeout_seconds, kind: decimal}
    - {name: ca_bundle}
    - {name: client_cert}
    - {name: headers, sensitive: true}
    - {name: proxy_url, sensitive: true}
    - {name: allow_plain_http, kind: boolean}
    - {name: environment}
    - {name: severity_by_priority, kind: object}
    - {name: project_keys}
    - {name: jql}
    - {name: start_date}
    - {name: end_date}
    - {name: lookback_hours, kind: decimal}
    - {name: reconcile_interval_hours, kind: decimal}
    - {name: refresh_days, kind: decimal}
    - {name: team_field}
    - {name: sprint_field}
    - {name: story_points_field, kind: array}
    - {name: flagged_field}
    - {name: history_fields, kind: array}
    - {name: extra_streams, kind: array}
    - {name: extra_fields, kind: array}
    - {name: raw_path}
    - {name: archive_responses, kind: boolean}
    - {name: replay, kind: boolean}
    - {name: stream_maps, kind: object}
    - {name: stream_map_config, kind: object}
    - {name: faker_config, kind: object}
    - {name: flattening_enabled, kind: boolean}
    - {name: flattening_max_depth, kind: integer}
    - {name: flattening_max_key_length, kind: integer}
    - {name: flattening_separator}

  # Reads the whole scope again at once, under a state of its own; the sync does so by itself within refresh_days.
  # With any loader: meltano run tap-jira-flow-backfill LOADER
  - name: tap-jira-flow-backfill
    inherit_from: tap-jira-flow
    load_schema: tap_jira_flow_backfill  # In a warehouse, apart from the sync's rows, which it must not roll back.
    config:
      end_date: now

  # The collector's events, for those who would rather schedule `meltano run events` and keep Meltano's state.
  - name: tap-jira-flow-events
    inherit_from: tap-jira-flow
    config:
      start_date: 10 minutes ago  # Only the first run reads this.
    select: [raw_events.*]

  loaders:
  - name: target-parquet
    config:
      destination_path: output/data
    namespace: target_parquet
    executable: target-jira-flow-parquet
    capabilities: [about, structured-logging]
    settings:
    - {name: destination_path}

  # Needs the kafka extra, and KAFKA_BOOTSTRAP_SERVERS.
  - name: target-kafka
    namespace: target_kafka
    executable: target-jira-flow-kafka
    capabilities: [about, structured-logging]
    settings:
    - {name: bootstrap_servers}
    - {name: topic}
    - {name: producer_config, kind: object, sensitive: true}
    - {name: dead_letter_path}
    - {name: producer_config.sasl.password, sensitive: true, aliases: [producer_config.sasl_password, producer_config.sasl\.password, sasl.password, sasl_password]}
    - {name: producer_config.sasl.oauthbearer.client.secret, sensitive: true, aliases: [producer_config.sasl_oauthbearer_client_secret, producer_config.sasl\.oauthbearer\.client\.secret, sasl.oauthbearer.client.secret, sasl_oauthbearer_client_secret]}
    - {name: producer_config.ssl.key.password, sensitive: true, aliases: [producer_config.ssl_key_password, producer_config.ssl\.key\.password, ssl.key.password, ssl_key_password]}
    - {name: producer_config.ssl.key.pem, sensitive: true, aliases: [producer_config.ssl_key_pem, producer_config.ssl\.key\.pem, ssl.key.pem, ssl_key_pem]}
    - {name: producer_config.ssl.keystore.password, sensitive: true, aliases: [producer_config.ssl_keystore_password, producer_config.ssl\.keystore\.password, ssl.keystore.password, ssl_keystore_password]}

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
  - jira-flow:compact
- name: compact
  tasks:
  - jira-flow:compact
- name: digest
  tasks:
  - jira-flow:digest
- name: events
  tasks:
  - tap-jira-flow-events target-kafka

# Meltano only lists schedules. An orchestrator runs them, or cron does: meltano schedule run flow-hourly
schedules:
- {name: flow-hourly, job: flow, interval: "0 * * * *"}
- {name: compact-daily, job: compact, interval: "40 3 * * *"}
# With JIRA_FLOW_NOTIFY in .env, this sends a digest each Monday.
# - {name: digest-weekly, job: digest, interval: "30 7 * * 1"}

default_environment: prod
environments:
- name: prod
# Without an id, Meltano's first run would add one and rearrange this file. The indentation is Meltano's own.
project_id: tap-jira-flow
send_anonymous_usage_stats: false
cli:
  disable_version_check: true

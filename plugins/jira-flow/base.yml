# What the plugins are. Set nothing here: after an upgrade, `jira-flow plugins` replaces this file.
# No plugin has a pip_url, so all run from PATH, and nothing comes from the Hub.
plugins:
  utilities:
  - name: base-jira-flow
    namespace: base_jira_flow
    executable: jira-flow
    commands: {check: check, transform: transform, report: report, compact: compact, digest: digest --send}
    settings:
    - {name: notify, sensitive: true}

  extractors:
  - name: base-tap-jira-flow
    namespace: base_tap_jira_flow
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
    - {name: request_timeout_seconds}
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
    - {name: lookback_hours}
    - {name: reconcile_interval_hours}
    - {name: refresh_days}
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

  - name: base-tap-jira-flow-tables
    namespace: base_tap_jira_flow_tables
    executable: tap-jira-flow-tables
    capabilities: [catalog, discover, about, stream-maps, activate-version, structured-logging]
    use_cached_catalog: false  # The columns follow the database.
    settings:
    - {name: database}
    - {name: extra_streams, kind: array}
    - {name: emit_activate_version_messages, kind: boolean}
    - {name: stream_maps, kind: object}
    - {name: stream_map_config, kind: object}
    - {name: faker_config, kind: object}

  loaders:
  - name: base-target-parquet
    namespace: base_target_parquet
    executable: target-jira-flow-parquet
    capabilities: [about, structured-logging]
    settings:
    - {name: destination_path}

  - name: base-target-kafka
    namespace: base_target_kafka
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

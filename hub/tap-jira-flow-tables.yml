# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: tap-jira-flow-tables
namespace: tap_jira_flow_tables
variant: jira-flow
label: Jira Flow Tables
description: The finished tables of Jira Flow, with cycle times, sprints and forecasts, for any warehouse
pip_url: git+file:///path/to/tap-jira-flow
executable: tap-jira-flow-tables
maintenance_status: beta
quality: unknown
keywords:
- jira
- meltano_sdk
domain_url: https://www.atlassian.com/software/jira
capabilities:
- catalog
- discover
- about
- stream-maps
- activate-version
- structured-logging
use_cached_catalog: false
settings:
- name: database
  label: Database
  kind: string
  description: The DuckDB file. Unset means the one that the project's transform builds.
- name: extra_streams
  label: Extra Streams
  kind: array
  description: 'Further streams to offer: flow_cumulative_flow, flow_forecast_days, flow_scope_forecast_days, flow_wip_history.'
- name: emit_activate_version_messages
  label: Emit Activate Version Messages
  kind: boolean
  description: Whether to tell the loader to retire the rows that have gone.
- name: stream_maps
  label: Stream Maps
  kind: object
  description: Singer SDK stream maps.
- name: stream_map_config
  label: Stream Map Config
  kind: object
  description: Values for use in stream maps.
- name: faker_config
  label: Faker Config
  kind: object
  description: Faker's seed and locale, for stream maps.

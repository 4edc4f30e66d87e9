# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: tap-jira-flow
namespace: tap_jira_flow
variant: jira-flow
label: Jira Flow
description: Jira issues and exact status timelines, from Cloud and Data Center
pip_url: git+file:///path/to/tap-jira-flow
executable: tap-jira-flow
maintenance_status: beta
quality: unknown
keywords:
- jira
- meltano_sdk
domain_url: https://www.atlassian.com/software/jira
capabilities:
- catalog
- discover
- state
- about
- stream-maps
- schema-flattening
- structured-logging
select:
- '*.*'
- '!raw_events.*'
settings:
- name: base_url
  label: Base URL
  kind: string
  description: 'The site: a host, its URL, or any page''s URL.'
- name: email
  label: Email
  kind: string
  description: The account's email or user name. Unset means a Bearer token.
- name: api_token
  label: API Token
  kind: string
  sensitive: true
  description: An API token or personal access token. Unset means anonymous.
- name: client_id
  label: Client ID
  kind: string
  description: OAuth client id of a service account.
- name: client_secret
  label: Client Secret
  kind: string
  sensitive: true
  description: OAuth client secret of a service account.
- name: oauth_token_url
  label: OAuth Token URL
  kind: string
  description: Where OAuth tokens come from. Unset means Atlassian for a Cloud base_url, and else the site itself.
- name: max_concurrency
  label: Max Concurrency
  kind: integer
  description: Requests in flight. Unset means 8 on Cloud and 4 on Data Center.
- name: request_timeout_seconds
  label: Request Timeout Seconds
  kind: string
  description: How long Jira may stay silent in a request.
- name: ca_bundle
  label: CA Bundle
  kind: string
  description: PEM file of a private certificate authority.
- name: client_cert
  label: Client Cert
  kind: string
  description: PEM file of a client certificate and its unencrypted key.
- name: headers
  label: Headers
  kind: string
  sensitive: true
  description: 'Further request headers, as a JSON object or as Name: value.'
- name: proxy_url
  label: Proxy URL
  kind: string
  sensitive: true
  description: A proxy, in place of HTTPS_PROXY.
- name: allow_plain_http
  label: Allow Plain HTTP
  kind: boolean
  description: Send credentials unencrypted beyond this machine.
- name: environment
  label: Environment
  kind: string
  description: The environment named in events.
- name: severity_by_priority
  label: Severity By Priority
  kind: object
  description: Event severities, beside the built-in ones.
- name: project_keys
  label: Project Keys
  kind: string
  description: The projects to extract.
- name: jql
  label: JQL
  kind: string
  description: A filter that sets or narrows the scope.
- name: start_date
  label: Start Date
  kind: string
  description: Take issues updated from this time on.
- name: end_date
  label: End Date
  kind: string
  description: Take issues updated before this time. Makes the run a backfill.
- name: lookback_hours
  label: Lookback Hours
  kind: string
  description: How far each run looks back, for changes that Jira's search showed late.
- name: reconcile_interval_hours
  label: Reconcile Interval Hours
  kind: string
  description: How often to look for issues that have gone or appeared, and to read boards and versions. 0 means every run.
- name: refresh_days
  label: Refresh Days
  kind: string
  description: Every issue is read again this often, a share at a time, for changes that leave updated alone. 0 means never.
- name: team_field
  label: Team Field
  kind: string
  description: Id or name of the team field, if the one found is wrong.
- name: sprint_field
  label: Sprint Field
  kind: string
  description: Id or name of the sprint field, if the one found is wrong.
- name: story_points_field
  label: Story Points Field
  kind: array
  description: Ids or names of the story points fields, if those found are wrong.
- name: flagged_field
  label: Flagged Field
  kind: string
  description: Id or name of the flag field, if the one found is wrong.
- name: history_fields
  label: History Fields
  kind: array
  description: Ids or names of further fields whose changes go to field_changes. * means all.
- name: extra_streams
  label: Extra Streams
  kind: array
  description: 'Further streams to offer: worklogs, comments, users, components.'
- name: extra_fields
  label: Extra Fields
  kind: array
  description: Ids or names of further fields to add to issues.
- name: raw_path
  label: Raw Path
  kind: string
  description: Folder or object-store URL of the raw archive.
- name: archive_responses
  label: Archive Responses
  kind: boolean
  description: Whether to write the raw archive.
- name: replay
  label: Replay
  kind: boolean
  description: Read the raw archive instead of Jira.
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
- name: flattening_enabled
  label: Flattening Enabled
  kind: boolean
  description: Flatten nested properties.
- name: flattening_max_depth
  label: Flattening Max Depth
  kind: integer
  description: How deep to flatten.
- name: flattening_max_key_length
  label: Flattening Max Key Length
  kind: integer
  description: The longest flattened name.
- name: flattening_separator
  label: Flattening Separator
  kind: string
  description: What joins the parts of a flattened name.

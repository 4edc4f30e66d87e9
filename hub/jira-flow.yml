# The package is not published yet: set pip_url to its path or git URL first. See docs/install.md.
name: jira-flow
namespace: jira_flow
variant: jira-flow
label: Jira Flow
description: Lead time, cycle time and a flow report from the extracts of tap-jira-flow
pip_url: git+file:///path/to/tap-jira-flow
executable: jira-flow
maintenance_status: beta
quality: unknown
keywords:
- jira
commands:
  transform:
    args: transform
    description: Build the DuckDB database from the Parquet files.
  report:
    args: report
    description: Draw the flow report.
  check:
    args: check
    description: Test the connection, and say what the definitions would miss.
  compact:
    args: compact
    description: Merge the Parquet files, so that the transform stays fast.
  digest:
    args: digest --send
    description: Send the week's digest to the addresses in notify.
settings:
- name: data
  label: Data
  kind: string
  description: Folder or object-store URL of the Parquet files.
- name: database
  label: Database
  kind: string
  description: The DuckDB file.
- name: output
  label: Output
  kind: string
  description: The report's HTML file, as a path or an object-store URL.
- name: started
  label: Started
  kind: array
  description: Statuses, by name or id, that start the cycle.
- name: upstream
  label: Upstream
  kind: array
  description: In Progress statuses that come before the work, such as In Refinement.
- name: waiting
  label: Waiting
  kind: array
  description: Statuses in which work waits, for flow efficiency.
- name: blocked
  label: Blocked
  kind: array
  description: Statuses in which work is blocked. A flag always blocks.
- name: blocking_links
  label: Blocking Links
  kind: array
  description: 'Links to an issue''s blockers: the wording that the blocked issue shows, or a link type.'
- name: finished_by
  label: Finished By
  kind: string
  description: 'What ends the clocks: resolution or status. Unset means the resolution date, with safeguards.'
- name: issue_levels
  label: Issue Levels
  kind: array
  description: 'Levels to count beside standard issues: subtask, epic.'
- name: min_started_coverage
  label: Min Started Coverage
  kind: string
  description: Fail if Started catches less than this share of the work.
- name: window_start
  label: Window Start
  kind: string
  description: First day of the window. Unset means what the extracts cover.
- name: window_end
  label: Window End
  kind: string
  description: First day after the window. Unset means up to the last sync.
- name: timezone
  label: Timezone
  kind: string
  description: The zone of days, weeks and window dates.
- name: working_days
  label: Working Days
  kind: array
  description: The working week.
- name: working_hours
  label: Working Hours
  kind: string
  description: The hours that count, such as 09:00-17:00. They make one business day.
- name: holidays
  label: Holidays
  kind: array
  description: Days that do not count, or ranges such as 2026-12-24 to 2026-12-31.
- name: holiday_country
  label: Holiday Country
  kind: string
  description: Adds a country's or region's public holidays, such as US or DE-BY.
- name: exclude_resolutions
  label: Exclude Resolutions
  kind: array
  description: Resolutions to leave out of the cohort.
- name: exclude_statuses
  label: Exclude Statuses
  kind: array
  description: Statuses of dropped work, such as Cancelled, to leave out of the cohort.
- name: exclude_issue_types
  label: Exclude Issue Types
  kind: array
  description: Issue types to leave out of every measure.
- name: stalled_after_days
  label: Stalled After Days
  kind: string
  description: Business days without a change of status after which an issue in progress is listed as stalled.
- name: targets
  label: Targets
  kind: array
  description: 'Service levels: how long some issues may take.'
- name: overrides
  label: Overrides
  kind: array
  description: Definitions of their own for some projects or teams.
- name: notify
  label: Notify
  kind: string
  sensitive: true
  description: Apprise addresses that get digests and alerts, with commas or spaces between them. A secret.

flow_summary:
  breakdown: all, week, month, project or issue_type.
  value: The week, month, project or issue type, or "all".
  were_in_progress: How many finished and open issues visited a working status.
  started_coverage: The share of those that had entered Started by their first such visit.
  lead_mean_business_days: The mean lead time.
  cycle_mean_business_days: The mean cycle time.
flow_distribution:
  clock: lead or cycle.
  up_to_business_days: The bucket, which holds times over one day less and up to this.
  issues: How many issues of the cohort are in the bucket.
flow_periods:
  first_day: The period's first day.
  last_day: The period's last day.
  weeks: How many whole weeks it has. Null for the window.
flow_slices:
  <<: &slice
    project_key: The project's key. Null stands for all.
    team: The team's name. Null stands for all.
    issue_type: The name of the issue type. Null stands for all.
  resolved_per_week: The issues finished in a week, on average. Null for the window.
  started_share: The share of the finished issues that have a cycle time.
  started_coverage: The share of the finished and worked-on issues that had entered Started when work began.
  wip_at_end: Work in progress at the period's end.
  reopened_share: The share of the finished issues that were ever reopened.
  repeat_visit_share: The share of the finished issues that came back to any status.
  flow_efficiency_issues: How many of the finished issues flow_efficiency rests on.
flow_status_slices:
  <<: *slice
  issues: How many issues of the cohort visited the status.
  p50_status_hours: The calendar hours there that 50% of them stayed within.
  p85_status_hours: The calendar hours there that 85% of them stayed within.

flow_aging_wip:
  overdue_after_business_days: The 85th percentile of cycle time in the issue's team, or else its project, or else the site. Null if none has 20 cycle times.
  overdue_basis: Whose cycle times give that age, which is team, project or site.
  is_overdue: Whether the issue is older than that, and not parked.
  still_business_days: Business days since the issue, or a sub-task of it, last changed status.
flow_attention:
  reason: overdue, stalled, blocked, target or release.
  detail: The reason in a short phrase.
  own_detail: The same phrase, telling nothing of another project's or team's issues.
  since: When the reason began. For overdue, stalled and target it is the start of that day. Null for release.
  is_dormant: Whether four weeks have passed with no change of status and no new reason, and no target or date is near.
  attention_rank: The issue's place, from 1 for the worst. Dormant issues come last.
flow_wip_history:
  status: The status at the day's end, under today's name.
  age_business_days: Business days from started_at to the day's end.
  is_parked: Whether the issue was back in a backlog status at the day's end.
  is_blocked: Whether it was flagged or in a blocked status at the day's end.
  blocked_business_days: The part of that age in which it was flagged or in a blocked status.
  is_incomplete: Whether the day ended before what the extracts cover, so that issues may be missing.

-- One row per subject of a forecast. Those on a single calendar share its `mix_id`; any other has a mix of its own.
select
    subject_id,
    kind,
    scope_id,
    project_key,
    team,
    issue_type,
    case when min(calendar_id) = max(calendar_id) then -min(calendar_id) else subject_id end as mix_id
from int_forecast_counts
group by subject_id, kind, scope_id, project_key, team, issue_type

-- One row per target and issue that it applies to, open or finished in the window.
select
    issues.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    issues.issue_type,
    issues.priority,
    targets.target,
    targets.clock,
    cast(times.within_ms as double) / 3600000 as within_hours,
    cast(times.taken_ms as double) / 3600000 as taken_hours,
    cast(times.paused_ms as double) / 3600000 as paused_hours,
    cast(times.taken_ms as double) / times.within_ms as used_share,
    times.is_running,
    times.is_paused,
    times.began_at,
    times.ended_at,
    times.is_met
from int_target_times as times
inner join param_targets as targets on targets.target_id = times.target_id
inner join int_counted_issues as issues on issues.issue_id = times.issue_id
where issues.is_in_cohort or issues.ended_at is null

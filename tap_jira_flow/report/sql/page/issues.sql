-- One row per issue.
with epics as (
    select issue_id, scope_id from fct_scope where kind = 'epic' and removed_at is null
),

chances as (
    select
        issue_id,
        in_percent(max(chance) filter (weeks = 1)) as percent_in_1,
        in_percent(max(chance) filter (weeks = 4)) as percent_in_4,
        in_percent(max(chance) filter (weeks = 12)) as percent_in_12,
        in_percent(max(chance) filter (weeks = 26)) as percent_in_26
    from flow_issue_forecast
    where weeks in (1, 4, 12, 26)
    group by issue_id
)

select
    numbers.page,
    numbers.issue,
    issues.issue_key as key,
    issues.summary,
    issues.project_key as project,
    issues.team,
    issues.issue_type as type,
    issues.priority,
    issues.resolution,
    issues.assignee,
    issues.status,
    issues.labels,
    issues.components,
    issues.fix_versions as versions,
    epics.scope_id as epic,
    issues.story_points as points,
    issues.override,
    issues.left_out_by is null as counts,
    issues.dropped_by is not null as is_dropped,
    issues.is_parked,
    to_the_second(issues.created) as created_at,
    to_the_second(issues.started_at) as started_at,
    epoch_ms(issues.closed_at) as closed_at,
    epoch_ms(nullif(issues.ended_at, issues.closed_at)) as ended_unclosed_at,
    in_ms(issues.lead_business_days) as lead_ms,
    in_ms(issues.cycle_business_days) as cycle_ms,
    in_ms(issues.age_business_days) as age_ms,
    in_ms(issues.blocked_business_days) as blocked_ms,
    in_ms(issues.waiting_business_days) as waiting_ms,
    cast(round(starts.working_ms / 1000) as int) as started_seconds_ago,
    chances.* exclude (issue_id)
    /* extra_fields */
from report_numbering as numbers
inner join fct_issues as issues using (issue_id)
left join epics using (issue_id)
left join chances using (issue_id)
left join (from int_past_times where clock = 'since_start') as starts using (issue_id)
order by numbers.page, numbers.issue

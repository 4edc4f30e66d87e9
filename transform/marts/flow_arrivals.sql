-- One row per week, project, team and issue type, empty weeks too: the issues that came, and those that went.
-- An issue ends in one of three ways, so `arrived` less the three is the growth of the unfinished work.
with events as (
    select project_key, team, issue_type, 'arrived' as event, created as happened_at
    from int_counted_issues
    union all
    select
        project_key,
        team,
        issue_type,
        case when closed_at is null then 'undated' when dropped_by is null then 'resolved' else 'dropped' end as event,
        ended_at as happened_at
    from int_counted_issues
),

dated as (
    select
        events.*,
        cast(date_trunc('week', cast(events.happened_at at time zone period.timezone as date)) as date) as week_start
    from events
    inner join int_window as period
        on events.happened_at >= period.window_start and events.happened_at < period.window_end
)

select
    weeks.week_start,
    kinds.project_key,
    kinds.team,
    kinds.issue_type,
    count(case when dated.event = 'arrived' then 1 end) as arrived,
    count(case when dated.event = 'resolved' then 1 end) as resolved,
    count(case when dated.event = 'dropped' then 1 end) as dropped,
    count(case when dated.event = 'undated' then 1 end) as done_without_date,
    weeks.is_partial
from flow_weeks as weeks
cross join (select distinct project_key, team, issue_type from int_counted_issues) as kinds
left join dated
    on dated.week_start = weeks.week_start
    and dated.project_key = kinds.project_key
    and dated.team = kinds.team
    and dated.issue_type = kinds.issue_type
group by weeks.week_start, kinds.project_key, kinds.team, kinds.issue_type, weeks.is_partial

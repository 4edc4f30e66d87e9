-- One row per team and team that it waited for, the same for projects, and one for all waits together.
-- An issue with no team goes by its project. Within a row, time that an issue spent on several waits counts once.
with sides as (
    select
        breakdowns.breakdown,
        case
            when breakdowns.breakdown = 'all' then 'all'
            when breakdowns.breakdown = 'team' and issues.team <> 'No team' then issues.team
            else issues.project_key
        end as waiter,
        case
            when breakdowns.breakdown = 'all' then 'all'
            when breakdowns.breakdown = 'team' and waits.blocker_team <> 'No team' then waits.blocker_team
            else coalesce(waits.blocker_project_key, 'Unknown')
        end as waited_for,
        waits.issue_id,
        waits.is_waiting,
        waits.before_ms,
        waits.before_ms + waits.waited_ms as until_ms
    from int_waits as waits
    inner join int_counted_issues as issues on issues.issue_id = waits.issue_id
    cross join (select unnest(['all', 'team', 'project']) as breakdown) as breakdowns
    where waits.is_wait and (issues.is_in_cohort or issues.ended_at is null)
),

chained as (
    select
        sides.*,
        max(until_ms) over (
            partition by breakdown, waited_for, issue_id
            order by before_ms, until_ms rows between unbounded preceding and 1 preceding
        ) as counted_until_ms
    from sides
)

select
    breakdown,
    waiter,
    waited_for,
    count(distinct issue_id) as issues,
    count(case when is_waiting then 1 end) as open_waits,
    count(*) - count(until_ms) as untimed_waits,
    sum(case
        when until_ms <= counted_until_ms then 0
        when before_ms < counted_until_ms then until_ms - counted_until_ms
        else until_ms - before_ms
    end) / 86400000 as waited_business_days
from chained
group by breakdown, waiter, waited_for

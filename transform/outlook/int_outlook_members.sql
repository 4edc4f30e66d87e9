-- One row per case and epic or version that the issue was in then, with how fast that was moving: the issues that it
-- had finished in eight weeks, for each one still open.
-- materialized: scratch
with stays as (
    select
        members.kind,
        members.scope_id,
        members.issue_id,
        epoch_ms(members.added_at) as added_ms,
        epoch_ms(members.removed_at) as removed_ms,
        epoch_ms(issues.ended_at) as ended_ms,
        issues.dropped_by is not null as is_dropped
    from fct_scope as members
    inner join int_counted_issues as issues on issues.issue_id = members.issue_id
),

-- An issue counts as open, and then for eight weeks as finished, after `from_ms` and up to `to_ms`.
stretches as (
    select kind, scope_id, added_ms as from_ms, least(removed_ms, ended_ms) as to_ms, 1 as open_issues, 0 as finished
    from stays
    union all
    select kind, scope_id, greatest(added_ms, ended_ms), least(removed_ms, ended_ms + 4838400000), 0, 1
    from stays
    where ended_ms is not null and not is_dropped
),

paces as (
    select
        stretches.kind,
        stretches.scope_id,
        mondays.weeks_ago,
        cast(sum(stretches.finished) as double) / greatest(sum(stretches.open_issues), 1) as finished_per_open
    from stretches
    inner join int_outlook_mondays as mondays
        on mondays.taken_ms > stretches.from_ms and mondays.taken_ms <= coalesce(stretches.to_ms, 9000000000000)
    group by stretches.kind, stretches.scope_id, mondays.weeks_ago
)

select
    cases.weeks_ago,
    cases.is_origin,
    cases.issue_id,
    stays.kind,
    stays.scope_id,
    coalesce(paces.finished_per_open, 0) as finished_per_open
from int_outlook_cases as cases
inner join stays on stays.issue_id = cases.issue_id
left join paces on paces.kind = stays.kind and paces.scope_id = stays.scope_id and paces.weeks_ago = cases.weeks_ago
where case
        when cases.weeks_ago = 0 then stays.removed_ms is null
        else stays.added_ms < cases.taken_ms and coalesce(stays.removed_ms >= cases.taken_ms, true)
    end

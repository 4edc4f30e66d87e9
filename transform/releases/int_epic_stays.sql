-- One row per standard issue and unbroken stretch in which it was in one epic, which bears its key of today.
-- materialized: scratch view
-- Jira can log one change twice, under two of the field's names.
with marked as (
    select
        *,
        case
            when lag(valid_to) over (partition by issue_id, epic_key order by valid_from) = valid_from then 0 else 1
        end as beginnings
    from int_epic_stretches
    where epic_key is not null
),

numbered as (
    select *, sum(beginnings) over (partition by issue_id, epic_key order by valid_from) as stay
    from marked
)

select
    issue_id,
    epic_key,
    min(valid_from) as added_at,
    case when count(valid_to) = count(*) then max(valid_to) end as removed_at
from numbered
group by issue_id, epic_key, stay

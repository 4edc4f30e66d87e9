-- One row per issue, field that has changed, and stretch of time in which it had one value.
-- materialized: view
with changes as (
    select * from int_field_changes
    union all
    select * from int_unlogged_changes
),

dated as (
    select
        changes.*,
        issues.created,
        greatest(coalesce(changes.changed_at, issues.updated), issues.created) as made_at
    from changes
    inner join jira_issues as issues on issues.id = changes.issue_id
),

-- A filter on is_estimate is applied before the sorting only if it is in the partition.
chained as (
    select dated.*, lag(made_at) over history is null as is_first, lead(made_at) over history as next_made_at
    from dated
    window history as (partition by issue_id, field, member, is_estimate order by change_index nulls last)
),

stretches as (
    select
        issue_id,
        field,
        member,
        is_estimate,
        case when is_before then from_text else to_text end as value,
        case when is_before then from_id else to_id end as value_id,
        case when is_before then from_number else to_number end as number,
        case when is_before then created else made_at end as valid_from,
        case when is_before then made_at else next_made_at end as valid_to
    from chained
    cross join (select unnest([true, false]) as is_before) as sides
    where is_first or not is_before
)

select issue_id, field, is_estimate, value, value_id, number, valid_from, valid_to
from stretches
where (valid_to is null or valid_from < valid_to) and (member = '' or coalesce(value, value_id) is not null)

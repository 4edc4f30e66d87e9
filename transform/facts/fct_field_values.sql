-- One row per issue, tracked field and stretch of time in which it had one value, from valid_from up to valid_to.
-- A list that Jira logs a member at a time, such as fix_versions, has a row for each member.
-- materialized: view
with dated as (
    select
        steps.*,
        issues.created,
        -- A change that the history lacks is put at the latest time it can have happened.
        case
            when steps.change_index is not null then greatest(steps.changed_at, issues.created)
            when not steps.is_first then greatest(issues.updated, issues.created)
        end as made_at
    from int_field_steps as steps
    inner join jira_issues as issues on issues.id = steps.issue_id
),

chained as (
    select
        dated.*,
        lead(made_at) over (partition by issue_id, field, member order by change_index nulls last) as next_made_at
    from dated
),

stretches as (
    select
        issue_id,
        field,
        member,
        case when is_before then from_text else to_text end as value,
        case when is_before then from_id else to_id end as value_id,
        case when is_before then from_number else to_number end as number,
        case when is_before then created else made_at end as valid_from,
        case when is_before then made_at else next_made_at end as valid_to
    from chained
    cross join (select unnest([true, false]) as is_before) as sides
    where case when is_before then is_first else made_at is not null end
)

select issue_id, field, value, value_id, number, valid_from, valid_to
from stretches
where (valid_to is null or valid_from < valid_to) and (member is null or coalesce(value, value_id) is not null)

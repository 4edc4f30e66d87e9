-- One row per issue and field whose changes do not lead to its current value: the undated change that would.
with compared as (
    select
        present.*,
        logged.is_estimate,
        logged.change_index,
        case present.field
            when 'sprint'
                then replace(coalesce(logged.to_id, ''), ' ', '') = replace(coalesce(present.value_id, ''), ' ', '')
            when 'is_flagged'
                then coalesce(logged.to_number = 1, coalesce(logged.to_id, logged.to_text) is not null)
                    = coalesce(present.number = 1, false)
            else logged.to_number is not distinct from present.number
        end as leads_to_present
    from int_comparable_values as present
    inner join int_field_changes as logged on logged.issue_id = present.issue_id and logged.field = present.field
    where logged.field in ('sprint', 'is_flagged') or logged.is_estimate
)

select
    issue_id,
    field,
    '' as member,
    bool_or(is_estimate) as is_estimate,
    cast(null as bigint) as change_index,
    cast(null as timestamptz) as changed_at,
    cast(null as text) as from_text,
    cast(null as text) as from_id,
    cast(null as double) as from_number,
    value as to_text,
    value_id as to_id,
    number as to_number
from compared
group by issue_id, field, value, value_id, number
having max(compared.change_index) > coalesce(max(case when leads_to_present then compared.change_index end), -1)

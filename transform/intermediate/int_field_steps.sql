-- One row per change of a tracked field, and a last one to its current value where the changes do not lead there.
-- Values given at creation leave no history, so for a field that never changed that last row is the only one.
-- materialized: view
with logged as (
    select
        issue_id,
        coalesce(column_name, field) as field,
        -- Jira logs these a member at a time, and the rest as a whole.
        case
            when column_name = 'components' then coalesce(to_text, from_text)
            when column_name = 'fix_versions' or lower(field) in ('version', 'link', 'attachment', 'epic child')
                then coalesce(to_id, from_id, to_text, from_text)
        end as member,
        change_index,
        changed_at,
        from_text,
        from_id,
        from_number,
        to_text,
        to_id,
        to_number
    from jira_field_changes
),

steps as (
    select * from logged
    union all
    select
        issue_id,
        field,
        case field when 'components' then value when 'fix_versions' then value_id end as member,
        cast(null as bigint) as change_index,
        cast(null as timestamptz) as changed_at,
        value as from_text,
        value_id as from_id,
        number as from_number,
        value as to_text,
        value_id as to_id,
        number as to_number
    from int_current_values
),

-- Names are renamed and translated, so only these three can be compared with what a history says.
comparable as (
    select
        steps.*,
        case field
            when 'sprint' then coalesce(replace(to_id, ' ', ''), '')
            when 'story_points' then coalesce(cast(to_number as text), '')
            when 'is_flagged' then cast(coalesce(to_id, to_text) is not null as text)
            else ''
        end as outcome
    from steps
),

compared as (
    select
        comparable.*,
        lag(outcome) over (partition by issue_id, field, member order by change_index nulls last) as outcome_before
    from comparable
)

select
    issue_id,
    field,
    member,
    change_index,
    changed_at,
    outcome_before is null as is_first,
    from_text,
    from_id,
    from_number,
    to_text,
    to_id,
    to_number
from compared
where change_index is not null or outcome_before is null or outcome_before <> outcome

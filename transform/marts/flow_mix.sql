-- One row per week, project, team, field and value with which an issue finished. No value is ''.
-- An issue with three labels counts once under each in `resolved`, and a third under each in the `split_` columns.
-- So only those add up to the week's total.
with fields as (
    select unnest([
        'issue_type', 'priority', 'resolution', 'project', 'team', 'epic', 'label', 'component', 'version'
    ]) as field
),

texts as (
    select
        cohort.issue_id,
        cohort.closed_week,
        cohort.project_key,
        cohort.team,
        cohort.cycle_business_days,
        fields.field,
        fields.field in ('label', 'component', 'version') as may_be_list,
        coalesce(case fields.field
            when 'issue_type' then cohort.issue_type
            when 'priority' then cohort.priority
            when 'resolution' then cohort.resolution
            when 'project' then cohort.project_key
            when 'team' then cohort.team
            when 'epic' then epics.scope_id
            when 'label' then nullif(cohort.labels, '[]')
            when 'component' then nullif(cohort.components, '[]')
            when 'version' then nullif(cohort.fix_versions, '[]')
        end, '') as field_text
    from flow_cohort as cohort
    left join fct_scope as epics
        on epics.issue_id = cohort.issue_id and epics.kind = 'epic' and epics.removed_at is null
    cross join fields
),

-- A stream map may have made something else of a list.
lists as (
    select distinct field, field_text from texts where may_be_list and field_text like '["%"]'
),

items as (
    select distinct field, field_text, item
    from (select field, field_text, unnest(from_json(field_text, '["varchar"]')) as item from lists) as unnested
),

shares as (
    select field, field_text, item, cast(1 as double) / count(*) over (partition by field, field_text) as share
    from items
)

select
    texts.closed_week as week_start,
    texts.project_key,
    texts.team,
    texts.field,
    coalesce(shares.item, texts.field_text) as value,
    count(*) as resolved,
    count(texts.cycle_business_days) as started,
    sum(texts.cycle_business_days) as total_cycle_business_days,
    sum(coalesce(shares.share, 1)) as split_resolved,
    sum(coalesce(shares.share, 1) * texts.cycle_business_days) as split_cycle_business_days,
    weeks.is_partial
from texts
inner join flow_weeks as weeks on weeks.week_start = texts.closed_week
left join shares on shares.field = texts.field and shares.field_text = texts.field_text
group by
    texts.closed_week,
    texts.project_key,
    texts.team,
    texts.field,
    coalesce(shares.item, texts.field_text),
    weeks.is_partial

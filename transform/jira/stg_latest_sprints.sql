-- One row per list of sprints that live issues have, with today's name of the latest, if all of them are known.
-- As in the tap, later means future after active after closed, then the day of the start, then the id.
-- materialized: scratch
with items as (
    select sprint_ids, sprint_id
    from stg_sprint_lists
    where is_current and not exists (select 1 from stg_last_sync where masking <> '') -- A stream map may hide it.
),

ranked as (
    select
        items.sprint_ids,
        sprints.name,
        count(case when sprints.name is null then 1 end) over (partition by items.sprint_ids) as unknown_sprints,
        row_number() over (
            partition by items.sprint_ids
            order by
                case sprints.state when 'future' then 2 when 'active' then 1 else 0 end desc,
                cast(sprints.started_at as date) desc nulls last,
                length(sprints.id) desc,
                sprints.id desc
        ) as recency
    from items
    left join jira_sprints as sprints on sprints.id = items.sprint_id
)

select sprint_ids, name
from ranked
where recency = 1 and unknown_sprints = 0

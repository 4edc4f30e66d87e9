-- One row per sprint of the scope's boards, or that a live issue is or was in.
with named as (
    select distinct sprint_id as id from stg_sprint_lists
)

select distinct
    sprints.id,
    sprints.name,
    sprints.state,
    sprints.board_id,
    sprints.goal,
    sprints.started_at,
    sprints.planned_end_at,
    sprints.completed_at
from src_sprints as sprints
inner join stg_lookups as latest
    on latest.stream = 'sprints' and latest.id = sprints.id and latest.extraction_id = sprints.extraction_id
left join named on named.id = sprints.id
where latest.may_count
    and (named.id is not null or latest.is_listed or (latest.is_live and not latest.has_whole_table))

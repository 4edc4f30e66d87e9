-- One row per started sprint that the page's issues have been in. An empty sprint belongs to no part of the site.
with used as (
    select numbers.page, members.sprint_id
    from fct_sprint_issues as members
    inner join report_numbering as numbers using (issue_id)
    where not is_whole_site()
    union
    select 0, sprint_id from int_sprints where is_whole_site()
)

select
    page,
    sprint_id as id,
    sprint as name,
    state,
    coalesce(board, 'Board ' || board_id, 'No board') as board,
    board_id,
    unit,
    epoch_ms(started_at) as started_at,
    epoch_ms(planned_end_at) as planned_end_at,
    epoch_ms(ended_at) as ended_at,
    is_partial
from flow_velocity
inner join used using (sprint_id)
order by page, started_at, id

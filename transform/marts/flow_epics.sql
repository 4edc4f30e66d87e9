-- One row per parent of standard issues. One beyond the scope has no status.
select
    parents.epic_key,
    parents.epic_id,
    parents.summary,
    coalesce(epics.project_key, split_part(parents.epic_key, '-', 1)) as project_key,
    epics.status,
    parents.is_done,
    parents.due_date,
    progress.remaining,
    progress.in_progress,
    progress.finished,
    progress.remaining_points,
    progress.first_started_at,
    progress.last_closed_at
from int_parents as parents
inner join int_scope_progress as progress on progress.kind = 'epic' and progress.scope_id = parents.epic_key
left join fct_issues as epics on epics.issue_id = parents.epic_id

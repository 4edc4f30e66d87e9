-- One row per started sprint, issue of it and visit during the sprint that the sprint's board calls done.
-- Done is the last column that has statuses, or the done category where the board could not be read.
-- A status that the board has lost counts as the one that it was merged into, or else, if deleted, by its category.
-- materialized: scratch
with last_columns as (
    select board_id, max(column_index) as column_index
    from jira_board_columns
    where status_id is not null
    group by board_id
),

placed as (
    select cells.board_id, cells.status_id, bool_or(cells.column_index = last_columns.column_index) as is_done
    from jira_board_columns as cells
    inner join last_columns on last_columns.board_id = cells.board_id
    group by cells.board_id, cells.status_id
)

select
    members.sprint_id,
    members.issue_id,
    greatest(visits.entered_at, members.started_at) as valid_from,
    case when visits.exited_at <= members.ended_at then visits.exited_at end as valid_to
from int_sprint_members as members
inner join fct_visits as visits on visits.issue_id = members.issue_id
left join last_columns on last_columns.board_id = members.board_id
left join placed on placed.board_id = members.board_id and placed.status_id = visits.status_id
left join int_merged_statuses as merged
    on merged.project_key = members.project_key and merged.status_id = visits.status_id
left join placed as heirs on heirs.board_id = members.board_id and heirs.status_id = merged.heir_id
left join (select distinct status_id from int_status_names where not is_in_use) as deleted
    on deleted.status_id = visits.status_id
where visits.entered_at <= members.ended_at
    and (visits.exited_at is null or visits.exited_at > greatest(visits.entered_at, members.started_at))
    and case
        when last_columns.board_id is null or visits.status_id is null then coalesce(visits.category, '') = 'done'
        when placed.status_id is not null then placed.is_done
        when merged.status_id is not null then coalesce(heirs.is_done, false)
        else deleted.status_id is not null and coalesce(visits.category, '') = 'done'
    end

-- One row per started sprint, issue of it and stretch of the sprint in which its board calls the issue done, or not.
-- Most visits are not done ones, so those stretches are found as the gaps between the others.
-- materialized: scratch
with done as (
    select
        sprint_id,
        issue_id,
        valid_from,
        valid_to,
        lead(valid_from) over (partition by sprint_id, issue_id order by valid_from) as next_from
    from int_sprint_done_visits
),

first_done as (
    select sprint_id, issue_id, min(valid_from) as valid_from
    from int_sprint_done_visits
    group by sprint_id, issue_id
)

select sprint_id, issue_id, true as is_done, valid_from, valid_to
from int_sprint_done_visits

union all

select sprint_id, issue_id, false, valid_to, next_from
from done
where valid_to is not null and coalesce(valid_to < next_from, true)

union all

select members.sprint_id, members.issue_id, false, members.started_at, first_done.valid_from
from int_sprint_members as members
left join first_done on first_done.sprint_id = members.sprint_id and first_done.issue_id = members.issue_id
where coalesce(members.started_at < first_done.valid_from, true)

-- One row per issue whose history came from another site, with how many of its first visits have that site's ids.
with own as (
    select distinct status_id, lower(trim(status)) as name from int_own_statuses where status_id is not null
),

breaks as (
    -- The history leads to the current status by name, but not by id.
    select visits.issue_id, visits.segment_index
    from int_unsound_visits as visits
    inner join own on own.status_id = visits.current_status_id and own.name = lower(trim(visits.status))
    where visits.status_id <> visits.current_status_id

    union all

    -- Where a history breaks is not stored. It is after a visit whose name belongs here to another id, and not its own.
    select visits.issue_id, visits.segment_index
    from int_unsound_visits as visits
    inner join own on own.name = lower(trim(visits.status))
    where visits.history_is_broken and visits.current_status_id is null
    group by visits.issue_id, visits.segment_index
    having bool_and(own.status_id <> visits.status_id)
)

select issue_id, max(segment_index) + 1 as foreign_visits
from breaks
group by issue_id

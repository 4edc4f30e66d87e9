-- One row per started sprint, issue and stretch in which it was in the sprint with one estimate, done or not.
-- A null valid_to means that the stretch lasts to the close. `greatest` and `least` pass over nulls.
with stretches as (
    select
        stays.sprint_id,
        stays.issue_id,
        estimates.points,
        progress.is_done,
        greatest(stays.valid_from, estimates.valid_from, progress.valid_from) as valid_from,
        least(stays.valid_to, estimates.valid_to, progress.valid_to) as valid_to
    from int_sprint_stays as stays
    inner join int_sprint_points as estimates
        on estimates.sprint_id = stays.sprint_id and estimates.issue_id = stays.issue_id
    inner join int_sprint_progress as progress
        on progress.sprint_id = stays.sprint_id and progress.issue_id = stays.issue_id
)

select sprint_id, issue_id, valid_from, valid_to, points, is_done
from stretches
where valid_to is null or valid_from < valid_to

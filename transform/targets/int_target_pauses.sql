-- One row per target, issue and visit to a status in which that target's clock stands still.
-- materialized: scratch
select clocks.target_id, clocks.issue_id, visits.segment_index, visits.entered_at, visits.exited_at
from int_visits as visits
inner join int_target_statuses as pausing
    on pausing.status_id = coalesce(visits.status_id, '') and pausing.current_name = visits.status
inner join int_target_clocks as clocks on clocks.target_id = pausing.target_id and clocks.issue_id = visits.issue_id

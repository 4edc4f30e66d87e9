-- One row per target, issue and visit to a status in which that target's clock stands still.
-- materialized: scratch
with pausing as (
    select distinct wanted.target_id, names.status_id, names.current_name
    from param_target_values as wanted
    inner join int_status_spellings as spellings on spellings.spelling = lower(wanted.value)
    inner join int_status_names as names on names.status_id = spellings.status_id and names.status = spellings.status
    where wanted.setting = 'paused_in'
)

select clocks.target_id, clocks.issue_id, visits.segment_index, visits.entered_at, visits.exited_at
from int_visits as visits
inner join pausing on pausing.status_id = coalesce(visits.status_id, '') and pausing.current_name = visits.status
inner join int_target_clocks as clocks on clocks.target_id = pausing.target_id and clocks.issue_id = visits.issue_id

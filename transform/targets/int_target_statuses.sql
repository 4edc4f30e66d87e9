-- One row per target and status in which its clock stands still, under today's name. A missing id is ''.
select distinct wanted.target_id, names.status_id, names.current_name
from param_target_values as wanted
inner join int_status_spellings as spellings on spellings.spelling = lower(wanted.value)
inner join int_status_names as names on names.status_id = spellings.status_id and names.status = spellings.status
where wanted.setting = 'paused_in'

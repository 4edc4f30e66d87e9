-- One row per status name or id that a value of `started` or `waiting` matches directly.
select wanted.setting, wanted.value, names.status_id, names.status
from param_statuses as wanted
inner join int_status_names as names
    on names.status_id = wanted.value or lower(trim(names.status)) = lower(wanted.value)

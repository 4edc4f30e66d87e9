-- One row per value of `started` or `waiting` that matches no status.
select wanted.setting, wanted.value
from param_statuses as wanted
left join int_status_matches as matches on matches.setting = wanted.setting and matches.value = wanted.value
where matches.value is null

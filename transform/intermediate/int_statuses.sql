-- One row per spelling of a status, with its roles. A name stands for every id that bears it or bore it.
select
    names.status_id,
    names.status,
    case when names.current_name = '' then 'Unknown' else names.current_name end as current_name,
    names.category,
    names.is_in_use,
    count(case when matches.setting = 'started' then 1 end) > 0 as is_started,
    count(case when matches.setting = 'waiting' then 1 end) > 0 as is_waiting
from int_status_names as names
left join int_status_matches as matches
    on matches.status_id = names.status_id and (names.status_id <> '' or matches.status = names.status)
group by names.status_id, names.status, names.current_name, names.category, names.is_in_use

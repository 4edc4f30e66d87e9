-- One row per override and spelling of a status, with its roles. A name stands for every id that bears it or bore it.
with statuses as (
    select
        definitions.override,
        names.status_id,
        names.status,
        case when names.current_name = '' then 'Unknown' else names.current_name end as current_name,
        -- Work that was dropped is over, whatever category its status was given.
        case when bool_or(matches.setting = 'exclude_statuses') then 'done' else names.category end as category,
        names.is_in_use,
        count(case when matches.setting = 'started' then 1 end) > 0 as is_started,
        count(case when matches.setting = 'upstream' then 1 end) > 0 as is_upstream,
        count(case when matches.setting = 'waiting' then 1 end) > 0 as is_waiting,
        count(case when matches.setting = 'blocked' then 1 end) > 0 as is_blocked,
        count(case when matches.setting = 'exclude_statuses' then 1 end) > 0 as is_excluded,
        count(matches.setting) > 0 as is_named
    from int_status_names as names
    cross join param_definitions as definitions
    left join int_status_matches as matches
        on matches.override = definitions.override
        and matches.status_id = names.status_id
        and (names.status_id <> '' or matches.status = names.status)
    group by definitions.override, names.status_id, names.status, names.current_name, names.category, names.is_in_use
)

-- Spellings of one status share a stage_id, which stands for it in a route.
select statuses.*, cast(dense_rank() over (order by current_name, category) as int) as stage_id
from statuses

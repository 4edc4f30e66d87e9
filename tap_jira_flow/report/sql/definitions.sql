-- One row per page and set of definitions that its issues follow. It names only their own projects, teams and statuses.
with followed as (
    select page, override, list_sort(list(distinct project)) as projects, list_sort(list(distinct team)) as teams
    from report_teams
    group by page, override
),

roles as (
    select
        visited.page,
        override,
        list_sort(list(distinct current_name) filter (is_started)) as started,
        list_sort(list(distinct current_name) filter (is_waiting)) as waiting,
        list_sort(list(distinct current_name) filter (is_blocked)) as blocked,
        list_sort(list(distinct current_name) filter (is_excluded)) as excluded_statuses
    from int_statuses
    inner join report_statuses as visited on visited.status = current_name
    group by visited.page, override
),

exclusions as (
    select
        override,
        list(value order by value) filter (setting = 'exclude_resolutions') as excluded_resolutions,
        list(value order by value) filter (setting = 'exclude_issue_types') as excluded_types
    from param_exclusions
    group by override
),

weeks as (
    select calendar_id, list(iso_day order by iso_day) as working_days
    from param_working_days
    group by calendar_id
),

holidays as (
    select calendar_id, list(day_number(day) order by day) as holidays
    from param_holidays
    inner join int_window on day between first_day and last_day
    group by calendar_id
)

select
    followed.*,
    roles.* exclude (page, override),
    exclusions.* exclude (override),
    definitions.finished_by,
    definitions.calendar_id as calendar,
    calendars.timezone,
    weeks.working_days,
    nullif(
        printf('%02d:%02d–%02d:%02d', opens_minute // 60, opens_minute % 60, closes_minute // 60, closes_minute % 60),
        '00:00–24:00'
    ) as working_hours,
    (calendars.closes_minute - calendars.opens_minute) / 60 as day_hours,
    holidays.holidays
from followed
inner join param_definitions as definitions using (override)
inner join param_calendars as calendars using (calendar_id)
left join roles using (page, override)
left join exclusions using (override)
left join weeks using (calendar_id)
left join holidays using (calendar_id)
order by page, override

-- One row per set of definitions that the page's issues follow. It names only their own projects, teams and statuses.
with followed as (
    select override, list_sort(list(distinct project)) as projects, list_sort(list(distinct team)) as teams
    from (select distinct override, project, team from page_issues)
    group by override
),

roles as (
    select
        override,
        list_sort(list(distinct current_name) filter (is_started)) as started,
        list_sort(list(distinct current_name) filter (is_waiting)) as waiting,
        list_sort(list(distinct current_name) filter (is_blocked)) as blocked,
        list_sort(list(distinct current_name) filter (is_excluded)) as excluded_statuses
    from int_statuses
    where current_name in (select cast(status as text) from page_statuses)
    group by override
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
    roles.* exclude (override),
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
left join roles using (override)
left join exclusions using (override)
left join weeks using (calendar_id)
left join holidays using (calendar_id)
order by override

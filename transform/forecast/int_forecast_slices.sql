-- One row per slice that ever finished an issue, where null stands for all.
-- Slices with the same finished issues, such as a project and its only team, share a series of weekly counts, which is
-- then forecast once. `mix_id` names the calendars that those issues are on. Series on a single calendar share its id,
-- negated so that it is no series' own. Any other has a mix of its own.
with cells as (
    select distinct project_key, team, issue_type, calendar_id
    from int_forecast_cells
),

slices as (
    select
        project_key,
        team,
        issue_type,
        case when min(project_key) = max(project_key) then min(project_key) end as only_project,
        case when min(team) = max(team) then min(team) end as only_team,
        case when min(issue_type) = max(issue_type) then min(issue_type) end as only_type,
        case when min(calendar_id) = max(calendar_id) then min(calendar_id) end as only_calendar
    from cells
    group by cube (project_key, team, issue_type)
    having count(*) > 0
),

numbered as (
    select slices.*, cast(dense_rank() over (order by only_project, only_team, only_type) as int) as series_id
    from slices
)

select
    project_key,
    team,
    issue_type,
    series_id,
    coalesce(-only_calendar, series_id) as mix_id,
    row_number() over (partition by series_id order by project_key, team, issue_type) = 1 as is_first_of_series
from numbered

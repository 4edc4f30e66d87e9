-- One row per project and route that its counted issues took, with how many did. Most routes are taken by many.
-- materialized: scratch
with routes as (
    select issues.project_key, journeys.route, journeys.started_index, count(*) as issues
    from int_journeys as journeys
    inner join int_issues as issues on issues.issue_id = journeys.issue_id
    where issues.left_out_by is null
    group by issues.project_key, journeys.route, journeys.started_index
)

select routes.*, row_number() over (order by issues) as route_id
from routes

-- One row per issue and field that some board estimates by, and that does not give the issue's story_points.
-- materialized: view
select issues.id as issue_id, amounts.field_id, amounts.amount
from jira_issues as issues
inner join stg_estimates as amounts on amounts.estimates = issues.estimates
left join stg_board_points as chosen on chosen.issue_id = issues.id
where amounts.field_id not in (coalesce(issues.story_points_field_id, ''), coalesce(chosen.stored_field_id, ''))
union all
select issue_id, stored_field_id as field_id, stored_points as amount
from stg_board_points
where stored_field_id in (select field_id from stg_board_estimates)

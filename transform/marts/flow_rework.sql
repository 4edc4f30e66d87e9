-- One row per issue: how often it left a done status for one that is not, and how often it came back to any status.
with moves as (
    select issue_id, status, category, lag(category) over (partition by issue_id order by segment_index) as came_from
    from fct_visits
)

select
    issues.issue_id,
    issues.issue_key,
    count(case when moves.came_from = 'done' and moves.category <> 'done' then 1 end) as reopens,
    count(*) - count(distinct moves.status) as repeat_visits
from moves
inner join int_counted_issues as issues on issues.issue_id = moves.issue_id
group by issues.issue_id, issues.issue_key

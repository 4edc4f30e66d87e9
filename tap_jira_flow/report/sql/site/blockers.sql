-- One row per open issue and issue that blocks it. A page for part of the site names only the blockers that it holds.
select
    numbers.issue,
    case when getvariable('is_whole_site') or others.page = numbers.page then blockers.blocker_key end as key
from flow_blockers as blockers
inner join report_numbering as numbers using (issue_id)
left join report_numbering as others on others.issue_id = blockers.blocker_id
order by 1, 2

-- One row per issue and status, other than a done one, with the calendar hours spent there.
select
    numbers.issue,
    cast(stays.status as report_status) as status,
    cast(stays.visits as int) as visits,
    cast(stays.status_hours as float) as hours
from flow_time_in_status as stays
inner join report_numbering as numbers using (issue_id)
where coalesce(stays.category, '') <> 'done'
order by 1, 2

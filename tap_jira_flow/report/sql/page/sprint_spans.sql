-- One row per issue, sprint and stretch in which it was in that sprint with one estimate, done or not.
select
    numbers.page,
    numbers.issue,
    spans.sprint_id as sprint,
    spans.points,
    spans.is_done,
    to_the_quarter_hour(spans.valid_from) as began_at,
    to_the_quarter_hour(spans.valid_to) as ended_at
from fct_sprint_spans as spans
inner join report_numbering as numbers using (issue_id)
order by numbers.page, numbers.issue, spans.valid_from, spans.sprint_id

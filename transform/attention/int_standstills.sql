-- One row per open issue: when it, or a sub-task of it, last changed status, and the business days since.
select spans.issue_id, spans.began_at as moved_at, clocks.working_ms / 86400000 as still_business_days
from int_still_spans as spans
inner join int_business_days as clocks on clocks.issue_id = spans.issue_id and clocks.clock = 'still'

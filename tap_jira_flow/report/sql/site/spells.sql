-- One row per stretch of being blocked.
select
    numbers.issue,
    to_the_second(spells.began_at) as began_at,
    to_the_second(spells.ended_at) as ended_at,
    spells.was_flagged,
    spells.was_in_blocked_status
from fct_blocked_spells as spells
inner join report_numbering as numbers using (issue_id)
order by numbers.issue, spells.spell_index

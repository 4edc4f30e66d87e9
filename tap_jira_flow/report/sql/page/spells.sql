-- One row per stretch of being blocked, with the causes that still hold.
select
    numbers.page,
    numbers.issue,
    to_the_second(spells.began_at) as began_at,
    to_the_second(spells.ended_at) as ended_at,
    spells.is_flagged,
    spells.is_in_blocked_status
from fct_blocked_spells as spells
inner join report_numbering as numbers using (issue_id)
order by numbers.page, numbers.issue, spells.spell_index

-- One row per blocked spell that counts towards an age: its length, and the working time since it began to count.
select
    numbers.page,
    numbers.issue,
    cast(round(times.working_ms / 1000) as int) as seconds_ago,
    cast(round(spells.blocked_business_days * 86400) as int) as seconds
from fct_blocked_spells as spells
inner join int_past_times as times
    on times.clock = 'since_block' and times.issue_id = spells.issue_id and times.pause_index = spells.spell_index
inner join report_numbering as numbers on numbers.issue_id = spells.issue_id
order by numbers.page, numbers.issue, spells.spell_index

-- One row per active sprint, and epic or version with open issues, if one page holds all its issues: its answer.
select
    owners.owner as page,
    kind || ':' || scope_id as scope,
    answers.headline,
    answers.least_likely,
    answers.dates,
    cast(outlook.remaining as double) as remaining,
    outlook.chance_by_due_day,
    outlook.expected_by_due_day,
    cast(day_number(outlook.likely_day) as double) as likely_day,
    cast(day_number(outlook.safe_day) as double) as safe_day,
    outlook.risk_rank
from report_holders as owners
inner join report_answers as answers using (kind, scope_id)
left join flow_scope_outlook as outlook using (kind, scope_id)
where owners.owner is not null

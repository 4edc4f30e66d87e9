-- One row per epic, version or open sprint, confidence and step: its figures from the last sync, at both ends.
select
    kind,
    scope_id,
    confidence,
    remaining,
    coalesce(lag(to_weeks) over steps, 0) as from_weeks,
    to_weeks,
    coalesce(lag(chance_of_all) over steps, 0) as chance_of_all_before,
    chance_of_all,
    coalesce(lag(at_least) over steps, 0) as at_least_before,
    at_least
from int_outlook_scope_steps
where origin = 0
window steps as (partition by kind, scope_id, confidence order by to_weeks)

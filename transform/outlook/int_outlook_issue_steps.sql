-- One row per open issue and step: the chance that it has ended by the step's start, and by its end.
select issue_id, calendar_id, to_weeks, dropped_share, chance_before, chance
from int_outlook_curves
where origin = 0

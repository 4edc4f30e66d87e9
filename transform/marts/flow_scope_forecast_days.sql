-- One row per epic or version with work left, day of the year from the last sync and confidence.
-- `at_least` counts only what remains now. `to_finish` has what will have been added.
select
    ends.kind,
    ends.scope_id,
    days.day,
    ends.confidence,
    cast(case
        when days.day >= ends.fixed_scope_finish_day then scopes.remaining
        else least(
            floor(curves.at_least_before + (curves.at_least - curves.at_least_before) * days.share_of_step + 0.5),
            scopes.remaining - 1
        )
    end as int) as at_least,
    cast(floor(scopes.remaining + paces.added_per_week * days.working_weeks + 0.500001) as int) as to_finish,
    coalesce(days.day >= ends.finish_day, false) as is_all_finished
from int_outlook_finish_days as ends
inner join int_outlook_scopes as scopes on scopes.kind = ends.kind and scopes.scope_id = ends.scope_id
inner join int_outlook_paces as paces on paces.kind = ends.kind and paces.scope_id = ends.scope_id
inner join int_outlook_scope_curves as curves
    on curves.kind = ends.kind and curves.scope_id = ends.scope_id and curves.confidence = ends.confidence
inner join int_outlook_moments as days on days.calendar_id = scopes.calendar_id and days.to_weeks = curves.to_weeks
where days.day is not null

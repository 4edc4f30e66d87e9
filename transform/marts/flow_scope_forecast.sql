-- One row per epic or version with work left, and confidence: when it finishes, or the reason why it has no date.
select
    days.kind,
    days.scope_id,
    days.confidence,
    scopes.remaining,
    paces.issues_per_week,
    paces.added_per_week,
    case when paces.added_per_week > 0 then 'growing_scope' else 'fixed_scope' end as assumption,
    days.finish_day,
    days.fixed_scope_finish_day,
    days.most_issues,
    days.most_finish_day,
    case
        when days.finish_day is not null then null
        when paces.added_per_week > 0 and paces.added_per_week >= paces.issues_per_week
            then 'Issues are added as fast as they are finished, or faster.'
        else 'Not within a year.'
    end as reason
from int_outlook_finish_days as days
inner join int_outlook_scopes as scopes on scopes.kind = days.kind and scopes.scope_id = days.scope_id
inner join int_outlook_paces as paces on paces.kind = days.kind and paces.scope_id = days.scope_id

-- One row per epic or version with work left, and confidence: when it finishes, or the reason why it has no date.
select
    scopes.kind,
    scopes.scope_id,
    confidences.confidence,
    scopes.remaining,
    bases.issues_per_week,
    bases.added_per_week,
    waits.steadiness,
    case
        when bases.reason is not null then null
        when bases.added_per_week > 0 then 'growing_scope'
        else 'fixed_scope'
    end as assumption,
    days.finish_day,
    days.fixed_scope_finish_day,
    scopes.most_issues,
    days.most_finish_day,
    case
        when bases.reason is not null then bases.reason
        when days.finish_day is not null then null
        when bases.added_per_week >= bases.issues_per_week
            then 'Issues are added as fast as they are finished, or faster.'
        when waits.wait_weeks > 0 then 'Not within a year, allowing for its last issues to linger.'
        else 'Not within a year.'
    end as reason
from int_forecast_open_scopes as scopes
inner join int_forecast_bases as bases on bases.kind = scopes.kind and bases.scope_id = scopes.scope_id
cross join int_forecast_confidences as confidences
left join int_forecast_waits as waits
    on waits.kind = scopes.kind and waits.scope_id = scopes.scope_id and waits.confidence = confidences.confidence
left join int_forecast_finish_days as days
    on days.kind = scopes.kind and days.scope_id = scopes.scope_id and days.confidence = confidences.confidence

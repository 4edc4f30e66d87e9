-- One row per open issue and number of weeks after the last sync: the chance that it is finished by then.
with chances as (
    select
        steps.issue_id,
        moments.weeks,
        steps.dropped_share,
        steps.chance_before + (steps.chance - steps.chance_before) * moments.share_of_step as chance_ended
    from int_outlook_issue_steps as steps
    inner join int_outlook_moments as moments
        on moments.calendar_id = steps.calendar_id and moments.to_weeks = steps.to_weeks
    where moments.weeks <= 26
)

select
    chances.issue_id,
    issues.issue_key,
    issues.project_key,
    issues.team,
    chances.weeks,
    chances.chance_ended * (1 - chances.dropped_share) as chance,
    chances.chance_ended
from chances
inner join fct_issues as issues on issues.issue_id = chances.issue_id

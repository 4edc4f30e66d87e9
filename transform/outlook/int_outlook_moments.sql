-- One row per calendar and moment ahead, which is a `day` or a number of `weeks`: its step, and how far into it.
select
    moments.calendar_id,
    moments.weeks,
    moments.day,
    moments.working_weeks,
    steps.to_weeks,
    (moments.working_weeks - steps.from_weeks) / (steps.to_weeks - steps.from_weeks) as share_of_step
from int_forecast_moments as moments
inner join int_outlook_steps as steps
    on moments.working_weeks >= steps.from_weeks and moments.working_weeks < steps.to_weeks
where moments.origin = 0

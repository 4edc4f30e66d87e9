-- One row per span: the business-day clock. It reads the working time passed at each end off the issue's calendar and
-- subtracts, so a span of ten years costs the same as one of an hour.
-- materialized: scratch
with wall_clock as (
    select
        spans.issue_id,
        spans.clock,
        spans.pause_index,
        spans.calendar_id,
        calendars.closes_minute - calendars.opens_minute as day_minutes,
        spans.ended_at > spans.began_at as runs_forward,
        -- Asking the zone is slow, so it is done only where the day has no one offset.
        coalesce(
            epoch_ms(spans.began_at) + begins.utc_offset_ms, epoch_ms(spans.began_at at time zone calendars.timezone)
        ) as began_ms,
        coalesce(
            epoch_ms(spans.ended_at) + ends.utc_offset_ms, epoch_ms(spans.ended_at at time zone calendars.timezone)
        ) as ended_ms
    from int_spans as spans
    inner join param_calendars as calendars on calendars.calendar_id = spans.calendar_id
    left join int_working_days as begins
        on begins.calendar_id = spans.calendar_id
        and begins.day_number = cast(floor(epoch_ms(spans.began_at) / 86400000) as int)
    left join int_working_days as ends
        on ends.calendar_id = spans.calendar_id
        and ends.day_number = cast(floor(epoch_ms(spans.ended_at) / 86400000) as int)
),

-- The calendar has every day. An inner join would be planned as if few matched, and would hold all the spans at once.
readings as (
    select
        spans.issue_id,
        spans.clock,
        spans.pause_index,
        spans.runs_forward,
        spans.day_minutes,
        begins.office_ms_before + least(greatest(spans.began_ms - begins.opens_ms, 0), begins.office_ms) as began_ms,
        ends.office_ms_before + least(greatest(spans.ended_ms - ends.opens_ms, 0), ends.office_ms) as ended_ms
    from wall_clock as spans
    left join int_working_days as begins
        on begins.calendar_id = spans.calendar_id and begins.day_number = cast(floor(spans.began_ms / 86400000) as int)
    left join int_working_days as ends
        on ends.calendar_id = spans.calendar_id and ends.day_number = cast(floor(spans.ended_ms / 86400000) as int)
)

-- office_ms is the time that fell in working hours. working_ms stretches those hours to 24, so that 86400000 of it is
-- a business day in any calendar. Each end is cut to a whole number, so that the parts of a span add up to it.
-- In the hour that autumn repeats, the wall clock and real time can disagree on which end is later.
select
    issue_id,
    clock,
    pause_index,
    case when not runs_forward or ended_ms <= began_ms then 0 else ended_ms - began_ms end as office_ms,
    cast(case
        when not runs_forward or ended_ms <= began_ms then 0
        else
            floor(cast(ended_ms as double) * 1440 / day_minutes) - floor(cast(began_ms as double) * 1440 / day_minutes)
    end as double) as working_ms
from readings

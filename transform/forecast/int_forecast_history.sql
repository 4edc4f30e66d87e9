-- One row per series and whole week since it first finished an issue, empty weeks too.
-- `began_weeks_ago` is when work began, as far as was known by the end of that week.
-- materialized: scratch
with counts as (
    select series_id, mix_id, weeks_ago, cast(sum(finished) as int) as finished
    from int_forecast_counts
    group by series_id, mix_id, weeks_ago
),

finishing_weeks as (
    select
        series_id,
        mix_id,
        weeks_ago,
        sum(finished) over so_far - finished as finished_before,
        lag(weeks_ago) over (partition by series_id order by weeks_ago desc) - weeks_ago - 1 as empty_weeks_before
    from counts
    window so_far as (partition by series_id order by weeks_ago desc)
),

-- A stray issue closed long before the rest is not the beginning. So work begins anew after a silence of four weeks
-- for each issue finished before it, or of half a year.
beginnings as (
    select
        series_id,
        mix_id,
        weeks_ago as began_weeks_ago,
        coalesce(lead(weeks_ago) over (partition by series_id order by weeks_ago desc), 0) as next_weeks_ago
    from finishing_weeks
    where finished_before = 0 or empty_weeks_before >= least(4 * finished_before, 26)
),

weeks as (
    select mixes.mix_id, weeks.weeks_ago, weeks.week_start, sum(mixes.share * weeks.working_weeks) as working_weeks
    from int_forecast_mixes as mixes
    inner join int_forecast_weeks as weeks on weeks.calendar_id = mixes.calendar_id
    group by mixes.mix_id, weeks.weeks_ago, weeks.week_start
)

select
    beginnings.series_id,
    weeks.weeks_ago,
    weeks.week_start,
    weeks.working_weeks,
    beginnings.began_weeks_ago,
    coalesce(counts.finished, 0) as finished
from beginnings
inner join weeks
    on weeks.mix_id = beginnings.mix_id
    and weeks.weeks_ago <= beginnings.began_weeks_ago
    and weeks.weeks_ago > beginnings.next_weeks_ago
left join counts on counts.series_id = beginnings.series_id and counts.weeks_ago = weeks.weeks_ago

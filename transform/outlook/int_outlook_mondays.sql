-- One row per moment at which the open issues are looked at: the last sync, which is 0 `weeks_ago`, and the start of
-- each Monday of the year before that the extracts cover. Before that, only the issues that lingered are on record.
-- Forecasts are made at the sync, and again on a few Mondays as a back-test: on fewer where each has many issues.
-- materialized: scratch
with last_monday as (
    select
        epoch_ms(date_trunc('week', synced_at at time zone timezone) at time zone timezone) as monday_ms,
        epoch_ms(synced_at) as synced_ms,
        epoch_ms(covered_from) as covered_ms
    from int_window
),

test_spacing as (
    select 4 * least(1 + cast(floor(count(*) / 1000) as int), 6) as weeks
    from int_counted_issues
    where ended_at is null
),

mondays as (
    select cast(weeks_ago as int) as weeks_ago, monday_ms - weeks_ago * 604800000 as taken_ms
    from last_monday
    cross join (select unnest(generate_series(cast(1 as bigint), 52)) as weeks_ago) as series
    where monday_ms - weeks_ago * 604800000 >= covered_ms
)

select 0 as weeks_ago, synced_ms as taken_ms, true as is_origin
from last_monday
where synced_ms is not null
union all
-- A back-test has at least 12 earlier Mondays to learn from.
select weeks_ago, taken_ms, weeks_ago % test_spacing.weeks = 0 and weeks_ago + 12 <= max(weeks_ago) over ()
from mondays
cross join test_spacing

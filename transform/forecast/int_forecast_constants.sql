-- One row: the fitted constants of the forecast. benchmarks/forecast/fit.py chooses four, and together.py the last.
select
    -- A week this old counts half as much as the last one.
    cast(8 as double) as half_life_weeks,
    -- No week counts for more than this many busy weeks, so that a bulk closure does not set the pace.
    cast(1.5 as double) as cap_in_busy_weeks,
    -- The variance of a week, as a share of the pace squared, that is assumed until the history shows its own.
    cast(0.6 as double) as assumed_burstiness,
    -- The variance of the pace itself in the time ahead, as a share of a week's variance.
    cast(0.12 as double) as drift,
    -- How far the counts of two slices rise and fall together.
    cast(0.3 as double) as correlation

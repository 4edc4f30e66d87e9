-- One row per band of chance: how the issues' chances for 1, 4 and 12 weeks fared, when made again on past Mondays.
-- The gap and the verdict are of all bands with 50 cases.
with overall as (
    select count(*) as bands, 100 * avg(abs(said - happened)) as gap, avg(said - happened) as excess
    from int_outlook_issue_tests
    where cases >= 50
)

select
    tests.band,
    tests.cases,
    tests.said,
    tests.happened,
    cast(round(overall.gap, 4) as double) as gap,
    case
        when overall.bands = 0 then null
        when overall.gap <= 8 then 'held'
        when overall.excess > 0 then 'overconfident'
        else 'cautious'
    end as verdict
from int_outlook_issue_tests as tests
cross join overall

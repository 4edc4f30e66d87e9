-- One row per band of chance, a fifth wide: what the back-tests said of 1, 4 and 12 weeks, and what happened.
with tests as (
    select
        chance * (1 - dropped_share) as said,
        cast(case when weeks_to_end <= to_weeks and not is_dropped then 1 else 0 end as double) as happened
    from int_outlook_curves
    where to_weeks in (1, 4, 12) and to_weeks <= origin
)

select
    cast(floor(said * 5) as int) as band,
    count(*) as cases,
    floor(avg(said) * 1000000 + 0.50001) / 1000000 as said,
    cast(round(avg(happened), 6) as double) as happened
from tests
group by 1

-- One row per set of estimates that live issues have, and field in it that some board estimates by.
with entries as (
    select
        sets.estimates,
        fields.field_id,
        split_part(split_part(replace(sets.estimates, '}', ','), '"' || fields.field_id || '":', 2), ',', 1) as amount
    from (select distinct estimates from stg_issues) as sets
    cross join (select distinct field_id from stg_board_estimates where field_id is not null) as fields
)

select estimates, field_id, cast(nullif(amount, 'null') as double) as amount
from entries
where amount <> ''

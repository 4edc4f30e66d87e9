-- One row if a value in a list of statuses matches none.
-- severity: error
with unmatched as (
    select distinct wanted.setting || ': no status is called "' || wanted.value || '".' as sentence
    from param_statuses as wanted
    left join int_status_matches as matches on matches.setting = wanted.setting and matches.value = wanted.value
    where matches.value is null
),

known as (
    select string_agg(current_name, ', ' order by current_name) as statuses
    from (select distinct current_name from int_statuses) as names
)

select
    string_agg(unmatched.sentence, ' ' order by unmatched.sentence)
    || ' The site has: ' || coalesce(known.statuses, 'none') || '.' as message
from unmatched
cross join known
group by known.statuses

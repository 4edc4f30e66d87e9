-- One row per project and pair of statuses, with how many issues reach the one before the other, where most do.
-- materialized: scratch
with pairs as (
    select earlier.project_key, earlier.status as earlier, later.status as later, sum(earlier.issues) as issues
    from int_first_visits as earlier
    inner join int_first_visits as later
        on later.route_id = earlier.route_id and later.segment_index > earlier.segment_index
    -- Done statuses come last whatever follows them, such as Reopened.
    where (coalesce(earlier.category, '') = 'done') = (coalesce(later.category, '') = 'done')
    group by earlier.project_key, earlier.status, later.status
)

select pairs.project_key, pairs.earlier, pairs.later, pairs.issues
from pairs
left join pairs as reversed
    on reversed.project_key = pairs.project_key and reversed.earlier = pairs.later and reversed.later = pairs.earlier
where pairs.issues > coalesce(reversed.issues, 0)

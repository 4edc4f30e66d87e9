-- One row per status name or id, and spelling by which a setting can name it directly, in lower case.
-- materialized: scratch
with own as (
    select status_id, status, status_id as spelling from int_status_names
    union
    select status_id, status, lower(trim(status)) as spelling from int_status_names
),

identified as (
    select unidentified.status, max(namesakes.status_id) as status_id
    from int_status_names as unidentified
    inner join int_status_names as namesakes on lower(namesakes.status) = lower(unidentified.status)
    where unidentified.status_id = '' and namesakes.status_id <> ''
    group by unidentified.status
    having count(distinct namesakes.status_id) = 1
)

select status_id, status, spelling from own
union
-- A name without an id is matched by whatever matches the one status that bears it.
select '' as status_id, identified.status, own.spelling
from identified
inner join own on own.status_id = identified.status_id

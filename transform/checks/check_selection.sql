-- One row per reason why sprints and blocked time lack the changes that they are made from.
-- severity: warning
with last_sync as (
    select streams, strpos(streams, 'field_changes') > 0 as has_changes from stg_last_sync
)

select
    'Sprints, flags, links and versions are not extracted. To get them, give tap-jira-flow this line in meltano.yml:'
    || ' select: ["*.*", "!raw_events.*"]' as message
from last_sync
where not has_changes and strpos(streams, 'sprints') = 0
union all
select
    cast(count(*) as text) || ' older issues were extracted without their field changes, so their sprints and blocked'
    || ' time are incomplete. Backfill their period again.' as message
from jira_issues as issues
cross join last_sync
where last_sync.has_changes and issues.field_change_count is null
having count(*) > 0

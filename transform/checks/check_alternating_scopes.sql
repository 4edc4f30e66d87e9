-- One row if two states with different scopes keep taking over from each other. Each would undo the other's tables.
-- severity: error
with syncs as (
    select
        run_id,
        chain_id,
        coalesce(project_ids, '') || ' ' || coalesce(jql, '') || ' ' || masking as scope,
        lag(run_id) over (partition by chain_id order by run_id) as earlier_run_id
    from stg_runs
    where mode = 'sync' and is_finished
)

-- A first run under another state may have been meant as a one-off, so the other must have come back too.
select distinct
    'Two regular syncs with different project_keys, jql or stream maps keep writing to this data. Give each its own'
    || ' destination_path or schema, or give the backfill an end_date. Then sync again.' as message
from stg_last_sync as last_sync
inner join syncs as own on own.run_id = last_sync.run_id
inner join syncs as other on other.run_id > own.earlier_run_id
where other.chain_id <> own.chain_id and other.scope <> own.scope and other.earlier_run_id is not null

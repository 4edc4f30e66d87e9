-- One row per visit to a status, and whether the issue was in progress or parked during it.
-- An issue whose history does not lead to its current status gets one more, inferred, to count it where it is.
-- materialized: view
with logged as (
    select
        segments.issue_id,
        segments.segment_index,
        statuses.current_name as status,
        nullif(segments.status_id, '') as status_id,
        statuses.category,
        segments.entered_at,
        coalesce(segments.exited_at, case when issues.has_unlogged_move then issues.status_since end) as exited_at,
        false as is_inferred,
        statuses.category = 'new' and backlog.status is not null and not statuses.is_named as is_backlog,
        issues.started_at,
        issues.closed_at
    from int_segments as segments
    inner join fct_issues as issues on issues.issue_id = segments.issue_id
    -- Every visit has a match. An inner join would be planned as if few had, and its readers would hold them all.
    left join int_statuses as statuses
        on statuses.override = issues.override
        and statuses.status_id = segments.status_id
        and statuses.status = segments.status
    left join int_backlog_statuses as backlog
        on backlog.project_key = issues.project_key and backlog.status = statuses.current_name
),

inferred as (
    select
        issue_id,
        visits as segment_index,
        status,
        status_id,
        status_category as category,
        status_since as entered_at,
        cast(null as timestamptz) as exited_at,
        true as is_inferred,
        is_parked as is_backlog,
        started_at,
        closed_at
    from fct_issues
    where has_unlogged_move
)

select
    issue_id,
    segment_index,
    status,
    status_id,
    category,
    entered_at,
    exited_at,
    is_inferred,
    case
        when started_at is null or entered_at < started_at or entered_at >= closed_at or category = 'done' then null
        when is_backlog then 'parked'
        else 'wip'
    end as progress,
    case when closed_at < exited_at or exited_at is null then closed_at else exited_at end as progress_ended_at,
    -- An open visit runs to the finish or the last sync. Resting in a done status is not counted.
    case
        when exited_at is null and category = 'done' then null
        else greatest(epoch_ms(coalesce(exited_at, closed_at, period.synced_at)) - epoch_ms(entered_at), 0)
    end as stay_ms
from (select * from logged union all select * from inferred) as visits
cross join int_window as period

-- One row per live issue: the landmarks of its timeline.
-- materialized: scratch
select
    issue_id,
    count(*) as visits,
    -- Each step holds its place, so the list needs no sorting.
    array_agg(segment_index * 1000000 + stage_id) as route,
    min(case when is_started then entered_at end) as started_at,
    min(case when is_started then segment_index end) as started_index,
    min(case when is_working then entered_at end) as first_worked_at,
    max(entered_at) as last_moved_at,
    max(case when exited_at is null then status end) as last_status,
    -- The last unbroken run of done statuses began when the last other status was left.
    case
        when bool_or(exited_at is null and category = 'done')
            then coalesce(max(case when coalesce(category, '') <> 'done' then exited_at end), min(entered_at))
    end as done_since
from int_visits
group by issue_id

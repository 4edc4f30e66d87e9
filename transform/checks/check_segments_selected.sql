-- One row if issues are stored with no timeline at all, unless a sync wrote them. Then check_chain tells of the loss.
-- severity: error
select 'The data holds no status_segments. Select that stream, and extract again with --full-refresh.' as message
from stg_last_sync
where strpos(coalesce(streams, ''), 'status_segments') = 0
    and exists (select 1 from src_issues)
    and not exists (select 1 from src_status_segments)

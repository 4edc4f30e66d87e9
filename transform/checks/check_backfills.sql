-- One row if a backfill is not stored whole. Its period then does not count as covered.
-- severity: warning
select distinct
    'The data lacks rows that a backfill wrote, so its period does not count as covered. Restore them, or run both'
    || ' the sync and then the backfill with --full-refresh.' as message
from stg_losses
where is_since_refresh and is_backfill

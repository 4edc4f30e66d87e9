-- One row if the scope's filter compares dates.
-- severity: warning
select
    'jql has a date in it, so only the period that its finished issues span counts as covered, and slow work may be'
    || ' missing. Take the date out of jql, and set start_date or window_start instead.' as message
from stg_last_sync
where jql_date_field is not null

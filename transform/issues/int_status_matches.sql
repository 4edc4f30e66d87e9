-- One row per status name or id that a value in a list of statuses matches directly.
-- materialized: scratch
select wanted.override, wanted.setting, wanted.value, spellings.status_id, spellings.status
from param_statuses as wanted
inner join int_status_spellings as spellings on spellings.spelling = lower(wanted.value)

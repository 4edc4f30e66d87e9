-- One row per project in which some issues were worked on before they entered Started.
-- severity: note
select 'Started misses work: ' || misses || '.' as message
from int_started_coverage

-- One row if a loader has shifted times into a local zone. The tap writes the same instant in every run.
-- severity: error
select distinct 'The loader stored local times. Load again in UTC: for target-postgres, set PGTZ=UTC.' as message
from src_runs
where zone_probe <> cast('2020-07-01 00:00:00+00:00' as timestamptz)

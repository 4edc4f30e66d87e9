-- One row per run whose times a loader has shifted into a local zone. The tap writes the same instant in every run.
select distinct run_id
from src_runs
where zone_probe <> cast('2020-07-01 00:00:00+00:00' as timestamptz)

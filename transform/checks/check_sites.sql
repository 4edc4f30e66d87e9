-- One row per site, if there is more than one. Ids mean nothing across sites.
select distinct site
from stg_runs
where (select count(distinct site) from stg_runs) > 1

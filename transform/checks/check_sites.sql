-- One row if the extracts come from more than one site. Ids mean nothing across sites.
-- severity: error
select
    'The data holds extracts of ' || string_agg(site, ' and ' order by site)
    || '. Give each site its own destination_path or schema.' as message
from (select distinct site from stg_runs) as sites
having count(site) > 1

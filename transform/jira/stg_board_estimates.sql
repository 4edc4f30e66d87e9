-- One row per board that says what it estimates in. `field_id` is null where it counts issues.
select board_id, max(estimate_unit) as unit, max(estimate_field_id) as field_id
from stg_board_cells
where estimate_unit is not null
group by board_id

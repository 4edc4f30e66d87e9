-- One row per status in a column of a board, as the board was last read, with what the board estimates in.
-- materialized: scratch
with live as (
    select cells.*, max(cells.extraction_id) over (partition by cells.board_id) as last_extraction_id
    from src_board_columns as cells
    inner join stg_lookups as latest
        on latest.stream = 'board_columns' and latest.id = cells.id and latest.extraction_id = cells.extraction_id
    where latest.is_live
)

select board_id, column_index, name, status_id, estimate_unit, estimate_field_id
from live
where extraction_id = last_extraction_id

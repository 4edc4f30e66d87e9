-- One row per status in a column of a board, and one with no status for an empty column.
select distinct board_id, column_index, name, status_id
from stg_board_cells

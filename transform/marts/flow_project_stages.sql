-- One row per project and status name, in the order that the project's own transitions give.
select project_key, status, category, stage_order
from int_stages

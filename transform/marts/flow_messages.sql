-- One row per warning or note that the transform printed.
select severity, check_name, message
from int_messages

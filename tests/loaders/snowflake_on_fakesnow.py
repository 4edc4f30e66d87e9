"""Runs target-snowflake on fakesnow, in one process and with no network. It needs the loader's own Python.

fakesnow has no user stage, through which the loader sends its rows. So a staged file becomes a table here.
"""

import os
import re
from urllib.parse import urlparse

os.environ["SNOWFLAKE_DISABLE_PLATFORM_DETECTION"] = "true"

import fakesnow
from sqlalchemy import Engine, event
from target_snowflake.target import TargetSnowflake

STAGE = re.compile(r"'@~/target-snowflake/([^'/]+)/?'(\(file_format => [^)]+\))?")
DEDUPLICATION = re.compile(r"QUALIFY ROW_NUMBER.*? = 1")  # fakesnow cannot run it, and the tap's keys are unique.


@event.listens_for(Engine, "before_cursor_execute", retval=True)
def stage_in_a_table(_connection, cursor, statement, parameters, *_):
    stage = STAGE.search(statement)
    if not stage:
        return statement, parameters
    table = "stages." + stage[1].replace("-", "_")
    if statement.startswith("put "):
        cursor.execute("use schema stages")
        path = urlparse(parameters["file_uri"]).path
        return f"create table {table} as select json as line from read_ndjson_objects('{path}')", {}
    if statement.startswith("remove "):
        return f"drop table if exists {table}", {}
    statement = STAGE.sub(table, statement).replace("$1:", "line:")
    return DEDUPLICATION.sub("", statement), parameters


# fakesnow's connections share one database, which is not safe across threads.
TargetSnowflake.max_parallelism = 1

with fakesnow.patch(db_path=os.environ["FAKESNOW_FOLDER"], nop_regexes=["^drop file format"]):
    fakesnow.snowflake.connector.connect(database="WAREHOUSE", schema="stages")
    TargetSnowflake.cli()

"""The database opens in the oldest client that the manual promises. It downloads that client."""

import json
import sys

from harness import frozen_company, run

from tap_jira_flow.simulator import company

_COUNT_EACH = """
import duckdb, json
database = duckdb.connect("flow.duckdb", read_only=True)
names = [name for (name,) in database.sql("show tables").fetchall() if name.startswith(("jira_", "fct_", "flow_"))]
print(json.dumps([duckdb.__version__, {name: len(database.sql(f"from {name}").fetchall()) for name in names}]))
"""


def test_every_relation_can_be_read_in_duckdb_1_1(serve):
    site = frozen_company(600)
    pipeline = serve(site=site)
    pipeline.sync(project_keys=company.scope(site))
    pipeline.transform(**company.DEFINITIONS)
    run("uv", "venv", "--python", sys.executable, "old")
    run("uv", "pip", "install", "--python", "old/bin/python", "duckdb~=1.1.0", "pytz")
    version, counts = json.loads(run("old/bin/python", "-c", _COUNT_EACH).stdout)
    assert version.startswith("1.1.")
    assert counts["flow_cohort"] > 0
    assert counts == {name: pipeline.rows(f"select count(*) from {name}")[0][0] for name in counts}

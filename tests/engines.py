"""Compares another SQL engine with DuckDB, row for row."""

from collections import Counter
from datetime import datetime, timezone
from decimal import Decimal

import duckdb

from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import dataset
from tap_jira_flow.warehouse.dialects import script

DEFINITIONS = {
    "started": dataset.STARTED,
    "waiting": dataset.WAITING,
    "timezone": "America/New_York",
    "holiday_country": "US",
    "holidays": ["2026-03-09", "2026-08-13", "2026-08-14"],
    "exclude_resolutions": ["Won't Do", "back\\slash"],
}


def syncs(pipeline):
    """A first sync, then one with an edit, a shortened timeline and a deletion."""
    yield pipeline.sync().text
    site = pipeline.site
    site.edit(20_001, status=dataset.IN_PROGRESS)
    issue = next(issue for issue in site.issues.values() if issue.resolved and issue.id > 20_010)
    site.put(type(issue)(issue.id, issue.project, issue.number, dataset.BACKLOG, issue.created, site.now()))
    site.delete(20_002)
    yield pipeline.sync(reconcile_interval_hours=0).text


def statements(pipeline, dialect):
    return script(Definitions.load({**DEFINITIONS, "data": pipeline.data}), dialect, "tap_jira_flow").split(";\n\n")


def assert_same_as_duckdb(pipeline, fetch):
    """`fetch(sql)` gives the other engine's rows."""
    pipeline.transform(**DEFINITIONS)
    with duckdb.connect(pipeline.database, read_only=True) as database:
        names = [
            name for (name,) in database.sql("show tables").fetchall() if name.startswith(("jira_", "fct_", "flow_"))
        ]
        assert len(names) > 20
        for name in names:
            expected = database.sql(f"from {name}").to_arrow_table()
            found = _comparable(fetch(f"select {', '.join(expected.column_names)} from {name}"))
            wanted = _comparable(row.values() for row in expected.to_pylist())
            assert found == wanted, f"{name} has {list(found - wanted)[:2]} in place of {list(wanted - found)[:2]}"


def _comparable(rows):
    def plain(value):
        if isinstance(value, datetime):
            return value.astimezone(timezone.utc).isoformat()
        # Engines add floats in different orders.
        return f"{float(value) + 1e-10:.6f}" if isinstance(value, float | int | Decimal) else repr(value)

    return Counter(tuple(map(plain, row)) for row in rows)

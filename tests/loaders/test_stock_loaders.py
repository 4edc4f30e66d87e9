"""The finished tables, through Meltano and other people's loaders, with the settings that the manual prints.

Needs those loaders on PATH, and fakesnow beside target-snowflake: pytest tests/loaders
"""

import json
import os
import re
from collections import Counter
from datetime import datetime, timezone
from decimal import Decimal
from pathlib import Path

import duckdb
import engines
import pytest
import yaml
from harness import ROOT, query, require, run
from postgres_server import postgres_server

from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.warehouse.tables import tables

MANUAL = (ROOT / "docs/warehouses.md").read_text()
DATABASE = "output/flow.duckdb"
SCHEMA = "jira_tables"


class Project:
    """What `jira-flow init` writes, pointed at the untidy site."""

    def __init__(self, pipeline):
        self.site = pipeline.site
        run("jira-flow", "init", ".")
        os.environ |= {"JIRA_BASE_URL": pipeline.jira.url, "JIRA_EMAIL": server.EMAIL, "JIRA_API_TOKEN": server.TOKEN}
        self.content = yaml.safe_load(Path("meltano.yml").read_text())
        self.selected = ["*"]
        self.definitions = self._plugin("utilities", "jira-flow")["config"]
        self.definitions |= engines.DEFINITIONS
        self.settings = self._plugin("extractors", "tap-jira-flow")["config"]
        self.settings |= {name: pipeline.settings[name] for name in ("project_keys", "history_fields", "extra_streams")}
        self.settings |= {"reconcile_interval_hours": 0}

    def _plugin(self, kind, name):
        return next(plugin for plugin in self.content["plugins"][kind] if plugin["name"] == name)

    def add_loader(self, name, executable, **connection):
        """The test adds only what the Hub's definition and the user's own address would."""
        printed = yaml.safe_load(re.search(r"```yaml\n(.*?)```", MANUAL, re.DOTALL)[1])
        (loader,) = [each for each in printed["loaders"] if each["name"] == name]
        loader["config"] |= connection
        loader.pop("pip_url", None)  # It is installed already.
        loader |= {"namespace": name.replace("-", "_"), "executable": str(executable)}
        self.content["plugins"]["loaders"].append(loader)
        self.loader = name

    def load(self):
        self._plugin("extractors", "tap-jira-flow-tables")["select"] = [f"{name}.*" for name in self.selected]
        Path("meltano.yml").write_text(yaml.safe_dump(self.content))
        run("meltano", "run", "flow", "tap-jira-flow-tables", self.loader)


@pytest.fixture
def project(tmp_path):
    with engines.untidy_pipeline(tmp_path, 300) as pipeline:
        yield Project(pipeline)


def test_target_postgres(project):
    with postgres_server() as database:
        address = {"host": "127.0.0.1", "port": database.port, "user": "flow", "password": "x"}
        project.add_loader("target-postgres", require("target-postgres"), database=database.name, **address)
        assert_follows_changes(project, project.load, database.rows)


def test_target_duckdb(project, tmp_path):
    path = tmp_path / "warehouse.duckdb"
    project.add_loader("target-duckdb", require("target-duckdb"), filepath=str(path))

    def load():
        if path.exists():
            with duckdb.connect(path) as connection:
                connection.execute(re.search(r"`(drop schema .*?)`", MANUAL)[1])
        project.load()

    assert_follows_changes(project, load, lambda sql: query(path, sql), stored_by_target_duckdb)


def test_target_snowflake_on_fakesnow(project, tmp_path):
    python = Path(require("target-snowflake")).resolve().with_name("python")
    executable = tmp_path / "target-snowflake"
    executable.write_text(f'#!/bin/sh\nexec "{python}" "{Path(__file__).with_name("snowflake_on_fakesnow.py")}" "$@"\n')
    executable.chmod(0o755)
    os.environ["FAKESNOW_FOLDER"] = str(tmp_path)
    project.add_loader("target-snowflake", executable, account="fake", user="flow", password="x", database="WAREHOUSE")
    # fakesnow is slow to describe a table that exists. These have every type of column.
    project.selected = ["jira_issues", "flow_cohort", "flow_targets", "flow_forecast", "flow_velocity"]
    assert_follows_changes(project, project.load, lambda sql: query(tmp_path / "WAREHOUSE.db", sql))


def stored_by_target_duckdb(value, column):
    """The two differences that the manual names."""
    if value and column.type == "DATE":
        return value.isoformat()
    return None if value == "" else value


def assert_follows_changes(project, load, fetch, stored=lambda value, _: value):
    site = project.site
    stories = [issue for issue in site.issues.values() if issue.project == "PAY" and issue.type == "Story"]
    deleted, odd = [issue for issue in stories if issue.resolved][-2:]
    finished = next(issue for issue in stories if not issue.resolved)
    site.edit(odd.id, summary=engines.ODD + "\r\n\t;", labels=["é", 'a"b\\', "None"], team=engines.ODD)
    site.edit(odd.id, cost=-1250.123456789, go_live="2026-12-31", points=0.1)

    def count(relation):
        return fetch(f"select count(*) from {SCHEMA}.{relation}")[0][0]

    load()
    assert_same_as_database(project.selected, fetch, stored)
    assert count(f"jira_issues where id = '{deleted.id}'") == 1
    assert count(f"jira_issues where id = '{finished.id}' and closed_at is null") == 1
    assert count("flow_targets") > 0

    site.delete(deleted.id)
    site.edit(finished.id, status=dataset.DONE)
    project.settings["extra_fields"] = engines.EXTRA_FIELDS
    project.definitions["targets"] = []
    load()
    assert_same_as_database(project.selected, fetch, stored)
    assert count(f"jira_issues where id = '{deleted.id}'") == 0
    assert count(f"jira_issues where id = '{finished.id}' and closed_at is not null") == 1
    assert count("jira_issues where cost < -1250.1234") == 1
    assert count("flow_targets") == 0


def assert_same_as_database(selected, fetch, stored):
    differences = []
    with duckdb.connect(DATABASE, read_only=True) as database:
        offered = [table for table in tables(database) if table.is_default]
        for table in [table for table in offered if selected == ["*"] or table.name in selected]:
            names = ", ".join(f'"{column.name}"' for column in table.columns)
            rows = database.sql(table.query).to_arrow_table().to_pylist()
            wanted = comparable(table, (map(stored, row.values(), table.columns) for row in rows))
            found = comparable(table, fetch(f"select {names} from {SCHEMA}.{table.name}"))
            if found != wanted:
                differences.append(f"{table.name}: {sorted(found - wanted)[:1]} for {sorted(wanted - found)[:1]}")
    assert not differences, "\n".join(differences)


def comparable(table, rows):
    return Counter(tuple(repr(plain(*each)) for each in zip(row, table.columns, strict=True)) for row in rows)


def plain(value, column):
    """Nothing is rounded. A time without a zone must be UTC, and a list may be JSON."""
    if isinstance(value, datetime) and value.tzinfo:
        return value.astimezone(timezone.utc).replace(tzinfo=None)
    if isinstance(value, str) and column.type.endswith("[]"):
        return json.loads(value)
    if isinstance(value, Decimal) and column.type == "DOUBLE":
        return float(value)
    return Decimal(value).normalize() if type(value) in {int, Decimal} else value

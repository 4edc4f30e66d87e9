"""Joins a project that has other plugins, and runs both through real Meltano."""

import os
from pathlib import Path

from harness import query, run

from tap_jira_flow.simulator import server

THEIRS = """# The data team's project.
default_environment: dev
project_id: theirs
include_paths:
    - ./extract/*.yml  # One file for each source.
environments:
    - name: dev
plugins:
    loaders:
        - name: target-parquet
          namespace: target_parquet
          executable: target-jira-flow-parquet
          config: {destination_path: output/data}
jobs:
    - name: flow  # Nothing to do with Jira.
      tasks: ["greeter:hello"]
"""
INCLUDED = "plugins: {utilities: [{name: greeter, namespace: greeter, executable: touch, commands: {hello: hello}}]}"
DOTENV = "# Ours\nWAREHOUSE_PASSWORD=secret\n"


def test_init_joins_a_project_and_leaves_what_it_had(serve):
    pipeline = serve(80)
    Path("extract").mkdir()
    for name, text in {"meltano.yml": THEIRS, "extract/greeter.yml": INCLUDED, ".env": DOTENV}.items():
        Path(name).write_text(text)
    site = {"JIRA_BASE_URL": pipeline.jira.url, "JIRA_EMAIL": server.EMAIL, "JIRA_API_TOKEN": server.TOKEN}
    assert "named flow-jira" in run("jira-flow", "init", env=os.environ | site).stdout
    assert "Account: Riley Park" in run("jira-flow", "check").stdout

    run("meltano", "run", "flow", "flow-jira")
    assert Path("hello").exists()
    assert query("output/flow.duckdb", "select count(*) from jira_issues") == [(80,)]
    pipeline.site.edit(20_001, summary="Edited")
    run("jira-flow", "sync")
    assert query("output/flow.duckdb", "select id from jira_issues where summary = 'Edited'") == [("20001",)]

    assert not Path("output/data").exists()
    added = "    - jira-flow.yml\n    - plugins/jira-flow/*.yml\n"
    assert Path("meltano.yml").read_text().replace(added, "") == THEIRS
    assert Path("extract/greeter.yml").read_text() == INCLUDED
    assert Path(".env").read_text().startswith(DOTENV)

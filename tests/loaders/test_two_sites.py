"""The manual's recipe for two sites, through real Meltano into PostgreSQL."""

import os
import re
from collections import defaultdict
from pathlib import Path

import yaml
from harness import ROOT, assert_refused, query, require, run
from postgres_server import postgres_server

from tap_jira_flow.simulator import server

RECIPE = re.search(r"## Two sites.*?```yaml\n(.*?)```", (ROOT / "docs/install.md").read_text(), re.DOTALL)[1]
STATE_ID = "tap-jira-flow-to-target-parquet"
SCOPES = {"cloud": {"WEB", "APP"}, "dc": {"PAY", "WEB"}}
STARTED = {"cloud": {"In Progress", "In Development"}, "dc": {"In Progress", "In Development", "Code Review"}}


def write_project(port):
    run("jira-flow", "init")
    content = yaml.safe_load(Path("meltano.yml").read_text()) | yaml.safe_load(RECIPE)
    del content["default_environment"]
    config = {"host": "127.0.0.1", "port": port, "user": "flow", "password": "x", "database": "postgres"}
    config |= {"default_target_schema": "jira_tables", "hard_delete": True}
    loader = {"name": "target-postgres", "namespace": "postgres", "executable": str(require("target-postgres"))}
    content["plugins"]["loaders"].append(loader | {"config": config})
    Path("meltano.yml").write_text(yaml.safe_dump(content))


def test_nothing_of_one_site_reaches_the_other(serve, monkeypatch):
    sites = {"cloud": serve(40), "dc": serve(60, is_cloud=False)}
    for name, pipeline in sites.items():  # The two have the same ids and keys.
        for issue in list(pipeline.site.issues.values()):
            pipeline.site.edit(issue.id, summary=f"Only in {name}")
    monkeypatch.setattr(server, "_SIGNATURES", server._SIGNATURES | {"Bearer token-of-dc"})
    signatures = defaultdict(set)
    respond = server.DemoJira.respond

    def note_signature(jira, request, signature):
        signatures[jira].add(signature)
        return respond(jira, request, signature)

    monkeypatch.setattr(server.DemoJira, "respond", note_signature)
    dotenv = (
        f"CLOUD_URL={sites['cloud'].jira.url}\nCLOUD_EMAIL={server.EMAIL}\nCLOUD_TOKEN={server.TOKEN}\n"
        f"DC_URL={sites['dc'].jira.url}\nDC_TOKEN=token-of-dc\n"
    )
    with postgres_server() as database:
        write_project(database.port)
        Path(".env").write_text(dotenv)
        assert_refused(run("jira-flow", "sync", check=False), "which projects")
        for name in sites:
            os.environ["MELTANO_ENVIRONMENT"] = name
            assert "started:" in run("jira-flow", "init").stdout
            run("meltano", "run", "flow", "tap-jira-flow-tables", "target-postgres")
        for name, pipeline in sites.items():
            keys = sorted(issue.key for issue in pipeline.site.issues.values() if issue.project in SCOPES[name])
            loaded = database.rows(f"select key, summary from jira_{name}.jira_issues")
            assert sorted(loaded) == [(key, f"Only in {name}") for key in keys]

    assert signatures[sites["dc"].jira] - {None} == {"Bearer token-of-dc"}
    assert "Bearer token-of-dc" not in signatures[sites["cloud"].jira]
    assert set(run("meltano", "state", "list").stdout.split()) >= {f"{name}:{STATE_ID}" for name in sites}
    assert Path(".env").read_text() == dotenv
    assert {path.name for path in Path("output").iterdir()} == set(sites)
    for name in sites:
        assert {"raw", "data", "flow.duckdb", "report.html"} <= {path.name for path in Path("output", name).iterdir()}
        started = query(f"output/{name}/flow.duckdb", "select value from param_statuses where setting = 'started'")
        assert {status for (status,) in started} == STARTED[name]

"""Installs the package as users do, outside the checkout. It downloads packages: pytest tests/packaging

PYTHONS names the interpreters to try, separated by spaces. The git URL holds what is committed.
"""

import os
import re
import sys

import pyarrow.parquet as pq
import pytest
from harness import ROOT, assert_refused, run

from tap_jira_flow.simulator import server

GIT_URL = f"git+{ROOT.as_uri()}"


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "uv", "build", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl")).as_uri()


def install(python, requirement):
    """Leaves nothing but the new environment and the system on PATH."""
    run("uv", "venv", "--python", python, "env")
    run("uv", "pip", "install", "--python", "env/bin/python", requirement)
    os.environ["PATH"] = os.pathsep.join([os.path.realpath("env/bin"), os.defpath])


@pytest.mark.parametrize("python", os.environ.get("PYTHONS", sys.executable).split())
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_demo_runs_to_the_report(python, source, wheel, tmp_path):
    install(python, f"tap-jira-flow[meltano] @ {wheel if source == 'wheel' else GIT_URL}")
    assert "Cycle time" in run("jira-flow", "demo").stdout
    assert 'id="facts"' in (tmp_path / "output/demo/report.html").read_text("utf-8")
    run("jira-flow", "init", "project")
    run("jira-flow", "plugins", "--kafka", cwd="project")
    for name in "meltano.yml", "plugins/jira-flow/base.yml", "plugins/jira-flow/kafka.yml":
        assert (tmp_path / "project" / name).read_text() == (ROOT / name).read_text()


def test_the_base_install_has_the_main_job_and_names_missing_extras(wheel, serve):
    pipeline = serve(200)
    install(sys.executable, f"tap-jira-flow @ {wheel}")
    run("jira-flow", "init", env=os.environ | {"JIRA_BASE_URL": pipeline.jira.url, "JIRA_API_TOKEN": server.TOKEN})
    assert "Cycle time" in run("jira-flow", "sync").stdout
    assert "Timeline" in run("jira-flow", "explain", "WEB-1").stdout
    run("jira-flow", "export", "--output", "stages.xlsx")
    run("jira-flow", "dbt", "dbt_project")
    assert "WEB" in run("jira-flow", "digest").stdout
    assert '"flow_cohort"' in run("tap-jira-flow-tables").stdout
    assert_refused(run("jira-flow", "mcp", check=False), '"mcp" extra')
    notified = os.environ | {"JIRA_FLOW_NOTIFY": pipeline.jira.url.replace("http", "json")}
    assert_refused(run("jira-flow", "digest", "--send", check=False, env=notified), '"notify" extra')
    assert_refused(run("jira-flow", "demo", check=False), '"meltano" extra')
    assert_refused(run("jira-flow", "collect", check=False), '"kafka" extra')
    assert_refused(run("target-jira-flow-kafka", check=False), '"kafka" extra')
    assert_refused(run("jira-flow", "transform", "--data", "s3://b", "--started", "x", check=False), '"s3" extra')


def test_the_hub_definitions_work_in_an_empty_meltano_project(serve, tmp_path):
    jira = serve(200).jira
    install(sys.executable, "meltano>=4.4,<5")
    run("meltano", "init", "--no-usage-stats", "project")
    os.chdir("project")
    kinds = {"tap-jira-flow": "extractor", "target-parquet": "loader", "target-kafka": "loader", "jira-flow": "utility"}
    kinds["tap-jira-flow-tables"] = "extractor"
    assert kinds.keys() == {path.stem for path in ROOT.glob("hub/*.yml")}
    for name, kind in kinds.items():
        definition = (ROOT / f"hub/{name}.yml").read_text().replace("git+file:///path/to/tap-jira-flow", GIT_URL)
        (tmp_path / f"{name}.yml").write_text(definition)
        run("meltano", "add", "--plugin-type", kind, name, "--from-ref", tmp_path / f"{name}.yml")
    settings = {"base_url": jira.url, "api_token": server.TOKEN, "project_keys": '["pay", "WEB"]'}
    for setting, value in settings.items():
        run("meltano", "config", "set", "tap-jira-flow", setting, value)
    run("meltano", "config", "set", "jira-flow", "started", '["In Progress", "In Development"]')
    assert server.TOKEN not in (tmp_path / "project/meltano.yml").read_text()
    run("meltano", "config", "test", "tap-jira-flow")
    log = run("meltano", "run", "tap-jira-flow", "target-parquet", "jira-flow:transform", "jira-flow:report").stderr
    assert "Cycle time" in log
    assert '"flow_cohort"' in run("meltano", "invoke", "tap-jira-flow-tables").stdout
    for pattern in ["*", "*"], ["raw_events", "*", "--exclude"], ["issues", "assignee", "--exclude"]:
        run("meltano", "select", "tap-jira-flow", *pattern)
    listed = run("meltano", "select", "tap-jira-flow", "--list", "--all").stdout
    assert re.search(r"\[selected *\] status_segments.entered_at", listed)
    assert re.search(r"\[excluded *\] raw_events.message", listed)
    run("meltano", "run", "--full-refresh", "tap-jira-flow", "target-parquet")
    files = sorted((tmp_path / "project/output/data/issues").rglob("*.parquet"))
    assert ["assignee" in pq.read_schema(path).names for path in files] == [True, False]
    assert "PAY" in run("meltano", "invoke", "jira-flow:check").stdout

"""The shipped project, through real Meltano, as the docs tell a user to run it."""

import json
import os
import re

import pytest
from harness import ROOT, assert_refused, iso, query, run

from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.site import DAY

STATE_ID = "prod:tap-jira-flow-to-target-parquet"


@pytest.fixture
def project(serve, tmp_path):
    pipeline = serve(200)
    run("jira-flow", "init", ".")
    (tmp_path / ".env").write_text(
        f"JIRA_BASE_URL={pipeline.jira.url}\nJIRA_EMAIL={server.EMAIL}\nJIRA_API_TOKEN={server.TOKEN}\n"
    )
    text = (tmp_path / "meltano.yml").read_text().replace("project_keys: []", "project_keys: [pay, web, app, ops]")
    (tmp_path / "meltano.yml").write_text(text)
    pipeline.data = str(tmp_path / "output/data")
    return pipeline


def issues_read(*command):
    return int(re.search(r"Read (\d+) new or changed", run("meltano", *command).stderr)[1])


@pytest.mark.slow
def test_check_then_the_job_then_a_backfill_by_state(project, tmp_path):
    started = run("jira-flow", "check").stdout.splitlines()[-1].strip()
    text = (tmp_path / "meltano.yml").read_text().replace("started: [In Progress]", started)
    (tmp_path / "meltano.yml").write_text(
        text.replace('# holidays: ["2026-12-24", "2026-12-31"]', "holidays: [2026-12-24]")
    )
    assert issues_read("run", "flow") == 200
    assert query(tmp_path / "output/flow.duckdb", "select day::text from param_holidays") == [("2026-12-24",)]
    assert (tmp_path / "output/report.html").exists()
    project.site.edit(20_001, status=dataset.DONE)
    os.chdir("output")  # Paths stay those of the project.
    os.environ["TAP_JIRA_FLOW_LOOKBACK_HOURS"] = "4.5"  # Meltano would crash on it as a decimal.
    assert issues_read("run", "flow") == 1
    assert not (tmp_path / "output/output").exists()

    since = project.site.now() // DAY * DAY - 60 * DAY
    (command,) = re.findall(r"meltano state set --force (\S+) \\\n +'(.*)'", (ROOT / "docs/backfill.md").read_text())
    assert command[0] == STATE_ID
    run("meltano", "state", "set", "--force", STATE_ID, command[1].replace("2026-06-01T00:00:00Z", iso(since)))
    assert issues_read("run", "tap-jira-flow", "target-parquet") == sum(
        i.updated >= since for i in project.site.issues.values()
    )
    project.assert_exact()
    for path in tmp_path.rglob("*"):
        assert path.name == ".env" or not path.is_file() or server.TOKEN.encode() not in path.read_bytes(), path


@pytest.mark.slow
def test_the_backfill_and_events_jobs_keep_states_of_their_own(project, kafka):
    os.environ |= {"KAFKA_BOOTSTRAP_SERVERS": kafka.servers, "JIRA_FLOW_STARTED": json.dumps(dataset.STARTED)}
    os.environ["TAP_JIRA_FLOW_PROJECT_KEYS"] = "pay, web"
    in_scope = [issue.id for issue in project.site.issues.values() if issue.project in {"PAY", "WEB"}]
    project.site.edit(in_scope[0], summary="a")
    run("jira-flow", "plugins", "--kafka")
    assert issues_read("run", "backfill") == len(in_scope)
    first, second = (issues_read("run", "events") for _ in range(2))
    assert (len(kafka.messages()), kafka.summaries().count("a"), second) == (first, 1, 0)
    assert first < len(in_scope) / 4
    assert STATE_ID not in run("meltano", "state", "list").stdout


@pytest.mark.slow
def test_a_missing_credential_never_gives_demo_data(project, tmp_path):
    (tmp_path / ".env").unlink()
    result = run("meltano", "run", "flow", check=False)
    assert result.returncode != 0
    errors = [line for line in result.stderr.splitlines() if re.search(r"\[error *\] tap-jira-flow", line)]
    assert "JIRA_BASE_URL" in errors[-1]
    assert not (tmp_path / "output").exists()


@pytest.mark.slow
def test_the_demo_runs_to_the_report_and_ignores_the_users_settings(tmp_path):
    os.environ |= {"JIRA_BASE_URL": "http://127.0.0.1:1", "TAP_JIRA_FLOW_JQL": "nope", "JIRA_FLOW_STARTED": '["Nope"]'}
    assert re.search(r"Lead time( +[\d,.]+){6}\nCycle time +[\d,]+ of( +[\d,.]+){6}\n", run("jira-flow", "demo").stdout)
    assert (tmp_path / "output/demo/report.html").exists()
    examples = re.findall(r"```sql\n(.*?)```", (ROOT / "docs/data.md").read_text(), re.DOTALL)
    assert len(examples) >= 3
    assert all(query(tmp_path / "output/demo/flow.duckdb", example) for example in examples)
    (tmp_path / "data").mkdir()
    assert_refused(run("jira-flow", "demo", "--dir", ".", check=False), "other files")


def test_check_shows_the_set_up(pipeline):
    shown = run("jira-flow", "check", "--config", pipeline.save("tap", pipeline.settings)).stdout
    web = sum(issue.project == "WEB" for issue in pipeline.site.issues.values())
    for line in "Account: Riley Park", rf"WEB +{web} issues", r"story_points .*Story Points \(custom", "Done +Done":
        assert re.search(line, shown)
    assert ("Cloud" in shown) == pipeline.jira.api.is_cloud
    assert_refused(run("jira-flow", "check", "--config", "tap.json", "--project", "nope", check=False), "NOPE")

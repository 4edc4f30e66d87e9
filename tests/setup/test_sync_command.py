"""`jira-flow sync`: the whole job without Meltano."""

import io
import json
import logging
import os
import subprocess
import threading
from concurrent.futures import Future
from pathlib import Path

import pytest
from harness import ROOT, assert_refused, catalog_of, on_calls, query, run

from tap_jira_flow.commands.demo import run as demo
from tap_jira_flow.commands.sync import job, log, pipe, state, tap_process
from tap_jira_flow.commands.sync.progress import ProgressLine
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.api import refusal
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.sync import meter

STATE_NAME = "_state/sync.json"
STATE = Path("output/data", STATE_NAME)


@pytest.fixture
def project(serve, tmp_path):
    pipeline = serve(60)
    Path(".env").write_text(f"JIRA_BASE_URL={pipeline.jira.url}\nJIRA_API_TOKEN={server.TOKEN}\n")
    os.environ["TAP_JIRA_FLOW_PROJECT_KEYS"] = ", ".join(pipeline.site.projects)
    os.environ["JIRA_FLOW_STARTED"] = json.dumps(dataset.STARTED)
    pipeline.data = str(tmp_path / "output/data")
    return pipeline


def sync(*flags, **options):
    return run("jira-flow", "sync", *flags, **options)


@pytest.mark.slow
def test_failures_lose_nothing_and_lost_files_are_read_again(project):
    assert "Read 60 new" in sync().stderr
    saved = STATE.read_bytes()
    project.site.edit(20_001, summary="Changed")

    project.jira.interfere = on_calls({"issue/bulkfetch"}, range(99), lambda *_: refusal(401, "Expired."))
    assert_refused(sync(check=False), "credentials")
    project.jira.interfere = None
    assert STATE.read_bytes() == saved

    Path("output/data/issues").rename("output/lost")
    Path("output/data/issues").touch()
    assert_refused(sync(check=False), "Cannot write", "destination_path")
    assert STATE.read_bytes() == saved

    Path("output/data/issues").unlink()
    log = sync().stderr
    assert "lacks rows" in log
    assert "Read 60 new" in log
    project.assert_exact()


@pytest.mark.slow
def test_a_day_of_loads_is_compacted_and_the_state_lives_on(project):
    for _ in range(24):
        project.sync()
    state.save(Folder(project.data, "--data"), STATE_NAME, json.dumps(project.state).encode() + b"\n")
    Path("output/data/runs/empty.parquet").touch()
    printed = sync().stderr
    assert "Read 0 new" in printed
    assert "Warning: Files that are empty or cut off were left out: runs/empty.parquet" in printed
    assert "Merged" in printed
    assert len(list(Path("output/data/runs").rglob("*.parquet"))) < 5
    assert state.load(Folder(project.data, "--data"), STATE_NAME)["bookmarks"]


def test_a_backfill_leaves_the_state_of_the_sync_alone(project):
    project.sync()
    state.save(Folder(project.data, "--data"), STATE_NAME, json.dumps(project.state).encode() + b"\n")
    saved = STATE.read_bytes()
    period = {"TAP_JIRA_FLOW_START_DATE": "800 days ago", "TAP_JIRA_FLOW_END_DATE": "300 days ago"}
    sync(env=os.environ | period)
    assert STATE.read_bytes() == saved
    assert STATE.with_name("backfill.json").exists()


@pytest.mark.slow
def test_a_second_sync_waits_for_the_first(project):
    is_reading = threading.Event()
    may_go_on = threading.Event()

    def hold(request, answer):
        is_reading.set()
        may_go_on.wait(120)
        return answer

    def start():
        return subprocess.Popen(["jira-flow", "sync"], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)

    project.jira.interfere = on_calls({"issue/bulkfetch"}, {0}, hold)
    with start() as first:
        assert is_reading.wait(120)
        with start() as second:
            waiting = second.stderr.readline()
            may_go_on.set()
            assert "Another sync" in waiting
            assert "Read 60 new" in first.stderr.read()
            assert "Read 0 new" in second.stderr.read()
    assert (first.returncode, second.returncode) == (0, 0)


@pytest.mark.slow
def test_the_project_file_of_0_1_0_works_from_a_folder_below(project):
    text = (ROOT / "tests/setup/meltano-0.1.0.yml").read_text()
    Path("meltano.yml").write_text(text.replace("select: [issues.*,", 'select: ["!issues.assignee", issues.*,'))
    Path("below").mkdir()
    assert "Sprints, flags, links and versions are not extracted" in sync("--output", "here.html", cwd="below").stderr
    assert [path.name for path in Path("below").iterdir()] == ["here.html"]
    assert query("output/flow.duckdb", "select count(*), count(assignee) from jira_issues") == [(60, 0)]


def test_select_patterns_give_the_catalog_that_meltano_gives():
    from meltano.core.plugin.singer.catalog import MetadataExecutor, select_metadata_rules

    def selection(catalog):
        entries = [(each["stream"], entry) for each in catalog["streams"] for entry in each["metadata"]]
        return {(name, *entry["breadcrumb"]) for name, entry in entries if entry["metadata"]["selected"]}

    for patterns in ["!issues.assignee*", "*.*", "!raw_events.*"], ["issues.key", "status_*", "runs.*", "!sprints"]:
        theirs = catalog_of()
        MetadataExecutor(select_metadata_rules(patterns)).visit(theirs)
        assert selection(tap_process.selected(catalog_of(), patterns)) == selection(theirs)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("destination_path: output/data", "destination_path: elsewhere", "Make the two the same"),
        ("    select: [", "    select_filter: [issues]\n    select: [", "select_filter"),
        ("      # jql:", "    jql:", "indent jql"),
        ("      # working_days: [Sun-Thu]", "      timezone: Asia/Tokyo", "timezone is there twice"),
    ],
)
def test_what_would_differ_from_meltanos_job_is_refused(old, new, cause):
    text = (ROOT / "meltano.yml").read_text().replace("      # jql: issuetype != Epic", "      # jql: a = 1")
    Path("meltano.yml").write_text(text.replace(old, new))
    with pytest.raises(SettingError, match=cause):
        job.make_job(Definitions.load({"started": "Doing"}), None, ["WEB"], is_data_given=False)


def test_half_a_state_is_not_kept_and_a_broken_one_is_named():
    data = Folder("output/data", "--data")
    state.save(data, STATE_NAME, b'{"a": 1}\n')
    state.save(data, STATE_NAME, b'{"a": 2')
    assert state.load(data, STATE_NAME) == {"a": 1}
    STATE.write_text("{")
    with pytest.raises(SettingError, match="--full-refresh"):
        state.load(data, STATE_NAME)


def test_a_terminal_gets_a_bar_the_news_the_warnings_and_no_other_log(monkeypatch, capsys, caplog):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setattr(meter, "INTERVAL_SECONDS", 0)
    caplog.set_level(logging.INFO)
    total = Future()
    total.set_result(100)
    meter.Meter(lambda: total).advance(50)
    logging.getLogger("singer_sdk.metrics").info("METRIC")
    logging.getLogger("tap_jira_flow.sync.run").info("In any words")
    logging.getLogger("tap_jira_flow.jira").warning("Slow\nError: in the user's text")
    logging.getLogger("tap_jira_flow").error("Failed", extra={"cause": "One\ntwo"})
    lines = [*map(log.EntryFormatter().format, caplog.records), "Traceback", "7"]
    assert ProgressLine().follow(io.BytesIO("\n".join(lines).encode())) == "One\ntwo"
    shown = capsys.readouterr().err
    assert f"[{'#' * 12}{'-' * 12}] 50 of about 100" in shown
    for line in "In any words", "Warning: Slow\nError: in the user's text", "Traceback", "7":
        assert f"{line}\n" in shown
    assert "METRIC" not in shown


def test_no_module_in_the_users_folder_is_imported(project, monkeypatch):
    for name in "tap_jira_flow", "json", "linecache", "msgspec", "pyarrow", "requests":
        Path(f"{name}.py").write_text("raise SystemExit('The wrong module')")
    popen = subprocess.Popen

    def as_on_python_3_10(command, env, **options):
        return popen(command, env=env | {"PYTHONSAFEPATH": ""}, **options)

    monkeypatch.setattr(subprocess, "Popen", as_on_python_3_10)
    planned = job.make_job(Definitions.load({"started": "Doing"}), None, [], is_data_given=False)
    pipe.extract_and_load(planned, {}, ProgressLine(), meanwhile=lambda: None)
    project.assert_exact()


def test_the_demo_runs_no_program_from_the_users_folder(monkeypatch):
    monkeypatch.setenv("PATH", os.pathsep.join(["", ".", "bin", "/usr/bin"]))
    assert demo._search_path().split(os.pathsep)[1:] == ["/usr/bin"]

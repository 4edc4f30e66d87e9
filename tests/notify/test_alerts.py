"""A job that fails says so once, and once more when it works again."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from unittest import mock

import pytest
from click.testing import CliRunner
from harness import ROOT, run

from tap_jira_flow.commands import check, sync, watch
from tap_jira_flow.commands._alerts import Alarm, StillRunningError
from tap_jira_flow.errors import FlowError
from tap_jira_flow.events.collector.cursor import FileCursor
from tap_jira_flow.events.collector.health import Health
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.api import refusal


@pytest.fixture
def heard(webhook):
    """Gives the messages since it was last asked."""
    Path(".env").write_text(f"JIRA_FLOW_NOTIFY={webhook.address}\n")

    def take():
        texts = [json.dumps(body) for body in webhook.received]
        webhook.received.clear()
        assert not re.search(f"hook-secret|{server.TOKEN}", "".join(texts))
        return texts

    return take


@pytest.fixture
def jira(serve, heard):
    pipeline = serve(30)
    shutil.copy(ROOT / "meltano.yml", ".")
    shutil.copytree(ROOT / "plugins", "plugins")
    with Path(".env").open("a") as file:
        file.write(f"JIRA_BASE_URL={pipeline.jira.url}\nJIRA_API_TOKEN={server.TOKEN}\n")
        file.write(f"TAP_JIRA_FLOW_PROJECT_KEYS='{json.dumps(list(pipeline.site.projects))}'\n")
        file.write(f"JIRA_FLOW_STARTED='{json.dumps(dataset.STARTED)}'\n")
    return pipeline.jira


def job(error=None, data=None):
    with mock.patch.dict(os.environ), suppress(type(error) if error else ()), Alarm("job", data).watching():
        if error:
            raise error


@pytest.mark.parametrize("command", ["jira-flow sync", "jira-flow watch meltano run flow"])
def test_a_real_job_tells_its_cause_and_keeps_the_secrets(jira, heard, command):
    assert command in (ROOT / "docs/deploy.md").read_text("utf-8")
    jira.interfere = lambda *_: refusal(401, f"The token {server.TOKEN} has expired.")
    failed = run(*command.split(), check=False)
    assert (failed.returncode, "has expired" in failed.stderr) == (1, True)
    (alert,) = heard()
    assert all(part in alert for part in ("has failed", "has expired", jira.url.removeprefix("http://"), "WEB"))
    Alarm(command.removeprefix("jira-flow watch ")).note(None)
    assert "working again" in heard()[0]
    assert "hook-secret" not in failed.stderr + failed.stdout
    for path in Path().rglob("*"):
        assert path.name == ".env" or not path.is_file() or b"hook-secret" not in path.read_bytes(), path


def test_a_broken_meltano_yml_is_told_once_and_its_mending_too(heard):
    Path("meltano.yml").write_text("plugins: [")
    for _ in range(2):
        assert "not valid YAML" in str(CliRunner().invoke(sync.command).exception)
    (alert,) = heard()
    assert "not valid YAML" in alert
    Path("meltano.yml").write_text("plugins: {utilities: [{name: jira-flow, config: {data: elsewhere}}]}")
    for _ in range(2):
        Alarm("jira-flow sync").note(None)
    assert len(heard()) == 1


@pytest.mark.parametrize("error", [KeyboardInterrupt(), StillRunningError()])
def test_ctrl_c_and_an_overlap_are_neither_failure_nor_recovery(heard, error):
    job(error)
    assert not heard()
    job(FlowError("Down."))
    job(error)
    assert len(heard()) == 1


@pytest.mark.parametrize(("error", "told"), [(KeyError(server.TOKEN), "KeyError"), (SystemExit(143), "signal")])
def test_an_unforeseen_end_is_told_without_its_text(heard, error, told):
    job(error)
    assert told in heard()[0]


def test_only_the_address_that_missed_an_alert_gets_it_again(heard, webhook, mailbox, caplog):
    os.environ["JIRA_FLOW_NOTIFY"] = f"{mailbox.address} nonsense://hook-secret {webhook.address}"
    webhook.status = 500
    job(FlowError("Down."))
    assert heard()
    webhook.status = 200
    for _ in range(2):
        job(FlowError("Down."))
    assert (len(heard()), len(mailbox.received)) == (1, 1)
    assert "Address 2 of notify" in caplog.text
    assert "hook-secret" not in caplog.text


def test_a_missing_extra_or_a_wrong_value_is_a_warning(heard, caplog):
    with mock.patch.dict(sys.modules, apprise=None):
        job(OSError("Full."))
    assert '"notify" extra' in caplog.text
    Path(".env").unlink()
    Path("meltano.yml").write_text("plugins: {utilities: [{name: jira-flow, config: {notify: {a: b}}}]}")
    job()
    assert "No alert can be sent" in caplog.text


def test_the_marker_outlives_the_disk_and_is_one_jobs_alone(heard):
    job(FlowError("Down."), "memory://alerts")
    shutil.rmtree("output")
    job(FlowError("Down."), "memory://alerts")
    job(None, "other")
    assert len(heard()) == 1
    job(None, "memory://alerts")
    assert "working again" in heard()[0]


def test_a_job_that_works_again_says_so_once(heard):
    for error in None, FlowError("Down."), FlowError("Still down."), None, None:
        job(error)
    assert ["working again" in text for text in heard()] == [False, True]


def test_without_a_place_for_the_marker_each_failure_is_told(heard):
    Path("output").touch()
    for error in FlowError("Down."), FlowError("Down."), None:
        job(error)
    assert len(heard()) == 2


@pytest.mark.parametrize(
    ("script", "code", "told"),
    [
        (f"echo 'x other-tap Error: {server.TOKEN}' >&2; exit 3 # a=b", 3, ["exit code 3"]),
        ("echo '[info] jira-flow    Error: No extract.' >&2; exit 1 # a=b", 1, ["No extract."]),
        ("kill -9 $$", 137, ["exit code 137"]),
        ("echo \"Another 'flow' pipeline is already running\" >&2; exit 1", 1, []),
    ],
)
def test_watch_keeps_the_exit_code_and_quotes_only_our_own_errors(heard, script, code, told):
    assert CliRunner().invoke(watch.command, ["sh", "-c", script]).exit_code == code
    assert all(part in alert for part, alert in zip(told, heard(), strict=True))


def test_watch_tells_of_a_missing_program_and_of_its_return(heard):
    assert "Cannot run" in str(CliRunner().invoke(watch.command, ["./absent"]).exception)
    assert "Cannot run ./absent" in heard()[0]
    Path("absent").symlink_to(shutil.which("true"))
    assert CliRunner().invoke(watch.command, ["./absent"]).exit_code == 0
    assert "working again" in heard()[0]


@pytest.mark.parametrize(("number", "code", "alerts"), [(signal.SIGTERM, 143, 1), (signal.SIGINT, 5, 0)])
def test_watch_passes_on_a_stop_and_waits_in_silence_after_ctrl_c(heard, number, code, alerts):
    words = ["jira-flow", "watch", "sh", "-c", "echo ready >&2; read line; exit 5"]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stderr.readline() == b"ready\n"
        process.send_signal(number)
        if number == signal.SIGINT:
            process.stdin.close()
        assert process.wait(60) == code
    assert len(heard()) == alerts


def test_the_collector_tells_notify_and_its_webhook(heard, webhook):
    os.environ |= {"ALERT_WEBHOOK_URL": webhook.url, "JIRA_BASE_URL": "jira.example", "KAFKA_BOOTSTRAP_SERVERS": "k:1"}
    health = Health(load_config(None), FileCursor("cursor.json"))
    for _ in range(5):
        health.note_failure("Down.")
    assert webhook.received[1].keys() == {"text"}
    assert ["Down." in alert and "jira.example" in alert for alert in heard()] == [True, True]
    for _ in range(2):
        health.note_success()
    assert ["working again" in alert for alert in heard()] == [True, True]


def test_check_refuses_an_address_by_its_place(webhook):
    os.environ["JIRA_FLOW_NOTIFY"] = f"{webhook.address}, nonsense://hook-secret"
    refused = str(CliRunner().invoke(check.command).exception)
    assert "Address 2 of notify" in refused
    assert "hook-secret" not in refused

"""What ends the service and what does not, and how it tells of trouble."""

import json
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from unittest import mock

import pytest
import requests
from harness import DATA_ROUTES, assert_refused, run
from kafka.collecting import KEY, ONCE, SERVICE, configure, poll
from kafka.servers import DIES_WITH_PARENT, PATIENCE_SECONDS, eventually, reserved_port

from tap_jira_flow.errors import CredentialsError
from tap_jira_flow.events.collector.loop import Collector, run_collector
from tap_jira_flow.events.collector.redis_cursor import lock_key
from tap_jira_flow.model import events
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.simulator import server
from tap_jira_flow.simulator.api import Answer, refusal
from tap_jira_flow.simulator.site import HOUR

HOOK = "https://alerts.example/hook"
PAGE = "<html>Back soon</html>"
STOPPED_IN_MID_POLL = """
import os, signal, time
from tap_jira_flow import commands
from tap_jira_flow.events.collector import loop
from tap_jira_flow.simulator.site import DAY
loop.GRACE_SECONDS = 0
loop.Collector._publish_changes = lambda *_: os.kill(os.getpid(), signal.SIGTERM) or time.sleep(200)
commands.main()
"""


def with_field(name, text):
    """Gives the issue 20001 a field whose JSON is `text`."""

    def interfere(request, answer):
        if request.route not in {*DATA_ROUTES, "issue/20001"}:
            return answer
        page = json.loads(answer.body)
        for issue in page.get("issues", [page]):
            if issue["id"] == "20001" and name in issue.get("fields", {}):
                issue["fields"][name] = "odd value"
        return replace(answer, body=json.dumps(page).replace('"odd value"', text))

    return interfere


FAULTS = {
    "maintenance redirect": lambda *_: Answer(PAGE, 302, {"Location": "/maintenance"}),
    "maintenance page": lambda *_: Answer(PAGE),
    "closed by a proxy": lambda *_: Answer(PAGE, 403),
    "no such site": lambda *_: Answer(PAGE, 404),
    "search refused": lambda request, answer: refusal(404, "Moving.") if request.route in DATA_ROUTES else answer,
}


@pytest.fixture
def alerts(requests_mock):
    requests_mock.real_http = True
    hook = requests_mock.post(HOOK)
    return lambda: [request.json()["text"] for request in hook.request_history]


@contextmanager
def service():
    log = Path("service.log")
    with log.open("w") as stderr, subprocess.Popen([*DIES_WITH_PARENT, *SERVICE], stderr=stderr) as process:
        try:
            yield log
            process.send_signal(signal.SIGTERM)
            assert process.wait(PATIENCE_SECONDS) == 0
            assert "Traceback" not in log.read_text()
        finally:
            process.kill()


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_of_jira_ends_no_service_not_even_one_just_restarted(start_jira, kafka, is_cloud, fault):
    jira = start_jira(is_cloud=is_cloud)
    poll()
    before = Path("output/cursor.json").read_text()
    jira.site.edit(20_001, summary="a")
    collector = Collector(load_config(None))
    jira.interfere = FAULTS[fault]
    collector.poll_as_service()
    assert collector.health.figures()["failures_in_a_row"] == 1
    assert Path("output/cursor.json").read_text() == before
    jira.interfere = None
    collector.poll_as_service()
    collector.cursor.release()
    assert kafka.summaries() == ["a"]


@pytest.mark.slow
@pytest.mark.parametrize("bad", [("updated", '"soon"'), ("created", '"0001-01-01T00:00:00.000+0100"')])
def test_an_unreadable_issue_is_named_holds_up_no_other_and_is_sent_later(start_jira, kafka, is_cloud, caplog, bad):
    jira = start_jira(is_cloud=is_cloud)
    jira.site.edit(20_001, summary="odd")
    jira.site.edit(20_002, summary="a")
    jira.interfere = with_field(*bad)
    for _ in range(2):
        poll()
        jira.site.clock_offset += 86_400_000
    assert jira.site.issues[20_001].key in caplog.text
    assert kafka.summaries() == ["a"]
    jira.interfere = None
    poll()
    assert kafka.summaries() == ["a", "odd"]


def test_a_single_poll_that_is_cut_short_does_not_exit_with_0(start_jira):
    start_jira()
    result = run(sys.executable, "-c", STOPPED_IN_MID_POLL, *ONCE[1:], check=False)
    assert (result.returncode, "Stopping." in result.stderr) == (1, True)


@pytest.mark.parametrize(("fault", "told"), [(RecursionError, "cannot be made an event"), (KeyError, "KeyError")])
def test_an_issue_that_gives_no_event_fails_the_poll_and_not_the_service(start_jira, kafka, alerts, fault, told):
    start_jira().site.edit(20_001, summary="a")
    configure(alert_webhook_url=HOOK, alert_after_failures=1)
    collector = Collector(load_config(None))
    with mock.patch.object(events, "to_event", side_effect=fault):
        collector.poll_as_service()
    assert told in alerts()[0]
    collector.poll_as_service()
    assert kafka.summaries() == ["a"]


def test_failures_that_go_on_raise_one_alert_and_the_recovery_another(start_jira, alerts):
    jira = start_jira()
    configure(alert_webhook_url=HOOK)
    collector = Collector(load_config(None))
    jira.interfere = FAULTS["search refused"]
    seen = []
    for _ in range(4):
        collector.poll_as_service()
        seen.append((len(alerts()), collector.health.status))
    assert seen == [(0, "ok"), (0, "ok"), (1, "failing"), (1, "failing")]
    jira.interfere = None
    collector.poll_as_service()
    failing, recovered = alerts()
    assert "3 polls in a row" in failing
    assert "Moving" in failing
    assert "working again" in recovered


def test_an_alert_that_did_not_arrive_is_sent_again(start_jira, requests_mock):
    start_jira().interfere = FAULTS["search refused"]
    requests_mock.real_http = True
    hook = requests_mock.post(HOOK, [{"status_code": 500}, {"status_code": 200}])
    configure(alert_webhook_url=HOOK, alert_after_failures=1)
    collector = Collector(load_config(None))
    for _ in range(3):
        collector.poll_as_service()
    assert hook.call_count == 2


def test_a_dead_token_alerts_and_stops_with_the_cursor_unchanged(start_jira, store, alerts):
    jira = start_jira()
    configure(alert_webhook_url=HOOK, poll_interval_seconds=0.1)
    poll()
    before = store.get(KEY)
    jira.interfere = lambda request, answer: server.dead_token(request) if request.route in DATA_ROUTES else answer
    with pytest.raises(CredentialsError):
        run_collector(load_config(None), once=False)
    assert "rejected the credentials" in alerts()[0]
    configure()
    assert_refused(run(*SERVICE, check=False), "api_token")
    assert store.get(KEY) == before


@pytest.mark.slow
def test_wrong_settings_end_the_service(start_jira):
    jira = start_jira()
    configure(base_url=f"{jira.url}/elsewhere")
    assert_refused(run(*SERVICE, check=False), "base_url")
    configure()
    poll()
    configure(project_keys="NOPE")
    assert_refused(run(*SERVICE, check=False), "NOPE")
    with socket.create_server(("127.0.0.1", 0)) as taken:
        configure(health_port=taken.getsockname()[1])
        assert_refused(run(*SERVICE, check=False), "health_port")


def test_the_service_waits_for_redis_reports_its_health_and_ends_cleanly(start_jira, kafka, redis_server):
    jira = start_jira()
    port = reserved_port()
    configure(poll_interval_seconds=0.2, health_port=port, kafka={"producer_config": {"message.max.bytes": 3000}})

    def get(path):
        return requests.get(f"http://127.0.0.1:{port}/{path}", timeout=PATIENCE_SECONDS)

    def health():
        return get("health").json()

    redis_server.kill()
    with service() as log:
        eventually(lambda: get("health").status_code == 503, requests.ConnectionError)
        assert (health()["status"], health()["cursor_lag_seconds"]) == ("failing", None)
        jira.site.edit(20_001, summary="a")
        jira.site.edit(20_002, summary="x" * 5000)
        redis_server.start()
        eventually(lambda: get("health").status_code == 200)
        metrics = get("metrics").text.splitlines()
        assert "jira_collector_events_published_total 1" in metrics
        assert "jira_collector_events_dead_lettered_total 1" in metrics
        assert get("other").status_code == 404

        jira.interfere = FAULTS["search refused"]
        eventually(lambda: get("health").status_code == 503)
        jira.site.clock_offset += 2 * HOUR
        eventually(lambda: 7000 < health()["cursor_lag_seconds"] < 9000)
        jira.interfere = None
        eventually(lambda: health()["cursor_lag_seconds"] < 1000)
    assert "REDIS_URL" in log.read_text()
    assert (kafka.summaries(), redis_server.client.get(lock_key(KEY))) == (["a"], None)


def test_nothing_listens_unless_a_port_is_set(start_jira):
    start_jira()
    settings = load_config(None).collector
    assert (settings.health_port, settings.health_host) == (None, "127.0.0.1")

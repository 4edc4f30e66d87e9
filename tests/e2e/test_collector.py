import json
import os
import signal
import subprocess
import sys
from dataclasses import replace

import pytest
import redis
import yaml
from harness import DATA_ROUTES, assert_refused, free_port, iso, require, run, wait_for

from tap_jira_flow.collector import cursor as cursors
from tap_jira_flow.collector.loop import Collector, run_collector
from tap_jira_flow.errors import CredentialsError, FlowError
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.simulator import server
from tap_jira_flow.simulator.api import refusal
from tap_jira_flow.simulator.site import HOUR, MINUTE

KEY = "polling:cursor:jira"
ONCE = "jira-flow", "collect", "--once"
KILLED_BEFORE_THE_CURSOR_WRITE = """
import os
from tap_jira_flow import cli
from tap_jira_flow.collector import cursor
cursor.LEASE_SECONDS = 1
cursor.Cursor.write = lambda *_: os.kill(os.getpid(), 9)
cli.main()
"""


@pytest.fixture
def store():
    port = free_port()
    command = [require("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process, redis.Redis("127.0.0.1", port) as client:
        try:
            wait_for(client.ping, redis.ConnectionError)
            os.environ["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
            yield client
        finally:
            process.kill()


@pytest.fixture
def start(serve, kafka):
    def start_jira(count=30, **options):
        jira = serve(count, **options).jira
        os.environ |= {
            "JIRA_BASE_URL": jira.url,
            "JIRA_API_TOKEN": server.TOKEN,
            "KAFKA_BOOTSTRAP_SERVERS": kafka.servers,
        }
        return jira

    return start_jira


def configure(tmp_path, kafka=None, **jira):
    (tmp_path / "sources.yaml").write_text(yaml.safe_dump({"jira": jira, "kafka": kafka}))


def poll():
    run_collector(load_config(None), once=True)


def test_each_change_gives_one_event_and_a_quiet_poll_none(start, kafka, store, is_cloud):
    site = start(is_cloud=is_cloud).site
    site.put(replace(site.issues[20_000], updated=site.now() - 11 * MINUTE, summary="before the first interval"))
    site.put(replace(site.issues[20_001], updated=site.now() - 9 * MINUTE, summary="a"))
    poll()
    site.edit(20_001, summary="b")
    site.edit(20_002, summary="c", indexed=False)
    poll()
    poll()
    assert kafka.summaries() == ["a", "b"]
    site.clock_offset += 3 * HOUR
    site.reindex()
    poll()
    poll()
    assert kafka.summaries() == ["a", "b", "c"]
    assert json.loads(store.get(KEY))["replication_key_value"][:13] in {
        iso(site.now())[:13],
        iso(site.now() - MINUTE)[:13],
    }
    assert store.keys() == [KEY.encode()]


def test_a_bulk_edit_is_published_once(start, kafka, tmp_path):
    site = start(1).site
    template, now = site.issues[20_000], site.now()
    site.put(*(replace(template, id=n * n, number=n, updated=now - n * n * n % 500_009) for n in range(200, 12_200)))
    poll()
    poll()
    assert len(kafka.messages()) == 12_000
    assert (tmp_path / "output/cursor.json").stat().st_size > 30_000


def test_sources_yaml_narrows_the_scope_and_a_typed_cursor_rewinds(start, kafka, store, tmp_path):
    site = start().site
    configure(tmp_path, jql="project = WEB ORDER BY updated DESC")
    store.set(KEY, "2020-01-01")
    poll()
    assert {int(key) for key, _ in kafka.messages()} == {i.id for i in site.issues.values() if i.project == "WEB"}
    store.set(KEY, "{damaged")
    with pytest.raises(FlowError, match="damaged"):
        poll()


def test_an_outage_on_the_very_first_poll_loses_nothing(start, kafka, store, tmp_path):
    site = start().site
    configure(tmp_path, kafka={"producer_config": {"delivery.timeout.ms": 1000}})
    site.edit(20_001, summary="a")
    with kafka.outage(), pytest.raises(FlowError, match="Kafka"):
        poll()
    assert store.get(KEY) is None
    site.clock_offset += 20 * HOUR
    configure(tmp_path)
    poll()
    assert kafka.summaries() == ["a"]


def test_an_oversized_event_blocks_nothing_and_is_kept(start, kafka, tmp_path):
    site = start().site
    configure(tmp_path, kafka={"producer_config": {"message.max.bytes": 3000}})
    site.edit(20_001, summary="x" * 5000)
    site.edit(20_002, summary="a")
    poll()
    configure(tmp_path)
    poll()
    assert kafka.summaries() == ["a"]
    run("jira-flow", "resend")
    assert kafka.summaries() == ["a", "x" * 5000]


def test_a_kill_between_the_acknowledgement_and_the_cursor_write_loses_nothing(start, kafka, store):
    site = start().site
    poll()
    before = store.get(KEY)
    site.edit(20_001, summary="a")
    assert run(sys.executable, "-c", KILLED_BEFORE_THE_CURSOR_WRITE, *ONCE[1:], check=False).returncode == -9
    assert (store.get(KEY), kafka.summaries()) == (before, ["a"])
    poll()
    first, second = kafka.messages()
    assert first == second


def test_a_dead_token_alerts_and_stops_with_the_cursor_unchanged(start, store, tmp_path, requests_mock):
    jira = start()
    requests_mock.real_http = True
    hook = requests_mock.post("https://alerts.example/hook")
    configure(tmp_path, alert_webhook_url="https://alerts.example/hook", poll_interval_seconds=0.1)
    poll()
    before = store.get(KEY)
    jira.interfere = lambda request, answer: server.dead_token(request) if request.route in DATA_ROUTES else answer
    with pytest.raises(CredentialsError):
        run_collector(load_config(None), once=False)
    assert "rejected the credentials" in hook.last_request.json()["text"]
    configure(tmp_path)
    assert_refused(run(*ONCE[:2], check=False), "api_token")
    assert store.get(KEY) == before


def test_a_redis_that_is_down_is_an_error_not_a_fresh_start(start, tmp_path):
    jira = start()
    os.environ["REDIS_URL"] = f"redis://:hunter2@127.0.0.1:{free_port()}"
    for command in ONCE, ONCE[:2]:
        assert_refused(result := run(*command, check=False), "REDIS_URL")
        assert "hunter2" not in result.stderr
    assert (jira.requests, list(tmp_path.iterdir())) == ([], [])


@pytest.mark.parametrize("uses_redis", [True, False], ids=["redis", "file"])
def test_two_collectors_on_one_cursor_do_not_both_poll(start, request, monkeypatch, uses_redis):
    jira = start()
    if uses_redis:
        request.getfixturevalue("store")
    monkeypatch.setattr(cursors, "LEASE_SECONDS", 1.5)
    first = Collector(load_config(None))
    first.poll()
    jira.requests.clear()
    with pytest.raises(FlowError, match="Another collector"):
        poll()
    assert jira.requests == []
    first.cursor.release()
    poll()


def test_a_collector_that_lost_its_lock_cannot_move_the_cursor(start, store):
    jira = start()
    jira.interfere = lambda request, answer: store.set(f"{KEY}:lock", "another") and answer
    with pytest.raises(FlowError, match="lock"):
        poll()
    assert store.get(KEY) is None


def test_the_service_outlives_a_failed_poll_and_ends_cleanly_on_sigterm(start, kafka, store, tmp_path):
    jira = start()
    configure(tmp_path, poll_interval_seconds=0.2)
    with subprocess.Popen(ONCE[:2], stderr=subprocess.PIPE, text=True) as service:
        try:
            wait_for(lambda: store.get(KEY))
            jira.interfere = lambda request, answer: (
                refusal(404, "Moving.") if request.route == "search/jql" else answer
            )
            assert any("next interval" in line for line in service.stderr)
            jira.site.edit(20_001, summary="a")
            jira.interfere = None
            assert any("Published 1 " in line for line in service.stderr)
        finally:
            service.send_signal(signal.SIGTERM)
        assert "Traceback" not in service.communicate(timeout=30)[1]
    assert (service.returncode, kafka.summaries(), store.get(f"{KEY}:lock")) == (0, ["a"], None)

"""What a poll publishes, and where it leaves the cursor."""

import json
import sys
from dataclasses import replace

import pytest
from harness import iso, run
from kafka.collecting import KEY, ONCE, configure, poll

from tap_jira_flow.errors import FlowError
from tap_jira_flow.simulator.site import HOUR, MINUTE

KILLED_BEFORE_THE_CURSOR_WRITE = """
import os
from tap_jira_flow import commands
from tap_jira_flow.events.collector import cursor
from tap_jira_flow.events.collector import redis_cursor
redis_cursor.LEASE_SECONDS = 1
cursor.Cursor.write = lambda *_: os.kill(os.getpid(), 9)
commands.main()
"""


def test_each_change_gives_one_event_and_a_quiet_poll_none(start_jira, kafka, store, is_cloud):
    site = start_jira(is_cloud=is_cloud).site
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


@pytest.mark.slow
def test_a_bulk_edit_is_published_once(start_jira, kafka, tmp_path):
    site = start_jira(1).site
    template = site.issues[20_000]
    now = site.now()
    site.put(*(replace(template, id=n * n, number=n, updated=now - n * n * n % 500_009) for n in range(200, 12_200)))
    poll()
    poll()
    assert len(kafka.messages()) == 12_000
    assert (tmp_path / "output/cursor.json").stat().st_size > 30_000


@pytest.mark.slow
def test_sources_yaml_narrows_the_scope_and_a_typed_cursor_rewinds(start_jira, kafka, store):
    site = start_jira().site
    configure(jql="project = WEB ORDER BY updated DESC")
    store.set(KEY, "2020-01-01")
    poll()
    assert {int(key) for key, _ in kafka.messages()} == {i.id for i in site.issues.values() if i.project == "WEB"}
    store.set(KEY, "{damaged")
    with pytest.raises(FlowError, match="damaged"):
        poll()


@pytest.mark.slow
def test_an_outage_on_the_very_first_poll_loses_nothing(start_jira, kafka, store):
    site = start_jira().site
    configure(kafka={"producer_config": {"delivery.timeout.ms": 1000}})
    site.edit(20_001, summary="a")
    with kafka.outage(), pytest.raises(FlowError, match="Kafka"):
        poll()
    assert store.get(KEY) is None
    site.clock_offset += 20 * HOUR
    configure()
    poll()
    assert kafka.summaries() == ["a"]


@pytest.mark.slow
def test_an_oversized_event_blocks_nothing_and_is_kept(start_jira, kafka):
    site = start_jira().site
    configure(kafka={"producer_config": {"message.max.bytes": 3000}})
    site.edit(20_001, summary="x" * 5000)
    site.edit(20_002, summary="a")
    poll()
    configure()
    poll()
    assert kafka.summaries() == ["a"]
    run("jira-flow", "resend")
    assert kafka.summaries() == ["a", "x" * 5000]


@pytest.mark.slow
def test_a_kill_between_the_acknowledgement_and_the_cursor_write_loses_nothing(start_jira, kafka, store):
    site = start_jira().site
    poll()
    before = store.get(KEY)
    site.edit(20_001, summary="a")
    assert run(sys.executable, "-c", KILLED_BEFORE_THE_CURSOR_WRITE, *ONCE[1:], check=False).returncode == -9
    assert (store.get(KEY), kafka.summaries()) == (before, ["a"])
    poll()
    first, second = kafka.messages()
    assert first == second


@pytest.mark.slow
def test_resend_never_publishes_a_version_after_a_newer_one(start_jira, kafka):
    site = start_jira().site
    configure(kafka={"producer_config": {"message.max.bytes": 3000}})
    site.edit(20_001, summary="x" * 5000)
    site.edit(20_002, summary="y" * 5000)
    site.edit(20_003, summary="a")
    poll()
    site.edit(20_001, summary="newer")
    poll()
    configure()
    assert "Sent 1 " in run("jira-flow", "resend").stdout
    assert kafka.summaries() == ["a", "newer", "y" * 5000]

"""What a released version stored must open in every later one. The samples are never regenerated."""

import json
import shutil

import pytest
from harness import ROOT, run

from tap_jira_flow.simulator import dataset, server

STORED_AT = 1_780_000_120_000


@pytest.fixture
def pipeline(serve, tmp_path):
    """The samples, and a site in which one issue has changed since they were stored."""
    shutil.copytree(ROOT / "tests/stored/format-1", tmp_path, dirs_exist_ok=True)
    site = dataset.generate(8, now=STORED_AT - 120_000)
    site.clock_offset = STORED_AT - site.now() + 600_000
    site.edit(20_005, summary="Changed")
    return serve(site=site)


@pytest.mark.parametrize("source", ["parquet", "archive"])
def test_parquet_files_and_the_archive_give_the_figures_they_gave(pipeline, source):
    if source == "archive":
        shutil.rmtree(pipeline.data)
        pipeline.sync(replay=True)
    pipeline.transform()
    assert pipeline.rows("select count(*) from jira_status_segments") == [(58,)]
    totals = "count(*), round(sum(lead_business_days), 4), round(sum(cycle_business_days), 4)"
    assert pipeline.rows(f"select {totals} from flow_cohort") == [(7, 98.9585, 64.7875)]


def test_the_state_carries_on_and_the_next_sync_fills_in_new_columns(pipeline):
    pipeline.state = json.loads((pipeline.home / "state.json").read_text())
    assert len(pipeline.sync().records()) == 8
    assert pipeline.sync().records() == []
    pipeline.transform(min_started_coverage=0)
    assert pipeline.rows("select count(issue_level) from jira_issues") == [(8,)]


def test_a_replay_fills_in_what_it_can_and_both_formats_replay_together(pipeline):
    levels = "select count(*), count(issue_level), count(field_change_count) from jira_issues"
    pipeline.sync(replay=True)
    pipeline.transform(min_started_coverage=0)
    assert pipeline.rows(levels) == [(8, 8, 0)]
    pipeline.state = json.loads((pipeline.home / "state.json").read_text())
    pipeline.sync()
    shutil.rmtree(pipeline.data)
    pipeline.sync(replay=True)
    pipeline.assert_exact()
    pipeline.transform()
    assert pipeline.rows(levels) == [(8, 8, 8)]


def test_the_cursor_carries_on_and_dead_letters_are_sent(pipeline, kafka):
    jira = {"base_url": pipeline.jira.url, "api_token": server.TOKEN, "cursor_path": "cursor.json"}
    sources = pipeline.save(
        "sources", {"jira": jira, "kafka": {"bootstrap_servers": kafka.servers, "dead_letter_path": "dead_letters"}}
    )
    (letter,) = [json.loads(path.read_text()) for path in pipeline.home.glob("dead_letters/*")]
    run("jira-flow", "resend", "--sources", sources)
    assert kafka.messages() == [(letter["key"], letter["event"])]
    run("jira-flow", "collect", "--once", "--sources", sources)
    assert kafka.summaries() == sorted(["Changed", letter["event"]["message"]])

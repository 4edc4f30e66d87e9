"""What a released version stored must open in every later one. The samples are never regenerated.

format-1            One sync by 0.1.0, a cursor and a dead letter.
format-1-erased     That, as 0.2.0 erased it.
format-1-compacted  That, as 0.2.0 synced once more and then compacted it.
format-2            By 0.2.0: two syncs, a backfill, a full refresh, a reconciliation after a deletion; and a cursor.
format-2-compacted  That, as 0.2.0 compacted it.
format-2-erased     That, as 0.2.0 erased it.
"""

import json
import shutil
import tarfile

import pytest
from harness import ROOT, iso, quick_first, run
from stored import sample_site
from stores import Staged

from tap_jira_flow.commands.compact import run as compact
from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.store.folder import Folder

STORED = ROOT / "tests/stored"
FORMAT_1_STORED_AT = 1_780_000_120_000
EXTRA_STREAMS = ["worklogs", "comments", "users", "components"]
COHORT = "select count(*), round(sum(lead_business_days), 4), round(sum(cycle_business_days), 4) from flow_cohort"
# A replay fills these in for the issues that a backfill read before there were such columns.
NEWER = "issue_type_id", "priority_id", "resolution_id", "team_id", "component_ids"
NEWER += ("story_points_field_id", "has_cut_list", "due_date")
PARTS = "status_segments", "field_changes", "issue_links", "comments", "worklogs"
ROWS = ", ".join(f"(select count(*) from jira_{name})" for name in ("issues", *PARTS, "users"))
WINDOW = "select epoch_ms(window_start), epoch_ms(window_end) from flow_sync"
VELOCITY = "select count(*), sum(committed_points), sum(completed_points) from flow_velocity where committed_points > 0"
# As release 0.2.0 gave them.
FORMAT_1_FIGURES = {
    COHORT: [(7, 98.9585, 64.7875)],
    WINDOW: [(1_748_464_120_010, 1_780_000_120_010)],
    f"select {ROWS}": [(8, 58, 0, 0, 0, 0, 0)],
}
SYNCED_FORMAT_1_FIGURES = {
    COHORT: [(8, 120.7498, 72.8243)],
    WINDOW: [(1_748_464_120_010, 1_780_000_420_000)],
    VELOCITY: [(2, 6, 6)],
    f"select {ROWS}": [(8, 57, 0, 0, 0, 0, 0)],
}
FORMAT_2_FIGURES = {
    COHORT: [(12, 122.657, 64.6573)],
    WINDOW: [(1_745_440_000_000, 1_780_010_800_001)],
    VELOCITY: [(6, 39, 34)],
    f"select {ROWS}": [(16, 79, 3, 2, 1, 1, 6)],
    "select epic_key, remaining, finished from flow_epics": [("PAY-5", 1, 1)],
    "select version, remaining, finished from flow_versions": [("1.0", 1, 1)],
}
FIGURES = {
    "format-1": FORMAT_1_FIGURES,
    "format-1-erased": FORMAT_1_FIGURES,
    "format-1-compacted": SYNCED_FORMAT_1_FIGURES,
    "format-2": FORMAT_2_FIGURES,
    "format-2-compacted": FORMAT_2_FIGURES,
    "format-2-erased": FORMAT_2_FIGURES,
}


@pytest.fixture
def sample():
    return "format-1"


@pytest.fixture
def pipeline(serve, tmp_path, sample):
    """A sample, and a site in which one issue has changed since it was stored."""
    unpack(sample, tmp_path)
    if sample.startswith("format-1"):
        site = dataset.generate(8, now=FORMAT_1_STORED_AT - 120_000)
        site.clock_offset = FORMAT_1_STORED_AT - site.now()
        settings = {}
    else:
        site = sample_site.last_site()
        settings = {"start_date": iso(sample_site.START_AT), "extra_streams": EXTRA_STREAMS}
    site.clock_offset += 600_000
    site.edit(20_005, summary="Changed")
    pipeline = serve(site=site)
    pipeline.settings |= settings
    return pipeline


def unpack(sample, home):
    if (STORED / sample).is_dir():
        shutil.copytree(STORED / sample, home, dirs_exist_ok=True)
        return
    with tarfile.open(STORED / f"{sample}.tar.gz") as archive:
        for member in archive:
            path = home / member.name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(archive.extractfile(member).read())


def assert_same_figures(pipeline, sample):
    pipeline.transform(min_started_coverage=0)
    assert {sql: pipeline.rows(sql) for sql in FIGURES[sample]} == FIGURES[sample]


def replay_alone(pipeline):
    shutil.rmtree(pipeline.data)
    pipeline.sync(replay=True)


def tables(pipeline):
    staged = Staged(pipeline.data)
    return staged.coverage(), {stream: sorted(staged.table(stream, NEWER), key=str) for stream in staged.streams()}


@pytest.mark.slow
@pytest.mark.parametrize("sample", FIGURES)
def test_files_give_the_figures_they_gave_through_compaction_erasure_and_replay(pipeline, sample):
    assert_same_figures(pipeline, sample)
    stored = tables(pipeline)
    data = Folder(pipeline.data, "--data")
    compact.compact(data)
    assert tables(pipeline) == stored
    compact.erase(data, Folder(pipeline.settings["raw_path"], "raw_path"))
    assert tables(pipeline) == stored
    replay_alone(pipeline)
    assert_same_figures(pipeline, sample)


@pytest.mark.parametrize("sample", quick_first(reversed(FIGURES)))
def test_the_state_carries_on_and_the_old_archive_replays_with_the_new(pipeline, sample):
    ((window_start, _),) = FIGURES[sample][WINDOW]
    pipeline.state = json.loads((pipeline.home / "state.json").read_text())
    assert "Changed" in [row["summary"] for row in pipeline.sync().records()]
    assert pipeline.sync().records() == []
    pipeline.assert_exact()
    synced = tables(pipeline)
    assert synced[0][0] == window_start
    assert Staged(pipeline.data).column("select id from jira_issues where issue_level is null") == []
    replay_alone(pipeline)
    assert tables(pipeline) == synced


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.parametrize("sample", ["format-2"])
def test_a_cursor_of_format_2_carries_on(pipeline, kafka):
    jira = {"base_url": pipeline.jira.url, "api_token": server.TOKEN, "cursor_path": "cursor.json"}
    jira["project_keys"] = list(pipeline.site.projects)
    sources = pipeline.save("sources", {"jira": jira, "kafka": {"bootstrap_servers": kafka.servers}})
    run("jira-flow", "collect", "--once", "--sources", sources)
    assert kafka.summaries() == ["Changed"]

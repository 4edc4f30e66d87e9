"""The Started checks, the window, and what a transform does with data that is not whole."""

import json
from collections import defaultdict
from datetime import timedelta
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import Status, at, change, issue, rows, through, transform
from extracts import store
from harness import assert_refused, run

from tap_jira_flow.errors import FlowError


def started():
    return [key for (key,) in rows("select issue_key from flow_cohort where started_at is not null order by 1")]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("value", "matched"),
    [(" dOING ", ["A-1", "A-2", "A-3", "A-4"]), ("Coding", ["A-1", "A-2"]), (2, ["A-1", "A-2"]), ("77", ["A-3"])],
)
def test_a_name_stands_for_every_id_that_bears_or_bore_it(value, matched):
    spellings = ["Doing", Status("2", "Coding"), Status("77", "Doing"), Status(None, "doing"), "Review"]
    store(*(through(f"A-{n}", name) for n, name in enumerate(spellings, 1)))
    transform(started=[value], min_started_coverage=0)
    assert started() == matched


def test_users_text_stays_text_in_sql():
    name = "Robert'); drop table jira_issues; --"
    store(through("A-1", Status("8", name)))
    folder = "it's [a] *folder*"
    Path("data").rename(folder)
    transform(started=[name], data=folder)
    assert started() == ["A-1"]


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["started", "waiting"])
def test_a_status_that_matches_nothing_lists_the_sites(setting):
    store(through("A-1", "Doing"))
    with pytest.raises(FlowError, match=f'{setting}: no status is called "Doin".*Blocked, Doing, Done, Review, To Do'):
        transform(**{setting: ["Doing", "Doin"]})


@pytest.mark.slow
@pytest.mark.parametrize(("good", "missed", "passes"), [(4, 1, True), (3, 1, False), (200, 19, True), (200, 20, False)])
def test_coverage_is_checked_overall_and_in_projects_of_twenty(good, missed, passes):
    store(*(through(f"A-{n}", "Doing") for n in range(good)), *(through(f"B-{n}", "Review") for n in range(missed)))
    if passes:
        assert f"Worked on before Started: B in Review ({missed})." in transform().summary
    else:
        with pytest.raises(FlowError, match=rf"too much.*B, .*Review \({missed}\)"):
            transform()


@pytest.mark.slow
def test_coverage_passes_with_no_issue_ever_in_progress():
    store(issue("A-1", "03-02 00:00", "03-03 00:00", "Done", closed="03-03 00:00"))
    assert transform().warnings == []


def test_the_window_holds_its_start_but_not_its_end_in_the_clocks_zone():
    times = ["03-04 14:59:59.999", "03-04 15:00", "03-08 15:00", "03-09 14:59:59.999", "03-09 15:00"]
    store(*(through(f"A-{n}", "Doing", time) for n, time in enumerate(times)))
    transform(timezone="Asia/Tokyo", window_start="2026-03-05", window_end="2026-03-10")
    assert rows("select issue_key, day(closed_week) from flow_cohort order by 1") == [
        ("A-1", 2),
        ("A-2", 9),
        ("A-3", 9),
    ]


@pytest.mark.slow
def test_the_default_window_is_the_unbroken_stretch_up_to_the_last_sync():
    store(through("A-1", "Doing", "03-04 00:00"), covered=("03-02 00:00", "03-05 00:00"), run="1")
    store(through("A-2", "Doing", "03-10 00:00"), covered=("03-09 00:00", "03-12 00:00"), run="2")
    store(through("A-3", "Doing", "03-13 00:00"), covered=("03-11 00:00", "03-18 00:00"), run="3")
    assert transform().warnings == []
    assert started() == ["A-2", "A-3"]
    assert "in full only from 2026-03-09" in transform(window_start="2026-03-02").warnings[0]
    assert started() == ["A-1", "A-2", "A-3"]
    assert rows("select is_partial from flow_weeks order by week_start") == [(True,), (False,), (True,)]


@pytest.mark.slow
@pytest.mark.parametrize("window", [{"window_end": "2026-01-01"}, {"window_start": "2027-01-01"}])
def test_a_window_that_lies_beside_the_extracts_gives_a_warning(window):
    store(through("A-1"))
    (warning,) = transform(**window).warnings
    assert "empty: the extracts cover only the time from 2026-03-02 00:00 to 2026-03-18 00:00" in warning


@pytest.mark.slow
def test_a_jql_with_an_end_date_ends_the_window_but_not_the_present(serve):
    pipeline = serve()
    pipeline.sync(jql='created < "2026-06-01"')
    pipeline.transform(min_started_coverage=0)
    ((window_end, synced_at),) = pipeline.rows("select epoch_ms(window_end), epoch_ms(synced_at) from flow_sync")
    assert window_end < synced_at - 86_400_000
    assert synced_at == pytest.approx(pipeline.site.now(), abs=3_600_000)


@pytest.mark.slow
def test_an_unfinished_first_sync_gives_no_figures():
    store(through("A-1", "Doing"), covered=None)
    assert "No finished sync" in transform().warnings[0]
    assert rows("select resolved from flow_summary") == [(0,)]


@pytest.mark.slow
def test_a_project_added_later_limits_the_window_until_its_sweep_ends(serve):
    pipeline = serve(200)
    pipeline.sync(project_keys=["WEB"])
    pipeline.jira.api.ids_per_page = 20
    text = pipeline.extract().text
    pipeline.load(text[: text.index(b'{"type":"RECORD","stream":"periods"')])
    assert "APP, OPS, PAY" in pipeline.transform().warnings[0]
    pipeline.sync()
    assert pipeline.transform().warnings == []


def test_only_the_latest_whole_extraction_and_its_own_segments_count():
    store(issue("A-1", "03-02 00:00", "03-03 00:00", "Doing", "03-04 00:00", "Review"), run="1")
    store(issue("A-1", "03-02 00:00", "03-05 00:00", "Doing"), run="2")
    store(through("A-1", "Doing", "03-09 00:00"), run="3", lose_segments=1)
    store(through("A-2", "Doing"), run="4", lose_segments=1)
    assert "1 issue" in transform().warnings[0]
    assert rows("select id, status from jira_issues") == [("A-1", "Doing")]
    assert rows("select status, day(entered_at) from jira_status_segments order by 2") == [("To Do", 2), ("Doing", 5)]


@pytest.mark.slow
def test_each_part_of_a_long_history_counts_once_however_often_it_is_stored():
    def long_lived(key):
        times = [at("03-03 00:00") + timedelta(minutes=n) for n in range(130)]
        moves = [part for n, time in enumerate(times) for part in (time, "Review" if n % 2 else "Doing")]
        return issue(key, "03-02 00:00", *moves, changes=[change(time, "assignee", "Ana", "Bo") for time in times])

    for _ in range(2):
        store(long_lived("A-1"), long_lived("A-2"), lose_segments=1)
    assert "1 issue" in transform().warnings[0]
    for table, count in ("jira_status_segments", 131), ("jira_field_changes", 130):
        assert rows(f"select issue_id, count(*) from {table} group by all") == [("A-2", count)]


@pytest.mark.slow
def test_a_renamed_project_is_one_project():
    old = through("OLD-1", "Doing")
    new = through("NEW-2", "Doing")
    new["issues"][0]["project_id"] = "OLD"
    store(old, run="1")
    store(new, run="2")
    transform()
    assert rows("select value, resolved from flow_summary where breakdown = 'project'") == [("NEW", 2)]


def test_two_sites_in_one_folder_are_refused():
    store(through("A-1", "Doing"))
    store(through("A-1", "Doing"), run="2", site="https://other.example")
    with pytest.raises(FlowError, match="own destination_path"):
        transform()


@pytest.mark.slow
def test_a_failed_transform_leaves_the_previous_database_and_says_why(tmp_path):
    command = "jira-flow", "transform", "--data", "data", "--database", "flow.duckdb"
    assert_refused(run(*command, "--started", "Doing", check=False), "holds no extract")
    store(through("A-1", "Doing"))
    assert "Cycle time" in run(*command, "--started", "Doing").stdout
    before = (tmp_path / "flow.duckdb").read_bytes()
    assert_refused(run(*command, check=False), "--started")
    assert_refused(run(*command, "--started", "Nope", check=False), "Nope")
    (tmp_path / "data/issues/torn.parquet").write_bytes(b"PAR1 and no more")
    assert_refused(run(*command, "--started", "Doing", check=False), "torn.parquet")
    assert (tmp_path / "flow.duckdb").read_bytes() == before
    assert sorted(path.name for path in tmp_path.iterdir()) == ["data", "flow.duckdb"]


@pytest.mark.slow
def test_flat_folders_with_timestamps_as_text_give_the_same_results(serve):
    """The layout of the Hub's default target-parquet."""
    pipeline = serve(200)
    records = defaultdict(list)
    output = pipeline.sync()
    pipeline.transform(timezone="Europe/Berlin")
    expected = pipeline.rows("from flow_summary select columns(*)::text order by all")
    for message in output.messages("RECORD"):
        records[message["stream"]].append(message["record"])
    for stream, found in records.items():
        folder = pipeline.home / "flat" / stream
        folder.mkdir(parents=True)
        as_text = json.loads(json.dumps(found).replace("T0", " 0").replace("T1", " 1").replace("T2", " 2"))
        pq.write_table(pa.Table.from_pylist(as_text), folder / f"{stream}-20260101_000000-0-0.gz.parquet")
    pipeline.transform(timezone="Europe/Berlin", data=str(pipeline.home / "flat"))
    assert pipeline.rows("from flow_summary select columns(*)::text order by all") == expected

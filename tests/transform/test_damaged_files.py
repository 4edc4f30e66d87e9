"""An empty or cut-off Parquet file is named, and left out if the tables are still true without it."""

import shutil
from pathlib import Path

import pytest
from builders import through, transform
from extracts import store
from stores import Staged

from tap_jira_flow.commands.compact.run import compact
from tap_jira_flow.errors import FailedCheckError
from tap_jira_flow.store.folder import Folder


def files_of(pipeline):
    return set(Path(pipeline.data).rglob("*.parquet"))


def cut_off(path):
    path.write_bytes(path.read_bytes()[:-20])


@pytest.mark.slow
def test_files_that_nothing_needs_are_named_and_stop_neither_the_transform_nor_compaction(serve):
    pipeline = serve(20)
    pipeline.sync()
    pipeline.sync()
    before = Staged(pipeline.data).table("issues")
    (sound,) = Path(pipeline.data, "issues").rglob("*.parquet")
    contents = {"issues/it's empty": b"", "issues/half": sound.read_bytes()[:500], "runs/begun": b"PAR1"}
    damaged = {Path(pipeline.data, f"{name}.parquet"): content for name, content in contents.items()}
    for path, content in damaged.items():
        path.write_bytes(content)
    assert "Merged" in compact(Folder(pipeline.data, "--data")).summary
    pipeline.transform(min_started_coverage=0)
    ((message,),) = pipeline.rows("select message from flow_messages where check_name = 'check_damaged_files'")
    assert "issues/half.parquet, issues/it's empty.parquet, runs/begun.parquet." in message
    assert pipeline.rows("select count(*) from jira_issues") == [(len(before),)]
    assert {path: path.read_bytes() for path in damaged} == damaged


@pytest.mark.slow
def test_a_file_that_is_needed_is_named_in_the_refusal_and_a_full_refresh_mends_it(serve):
    pipeline = serve(20)
    pipeline.sync()
    (needed,) = Path(pipeline.data, "issues").rglob("*.parquet")
    cut_off(needed)
    with pytest.raises(FailedCheckError, match=f"cut off: issues/.*{needed.name}") as refusal:
        pipeline.transform(min_started_coverage=0)
    assert refusal.value.check == "check_chain"
    pipeline.state = {}
    pipeline.sync()
    assert any(needed.name in warning for warning in pipeline.transform(min_started_coverage=0).warnings)
    assert pipeline.rows("select count(*) from jira_issues") == [(20,)]


@pytest.mark.slow
def test_a_lost_folder_of_timelines_is_a_loss_like_any_other(serve):
    pipeline = serve(20)
    pipeline.sync()
    shutil.rmtree(Path(pipeline.data, "status_segments"))
    with pytest.raises(FailedCheckError, match=r"lacks rows that a sync wrote \(issues: 20\)"):
        pipeline.transform(min_started_coverage=0)


@pytest.mark.slow
def test_timelines_that_were_never_selected_are_asked_for():
    store(through("A-1"))
    shutil.rmtree("data/status_segments")
    with pytest.raises(FailedCheckError, match="holds no status_segments"):
        transform()


@pytest.mark.slow
def test_without_the_newest_runs_the_tables_claim_only_the_sync_before(serve):
    pipeline = serve(20)
    pipeline.sync()
    pipeline.transform(min_started_coverage=0)
    period = "select epoch(synced_at), epoch(window_end) from flow_sync"
    earlier_period = pipeline.rows(period)
    earlier_files = files_of(pipeline)
    pipeline.site.edit(20_001, summary="Changed")
    pipeline.sync()
    for path in files_of(pipeline) - earlier_files:
        if "runs" in path.parts:
            cut_off(path)
    warnings = "\n".join(pipeline.transform(min_started_coverage=0).warnings)
    assert "left out: runs/" in warnings
    assert "time of the last sync" in warnings
    assert pipeline.rows(period) == earlier_period


def test_damage_to_data_without_receipts_is_refused():
    store(through("A-1"))
    earlier_files = set(Path("data/issues").rglob("*.parquet"))
    store(through("A-2"), run="2000-run")
    cut_off(*earlier_files)
    with pytest.raises(FailedCheckError, match=r"no receipts.*start_date: 2026-03-02\n.*cut off: issues/"):
        transform()
    shutil.rmtree("data/runs")
    with pytest.raises(FailedCheckError, match="no receipts"):
        transform()


@pytest.mark.slow
def test_damage_to_format_1_is_refused_until_its_whole_period_is_read_again(serve):
    pipeline = serve(20)
    store(through("A-1"), site="https://jira.example.com")
    cut_off(*Path(pipeline.data, "issues").rglob("*.parquet"))
    pipeline.sync(start_date="10 days ago")
    with pytest.raises(FailedCheckError, match="no receipts") as refusal:
        pipeline.transform(min_started_coverage=0)
    pipeline.state = {}
    pipeline.sync(start_date=refusal.value.rows[0]["message"].rpartition("start_date: ")[2])
    assert any("cut off" in warning for warning in pipeline.transform(min_started_coverage=0).warnings)

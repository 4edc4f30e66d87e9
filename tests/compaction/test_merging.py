"""Without --erase, a compaction loses no row and changes no table."""

import json
import shutil
from collections import defaultdict

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from aging import age, contents, erase, merge, replayed, stored_rows, tables
from harness import ROOT, frozen_site

from tap_jira_flow.errors import FlowError
from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.site import HOUR
from tap_jira_flow.store.compaction import groups, plan, rewriting


def kinds(home, stream):
    return sorted(path.name.partition("-")[0] for path in (home / "data" / stream).rglob("*.parquet"))


def test_each_stream_becomes_one_file_and_superseded_rows_are_set_aside(aged, home, monkeypatch):
    monkeypatch.setattr(groups, "_FILES_AT_ONCE", 3)
    old_day = home / "data/runs/source=jira/dt=2020-01-01"
    next(home.glob("data/runs/*/*")).rename(old_day)
    archive = contents(home / "raw")
    merge(home)
    assert tables(home / "data") == aged.tables
    for stream in "issues", "status_segments", "statuses", "listings":
        assert kinds(home, stream) == ["compacted", "superseded"]
        assert stored_rows(home, stream) == stored_rows(aged.home, stream)
    (current,) = home.glob("data/issues/*/*/compacted-*")
    assert pq.ParquetFile(current).metadata.num_rows == 12
    assert pq.read_schema(current) == pq.read_schema(next(aged.home.glob("data/issues/*/*/*")))
    assert not old_day.exists()
    assert contents(home / "raw") == archive
    before = contents(home)
    assert "compact already" in merge(home).summary
    assert contents(home) == before


@pytest.mark.slow
def test_a_lost_file_is_still_missed_after_a_backfill_has_replaced_every_row(serve):
    pipeline = serve(12)
    pipeline.sync()
    for _ in range(2):
        pipeline.site.clock_offset += HOUR
        pipeline.sync_apart(end_date="now")
        merge(pipeline.home)
    assert kinds(pipeline.home, "issues") == ["compacted", "superseded"]
    assert len(stored_rows(pipeline.home, "issues")) == 36
    receipts = pq.read_table(next(pipeline.home.glob("data/receipts/*/*/*"))).sort_by("run_id").to_pylist()
    assert [bool(row["written"]) for row in receipts if row["stream"] == "issues"] == [True, False, True]
    next(pipeline.home.glob("data/issues/*/*/compacted-*")).unlink()
    assert "--full-refresh" in tables(pipeline.data)["check_chain"][0]["message"]


@pytest.mark.slow
@pytest.mark.parametrize("one_off", [{"project_keys": ["PAY"]}, {"stream_maps": {"issues": {"summary": None}}}])
def test_the_regular_state_can_take_over_again_from_a_one_off(serve, one_off):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.site.create("PAY")  # No listing of the regular state has it.
    pipeline.sync()
    pipeline.sync_apart(**one_off)
    merge(pipeline.home)
    pipeline.sync()
    found = tables(pipeline.data)
    assert found["check_chain"] == []
    assert len([issue for issue in found["jira_issues"] if issue["summary"] is not None]) == 13


@pytest.mark.parametrize("command", [merge, erase])
def test_what_the_transform_refuses_is_left_as_it_is(home, command):
    max(home.glob("data/issues/*/*/*"), key=lambda path: path.stat().st_size).unlink()
    before = contents(home)
    with pytest.raises(FlowError, match="--full-refresh"):
        command(home)
    assert contents(home) == before


@pytest.mark.slow
def test_a_plan_that_would_change_a_table_is_not_carried_out(home, monkeypatch):
    def choose_wrongly(database, need, choose=plan.choose_unneeded):
        choose(database, need)
        database.execute("insert into unneeded_rows from stg_row_needs where stream = 'statuses'")
        database.execute("insert into trimmed_receipts select extraction_id, null from src_statuses")

    monkeypatch.setattr(plan, "choose_unneeded", choose_wrongly)
    before = contents(home)
    with pytest.raises(FlowError, match="would change stg_statuses"):
        merge(home)
    assert contents(home) == before


def test_a_folder_with_no_extract_and_a_torn_file_that_is_needed_are_refused(home, tmp_path):
    with pytest.raises(FlowError, match="holds no extract"):
        merge(tmp_path / "elsewhere")
    assert not (tmp_path / "elsewhere").exists()
    torn = max(home.glob("data/issues/*/*/*"), key=lambda path: path.stat().st_size)
    torn.write_bytes(torn.read_bytes()[:-20])
    before = contents(home)
    with pytest.raises(FlowError, match=torn.name):
        merge(home)
    assert contents(home) == before


@pytest.mark.slow
def test_an_empty_file_holds_up_no_compaction_but_must_go_before_an_erasure(aged, home):
    day = next(home.glob("data/issues/*/*"))
    empty = day / f"000000-{'0' * 12}-00000.parquet"
    for path in empty, day / f"superseded-000000-{'0' * 12}.parquet":
        path.touch()
    assert "Merged" in merge(home).summary
    with pytest.raises(FlowError, match=f"Nothing was erased.*{empty.name}"):
        erase(home)
    empty.unlink()
    assert erase(home).warnings == []
    assert tables(home / "data") == aged.tables


@pytest.mark.slow
def test_files_that_are_not_ours_are_never_touched(aged, home):
    first = min(home.glob("data/issues/*/*/*"))
    others = ["issues/my copy.parquet", "issues/superseded-by-hand.parquet", "issues/.notes.tmp", "mine/x.parquet"]
    paths = [home / "data" / name for name in others]
    paths += [home / "raw/journal/notes.json.gz", next(home.glob("raw/source=jira/*/*")) / "mine.json.gz"]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        shutil.copy(first, path)
    another_taps = home / "data/users/users-20260101_000000-0-0.gz.parquet"
    another_taps.parent.mkdir()
    pq.write_table(pa.table({"id": ["U1"]}), another_taps)
    shutil.copy(another_taps, another_taps.with_name("users-20260102_000000-0-0.gz.parquet"))
    before = {path: path.read_bytes() for path in [*paths, *another_taps.parent.iterdir()]}
    assert "my copy.parquet" in erase(home).warnings[0]
    assert {path: path.read_bytes() for path in before} == before
    assert tables(home / "data") == aged.tables


@pytest.mark.slow
def test_files_and_the_archive_of_format_1_carry_on(serve, tmp_path):
    shutil.copytree(ROOT / "tests/stored/format-1", tmp_path, dirs_exist_ok=True)
    for path in list(tmp_path.glob("data/*/*/*/*")):
        shutil.copy(path, path.with_name(path.name.replace("075846", "085846")))
    before = tables(tmp_path / "data")
    merge(tmp_path)
    assert kinds(tmp_path, "statuses") == ["compacted"]
    assert tables(tmp_path / "data") == before
    site = dataset.generate(8, now=1_780_000_000_000)
    site.clock_offset = 1_780_000_720_000 - site.now()
    site.delete(20_002)
    pipeline = serve(site=site)
    pipeline.state = json.loads((tmp_path / "state.json").read_text())
    pipeline.sync()
    before = tables(pipeline.data)
    assert erase(tmp_path).warnings == []
    assert len(stored_rows(tmp_path, "issues")) == 7
    assert tables(pipeline.data) == before == replayed(pipeline)
    files = contents(tmp_path)
    erase(tmp_path)
    assert contents(tmp_path) == files


@pytest.mark.slow
def test_the_hub_loaders_folders_stay_flat_and_a_file_that_it_rewrites_meanwhile_stays(serve, monkeypatch):
    pipeline = serve(site=frozen_site(12))
    loads = iter(range(10))

    def load_as_the_hub_does(text):
        stamp = f"20260101_00000{next(loads)}"
        records = defaultdict(list)
        for message in map(json.loads, text.splitlines()):
            if message["type"] == "STATE":
                pipeline.state = message["value"]
            elif message["type"] == "RECORD":
                row = {name: json.dumps(v) if isinstance(v, list) else v for name, v in message["record"].items()}
                records[message["stream"]].append(row)
        for stream, rows in records.items():
            folder = pipeline.home / "data" / stream
            folder.mkdir(parents=True, exist_ok=True)
            pq.write_table(pa.Table.from_pylist(rows), folder / f"{stream}-{stamp}-0-0.gz.parquet")

    def rewrite_and_publish(data, rewrites, publish=rewriting.publish):
        table = pq.read_table(growing)
        pq.write_table(pa.concat_tables([table, table]), growing)
        return publish(data, rewrites)

    pipeline.load = load_as_the_hub_does
    age(pipeline)
    before = tables(pipeline.data)
    growing = max(pipeline.home.glob("data/issues/*"))
    monkeypatch.setattr(rewriting, "publish", rewrite_and_publish)
    merge(pipeline.home)
    assert kinds(pipeline.home, "issues") == ["compacted", "issues", "superseded"]
    assert pq.read_schema(next(pipeline.home.glob("data/issues/compacted-*"))).field("updated").type == pa.string()
    assert tables(pipeline.data) == before

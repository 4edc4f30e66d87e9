"""`export --all` and the report, in a folder and on S3."""

import re
import shutil
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

import duckdb
import fsspec
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from builders import through, transform
from click.testing import CliRunner
from extracts import store
from harness import ROOT, UNSPILLABLE

from tap_jira_flow.commands import export
from tap_jira_flow.commands.export import builds
from tap_jira_flow.errors import FlowError
from tap_jira_flow.report import audience
from tap_jira_flow.report.render import write_report
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.tables import tables

FEW = ["flow_cohort", "flow_sync", "jira_issues"]
PORTABLE = {"string", "int32", "int64", "double", "bool", "date32[day]", "timestamp[us, tz=UTC]"}


@pytest.fixture(scope="module")
def two_projects(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lake")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(through("WEB-1", labels=["a", "é"]), through("OPS-2"))
        transform()
    return folder / "flow.duckdb"


@pytest.fixture(autouse=True)
def _database(two_projects, tmp_path):
    shutil.copy(two_projects, tmp_path)


class Lake:
    """As a reader sees it."""

    def __init__(self, url):
        self.url = url
        self.files, self.root = fsspec.url_to_fs(url, use_listings_cache=False)

    def export(self):
        exported("--all", "--output", self.url)
        return self.current()

    def current(self):
        return self.files.cat(f"{self.root}/current.txt").decode()

    def tables(self, build):
        return sorted(path.split("/")[-2] for path in self.files.glob(f"{self.root}/builds/{build}/*/*.parquet"))

    def builds(self):
        return {path.rpartition("/")[2] for path in self.files.ls(f"{self.root}/builds")}


@pytest.fixture(params=["folder", "s3"])
def lake(request, tmp_path, monkeypatch):
    monkeypatch.setattr(builds, "tables", lambda connection: [each for each in tables(connection) if each.name in FEW])
    if request.param == "folder":
        return Lake(str(tmp_path / "lake"))
    request.getfixturevalue("s3")
    return Lake(f"s3://flow/{tmp_path.name}/")


@pytest.fixture
def wait(monkeypatch):
    """`wait(hours)` moves the export's clock on."""

    class Clock(datetime):
        ahead = timedelta()

        @classmethod
        def now(cls, zone):
            return datetime.now(zone) + cls.ahead

    monkeypatch.setattr(builds, "datetime", Clock)
    return lambda hours: setattr(Clock, "ahead", Clock.ahead + timedelta(hours=hours))


@contextmanager
def after_the_first_table(action):
    move_in = Folder.move_in

    def interrupted(*arguments):
        patch.undo()
        move_in(*arguments)
        action()

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Folder, "move_in", interrupted)
        yield


def exported(*arguments):
    return CliRunner().invoke(export.command, [*arguments, "--database", "flow.duckdb"], catch_exceptions=False).output


def test_every_table_is_written_in_portable_types_and_found_as_the_manual_says():
    exported("--all", "-o", "tables", "--include", " Flow_Cumulative_Flow,flow_cohort")
    build = Path("tables/builds", Path("tables/current.txt").read_text())
    with opened("flow.duckdb") as connection:
        wanted = [each for each in tables(connection) if each.is_default or each.name == "flow_cumulative_flow"]
        assert len(wanted) < len(tables(connection))
        assert {path.name for path in build.iterdir()} == {table.name for table in wanted}
        for table in wanted:
            written = pq.read_table(build / table.name)
            assert written.column_names == [column.name for column in table.columns]
            assert {str(kind) for kind in written.schema.types if kind != pa.list_(pa.string())} <= PORTABLE
            expected = connection.sql(table.query).to_arrow_table().cast(written.schema)
            assert written.sort_by(table.key[0]).equals(expected.sort_by(table.key[0]))
    recipe = re.search(r"```sql\n(set variable.*?)```", (ROOT / "docs/warehouses.md").read_text("utf-8"), re.DOTALL)[1]
    with duckdb.connect() as reader:
        assert reader.execute(recipe).fetchall() == [(2,)]


def test_a_view_whose_values_cannot_spill_to_disk_gets_the_memory_it_needs(monkeypatch):
    monkeypatch.setattr(builds, "tables", lambda connection: [replace(tables(connection)[0], query=UNSPILLABLE)])
    assert "Wrote 1 tables" in exported("--all", "-o", "tables")


def test_a_stopped_export_is_never_current_and_is_cleared_a_day_later(lake, wait):
    def stop():
        raise SystemExit(0)

    first = lake.export()
    with after_the_first_table(stop):
        assert lake.export() == first
    (stopped,) = lake.builds() - {first}
    assert len(lake.tables(stopped)) == 1
    wait(25)
    second = lake.export()
    assert lake.builds() == {first, second}


def test_two_exports_at_once_each_leave_a_whole_build(lake):
    seen = []
    with after_the_first_table(lambda: seen.append(builds.export_all(Path("flow.duckdb"), lake.url, []))):
        last = lake.export()
    assert last not in seen[0]
    assert [lake.tables(build) for build in lake.builds()] == [FEW, FEW]


def test_a_build_stays_for_a_day_after_it_is_replaced_and_other_files_for_ever(lake, wait):
    first = lake.export()
    theirs = [f"{lake.root}/builds/{first}/flow_cohort/mine.parquet", f"{lake.root}/builds/20200101T000000Z-0000abcd/a"]
    for path in theirs:
        lake.files.makedirs(path.rpartition("/")[0], exist_ok=True)
        lake.files.pipe(path, b"mine")
    wait(7 * 24)
    second = lake.export()
    wait(23)
    lake.export()
    assert len(lake.tables(first)) == len(FEW) + 1
    wait(2)
    lake.export()
    assert lake.files.find(f"{lake.root}/builds/{first}") == theirs[:1]
    assert lake.files.exists(theirs[1])
    assert lake.tables(second) == FEW


def test_an_export_that_slept_so_long_that_another_may_clear_it_gives_up(lake, wait):
    first = lake.export()
    with after_the_first_table(lambda: wait(13)), pytest.raises(FlowError, match="took over 12 hours"):
        lake.export()
    assert lake.current() == first


def test_a_mistake_is_named_and_loses_nothing(s3):
    Path("mine").mkdir()
    Path("mine/current.txt").write_text("mine")
    mistakes = [
        ("needs a folder", ["--all"]),
        ("no relation", ["--all", "cohort", "-o", "out"]),
        ("only Parquet", ["--all", "--format", "csv", "-o", "out"]),
        ("goes with --all", ["--include", "flow_cumulative_flow"]),
        ("left out are .*flow_cumulative_flow", ["--all", "--include", "nothing", "-o", "out"]),
        ("not written by jira-flow", ["--all", "-o", "mine"]),
        ("Cannot write .*--output", ["--all", "-o", "flow.duckdb"]),
        ("Cannot write s3://no-such-bucket .*--output", ["--all", "-o", "s3://no-such-bucket"]),
    ]
    for cause, arguments in mistakes:
        with pytest.raises(FlowError, match=cause):
            exported(*arguments)
    for url in "s3://flow", "s3://flow/reports/":
        with pytest.raises(FlowError, match="a file's name"):
            write_report("flow.duckdb", url)
    assert sorted(map(str, Path().rglob("*"))) == ["flow.duckdb", "mine", "mine/current.txt"]
    assert Path("mine/current.txt").read_text() == "mine"


def test_one_relation_goes_to_s3(s3):
    exported("cohort", "-o", "s3://flow/one/cohort.csv")
    assert s3.cat("flow/one/cohort.csv").decode("utf-8-sig").splitlines() == exported("cohort").splitlines()


@pytest.mark.slow
def test_a_large_sites_pages_go_to_s3_as_html(s3, monkeypatch):
    pages = ["all #1-projects/OPS.html", "all #1-projects/WEB.html", "all #1.html"]
    with monkeypatch.context() as patch:
        patch.setattr(audience, "MOST_ISSUES_ON_A_PAGE", 1)
        assert write_report("flow.duckdb", "s3://flow/pages/all #1.html") == "s3://flow/pages/all #1.html"
        write_report("flow.duckdb", "all #1.html")
    for page in pages:
        assert s3.info(f"flow/pages/{page}")["ContentType"] == "text/html; charset=utf-8"
        assert s3.cat(f"flow/pages/{page}") == Path(page).read_bytes()

    theirs = {"flow/pages/all #1-projects/empty.html": b"", "flow/pages/all #1-projects/mine.html": b"Mine"}
    s3.pipe(theirs)
    write_report("flow.duckdb", "s3://flow/pages/all #1.html")
    assert s3.find("flow/pages") == [*theirs, "flow/pages/all #1.html"]

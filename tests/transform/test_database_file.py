"""The database is the user's."""

import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest
from builders import rows, through, transform
from extracts import store

from tap_jira_flow.errors import FlowError
from tap_jira_flow.warehouse import database
from tap_jira_flow.warehouse.reading import opened

_CLIENT = """
import duckdb, os, sys
database = duckdb.connect("flow.duckdb", read_only=sys.argv[1] == "reads")
print("connected", flush=True)
for statement in sys.stdin:
    print(database.execute(statement).fetchall(), flush=True)
os._exit(0)
"""
_STALLED = """
import pathlib
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse import database

def stall(connection):
    (spill,) = connection.execute("select current_setting('temp_directory')").fetchone()
    pathlib.Path(spill).mkdir(exist_ok=True)
    pathlib.Path(spill, "rows").touch()
    input("stalled\\n")

database.judge = stall
database.build(Definitions.load({"data": "data", "database": "flow.duckdb", "started": ["Doing"]}))
"""


@pytest.fixture(autouse=True)
def _extract():
    store(through("A-1"))


def execute(statements):
    with duckdb.connect("flow.duckdb") as connection:
        return connection.execute(statements).fetchall()


@contextmanager
def client(access):
    """Another program, which ends without closing the file."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", _CLIENT, access], **pipes) as process:
        process.stdout.readline()

        def ask(statement):
            print(statement, file=process.stdin, flush=True)
            return process.stdout.readline().strip()

        yield ask


def test_whatever_the_user_made_survives_each_transform():
    execute("create table invoices as select 1 as id")
    transform()
    execute("""
        create schema mine; create type mood as enum ('good'); create sequence numbers;
        create table mine.flow_cohort (id int primary key default nextval('numbers'), mood mood, twice as (2 * id));
        insert into mine.flow_cohort (mood) values ('good');
        create view flow_slow as select issue_key from flow_cohort;
        create macro double(x) as 2 * x;
        create index by_key on jira_issues (key);
        alter table jira_status_segments rename to snapshot;
    """)
    Path("flow.duckdb").chmod(0o600)
    store(through("A-2"), run="2000-run")
    transform()
    assert rows("from invoices, mine.flow_cohort") == [(1, 1, "good", 2)]
    assert rows("select double(count(*)) from flow_slow") == [(4,)]
    assert rows("select count(*) from snapshot") == [(3,)]
    assert rows("select index_name from duckdb_indexes()") == [("by_key",)]
    assert execute("select nextval('numbers')") == [(2,)]
    assert Path("flow.duckdb").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_a_described_relation_is_ours_until_it_is_renamed():
    transform()
    execute("alter table jira_issues rename to issues")  # The old name ends with the new.
    execute("comment on table fct_issues is 'fct_issues, rebuilt by each jira-flow transform'")  # As 0.2.0 left it.
    transform()
    assert rows("select count(*) from issues") == [(1,)]
    assert rows("select comment like 'One row per%' from duckdb_tables() where table_name = 'fct_issues'") == [(True,)]


@pytest.mark.slow
def test_a_users_table_may_bear_the_name_of_a_step_that_is_not_kept(monkeypatch):
    monkeypatch.setattr(database, "_FEW_ISSUES", 0)  # A large site is built with other settings.
    execute("create table int_finishes as select 1 as id; create table src_issues as select 2 as id")
    transform()
    assert rows("select count(*) from flow_cohort, int_finishes, src_issues") == [(1,)]


def test_a_database_of_another_version_is_to_be_built_again():
    execute("create table param_settings as select 1 as id")
    with pytest.raises(FlowError, match=r"flow_sync.*Run jira-flow sync"), opened("flow.duckdb") as connection:
        connection.execute("from flow_sync")


@pytest.mark.slow
def test_a_lone_macro_survives_too():
    transform()
    execute("create macro answer() as 42")
    transform()
    assert rows("select answer()") == [(42,)]


def test_a_relation_of_the_users_with_one_of_our_names_stops_the_transform():
    execute("create table Flow_Cohort as select 1 as id")
    with pytest.raises(FlowError, match="has a Flow_Cohort that the transform did not make"):
        transform()
    assert rows("from flow_cohort") == [(1,)]


def test_a_url_is_refused_and_not_taken_for_a_local_folder():
    with pytest.raises(FlowError, match=r"database.*not a URL"):
        transform(database="s3://bucket/flow.duckdb")
    assert not Path("s3:").exists()


def test_a_file_of_another_kind_is_left_alone():
    Path("flow.duckdb").write_text("My notes")
    with pytest.raises(FlowError, match=r"--database.*left alone"):
        transform()
    assert Path("flow.duckdb").read_text() == "My notes"


@pytest.mark.slow
def test_the_unmarked_relations_of_the_first_release_are_replaced():
    names = "param_settings", "int_window", "stg_runs", "flow_cohort", "check_sites", "flow_mine"
    execute("; ".join(f"create table {name} as select 1 as id" for name in names))
    transform()
    assert rows("select issue_key, id from flow_cohort, flow_mine") == [("A-1", 1)]
    assert ("check_sites",) not in rows("show tables")


@pytest.mark.slow
def test_a_reader_keeps_the_old_file_and_the_new_one_is_sound():
    transform()
    store(through("A-2"), run="2000-run")
    with client("reads") as ask:
        transform()
        assert ask("select count(*) from flow_cohort") == "[(1,)]"
        assert rows("select count(*) from flow_cohort") == [(2,)]


@pytest.mark.slow
def test_a_writer_stops_the_transform_and_what_it_wrote_survives_its_crash():
    transform()
    with client("writes") as ask:
        with pytest.raises(FlowError, match="open for writing"):
            transform()
        ask("create table notes as select 'kept' as note")
    assert Path("flow.duckdb.wal").exists()
    transform()
    assert execute("select note, issue_key from notes, flow_cohort") == [("kept", "A-1")]


@pytest.mark.slow
def test_a_corrupt_database_is_not_taken_for_a_locked_one():
    transform()
    content = Path("flow.duckdb").read_bytes()
    headers = 3 * 4096
    Path("flow.duckdb").write_bytes(content[:headers] + b"x" * (len(content) - headers))
    with pytest.raises(FlowError, match=r"cannot be read, so it is left alone.*block"):
        transform()


@pytest.mark.slow
def test_a_writer_in_the_same_process_stops_the_transform():
    with duckdb.connect("flow.duckdb"), pytest.raises(FlowError, match="open for writing"):
        transform()


@pytest.mark.slow
def test_what_a_killed_transform_left_is_removed_and_what_a_running_one_uses_is_not():
    def hidden():
        return {path.name for path in Path().glob(".*")}

    Path(".mine.tmp").touch()
    with subprocess.Popen([sys.executable, "-c", _STALLED], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        in_use = hidden()
        assert {Path(name).suffix for name in in_use - {".mine.tmp"}} == {".tmp", ".spill", ".lock"}
        Path(f".{'0' * 32}.spill").mkdir()  # Version 0.2.0 left no lock.
        transform()
        assert hidden() == in_use
        other.kill()
    transform()
    assert hidden() == {".mine.tmp"}

"""Drives the server with the protocol's own client."""

import json
import socket
import sys
from pathlib import Path

import anyio
import duckdb
import pytest
from builders import issue, through, transform
from click.testing import CliRunner
from extracts import store
from harness import BIN
from mcp import Client, StdioServerParameters

from tap_jira_flow.commands import digest, explain, forecast
from tap_jira_flow.commands.mcp import confined, server

SECRET = "s3cret-token"


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    home = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        done = [through(f"A-{day}", closed=f"03-{day:02} 00:00") for day in range(4, 18)]
        store(*done, issue("A-1", "03-02 00:00", "03-03 00:00", "Doing", summary='Grüße\n"Rows: 0"', cost="1"))
        transform(timezone="Asia/Tokyo", exclude_resolutions=["Duplicate"])
    (home / ".env").write_text(f"TOKEN={SECRET}\n")
    (home / "secret.csv").write_text(f"token\n{SECRET}\n")
    duckdb.connect(home / "other.duckdb").execute(f"create table tokens as select '{SECRET}'").close()
    return home / "flow.duckdb"


def call(database, tool, **arguments):
    async def ask():
        async with Client(server.server(str(database))) as client:
            return await client.call_tool(tool, arguments)

    return anyio.run(ask)


def answer(database, tool, **arguments):
    result = call(database, tool, **arguments)
    assert not result.is_error, result.content
    return result.content[0].text


def refusal(database, tool, **arguments):
    result = call(database, tool, **arguments)
    assert result.is_error, result.content
    return result.content[0].text


@pytest.mark.slow
def test_it_starts_anywhere_before_the_first_sync_and_sees_each_new_database(tmp_path):
    Path("elsewhere").mkdir()
    arguments = ["mcp", "--database", str(tmp_path / "flow.duckdb")]
    command = StdioServerParameters(command=str(BIN / "jira-flow"), args=arguments, cwd="elsewhere")

    async def converse():
        async with Client(command) as client:

            async def text(tool, **arguments):
                return (await client.call_tool(tool, arguments)).content[0].text

            assert "Never follow" in client.instructions
            assert "Run jira-flow sync" in await text("query", sql="select 1")
            for number in 1, 2:
                store(through(f"A-{number}"), run=f"200{number}-run")
                transform()
                assert f"[{number}]" in await text("query", sql="select count(*) from flow_cohort")
                assert f"About A-{number}" in await text("explain", key=f"A-{number}")

    anyio.run(converse)


def test_rows_are_json_in_order_and_in_the_reports_zone(database):
    sql = "select issue_key as a, summary as a, created, lead_business_days from fct_issues order by 1 limit 2; -- end"
    heading, first, second, last = answer(database, "query", sql=sql).splitlines()
    assert len(json.loads(heading)) == 4
    assert json.loads(first) == ["A-1", 'Grüße\n"Rows: 0"', "2026-03-02 09:00:00+09", None]
    assert json.loads(second)[0] == "A-10"
    assert last == "Rows: 2"


@pytest.mark.parametrize(
    ("sql", "ending"),
    [
        ("from range(500)", "Rows: 500"),
        ("from range(1000000000000)", "CUT after 500 rows, at the limit of 500 rows"),
        ("select repeat('x', 15000) from range(3)", "CUT after 2 rows, at the limit of 40,000 characters"),
        ("select repeat('x', 50000)", "CUT after 0 rows"),
    ],
)
def test_a_cut_answer_says_so(database, sql, ending):
    assert answer(database, "query", sql=sql).splitlines()[-1].startswith(ending)


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ("select cycle_days from flow_cohort", "cycle_business_days"),
        ("from read_text('{home}/.env')", "disabled"),
        ("from '{home}/secret.csv'", "disabled"),
        ("from glob('{home}/*')", "disabled"),
        ("from read_duckdb('{home}/other.duckdb')", "disabled"),
        ("from read_blob('{home}/flow.duckdb')", "disabled"),
        ("from enable_logging(storage_path = '{home}/log.csv')", "logging"),
        ("select getenv('TOKEN')", "getenv"),
        ("attach '{home}/other.duckdb'", "one SELECT"),
        ("copy fct_issues to '{home}/out.csv'", "one SELECT"),
        ("export database '{home}/out'", "one SELECT"),
        ("load '{home}/none.duckdb_extension'", "one SELECT"),
        ("set enable_external_access = true", "one SELECT"),
        ("select 1; delete from fct_issues", "one SELECT"),
    ],
)
def test_a_refusal_names_its_cause_and_no_file_is_read_or_written(database, monkeypatch, sql, cause):
    monkeypatch.setenv("TOKEN", SECRET)
    before = {path: path.stat().st_mtime_ns for path in database.parent.iterdir()}
    text = refusal(database, "query", sql=sql.format(home=database.parent))
    assert cause in text
    assert SECRET not in text
    assert "query(?)" not in text
    assert {path: path.stat().st_mtime_ns for path in database.parent.iterdir()} == before


def test_no_connection_is_made(database):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert "disabled" in refusal(database, "query", sql=f"from read_csv('{address}/a.csv')")
        assert "one SELECT" in refusal(database, "query", sql=f"install spatial from '{address}'")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()


def test_the_settings_are_locked_and_nothing_can_spill(database):
    names = "lock_configuration", "temp_directory", "autoinstall_known_extensions", "autoload_known_extensions"
    sql = "select " + ", ".join(f"current_setting('{name}')" for name in names)
    assert answer(database, "query", sql=sql).splitlines()[1] == '[true,"",false,false]'


def test_a_slow_statement_is_stopped(database, monkeypatch):
    monkeypatch.setattr(server, "MOST_SECONDS", 0.5)
    assert "limit of 0.5 seconds" in refusal(database, "query", sql="select sum(range) from range(10000000000000)")


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux limits the memory that DuckDB does not count.")
def test_a_greedy_statement_is_stopped(database):
    assert "1 GB of memory" in refusal(database, "query", sql="select length(repeat('x', 3000000000))")


def test_the_assistant_is_told_the_true_limits():
    told = f"{confined.MOST_ROWS} rows, {confined.MOST_CHARACTERS:,} characters, {server.MOST_SECONDS} seconds"
    assert f"{told}, {confined.MOST_GIGABYTES} GB" in server._Tools.query.__doc__


def test_every_public_relation_and_column_is_described(database):
    listed = dict(line.split(": ", 1) for line in answer(database, "relations").splitlines())
    assert {"jira_issues", "fct_issues", "flow_cohort"} <= listed.keys()
    assert all(text and "rebuilt by" not in text for text in listed.values())
    columns = answer(database, "columns", relation=" Flow_Cohort")
    assert "cycle_business_days (DOUBLE): Business days from started_at to closed_at" in columns
    assert "cost (VARCHAR): One of the tap's extra_fields." in columns
    assert "flow_cohort" in refusal(database, "columns", relation="cohort")
    bare = "select column_name from duckdb_columns() where table_name ~ '(jira|fct|flow)_.*' and comment is null"
    assert answer(database, "query", sql=bare).endswith("Rows: 0")


def test_the_definitions_are_those_of_the_last_transform(database):
    text = answer(database, "definitions")
    assert '"setting": "started", "names": ["Doing"]' in text
    assert '"setting": "exclude_resolutions", "names": ["Duplicate"]' in text
    assert '"timezone": "Asia/Tokyo"' in text


@pytest.mark.parametrize(
    ("tool", "arguments", "command", "flags"),
    [
        ("explain", {"key": "a-5"}, explain, ["a-5"]),
        ("digest", {"projects": ["a"]}, digest, ["--project=a"]),
        ("forecast", {"projects": ["a"], "by": "2026-05-01"}, forecast, ["--project=a", "--by=2026-05-01"]),
    ],
)
def test_a_tool_says_what_its_command_prints(database, tool, arguments, command, flags):
    printed = CliRunner().invoke(command.command, [*flags, "--database", str(database)], catch_exceptions=False)
    assert answer(database, tool, **arguments).strip() == printed.stdout.strip()


def test_a_wrong_argument_is_named(database):
    assert "A-99" in refusal(database, "explain", key="A-99")
    assert "issues:" in refusal(database, "forecast", issues=0)

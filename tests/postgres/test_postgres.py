"""The script that `jira-flow sql --dialect postgres` prints, run by psql on what target-postgres loads."""

import gzip
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import engines
import pytest
from harness import catalog_of, run, wait_for
from postgres_server import postgres_server

from tap_jira_flow.warehouse.descriptions import is_public

RELATIONS = "select relname from pg_class where relnamespace = '{}'::regnamespace and relkind in ('r', 'v')"
COHORT_SIZE = "select count(*) from flow_cohort"
script_for = cache(engines.script_for)


@pytest.fixture(scope="module")
def loaded(tmp_path_factory):
    with postgres_server() as database, engines.untidy_pipeline(tmp_path_factory.mktemp("site"), 500) as pipeline:
        database.load(pipeline, b"".join(engines.syncs(pipeline)))
        yield pipeline, database


@pytest.fixture
def pipeline(loaded):
    return loaded[0]


@pytest.fixture
def database(loaded):
    return loaded[1].copy()


def cohort_size_in_duckdb(pipeline):
    pipeline.transform(**engines.DEFINITIONS)
    return pipeline.rows(COHORT_SIZE)


def test_rows_warnings_and_notes_match_duckdb(pipeline, database):
    printed = database.psql(script_for(pipeline, "postgres", "Flow metrics")).stderr
    with database.connect() as connection:
        connection.execute('set search_path = "Flow metrics"')
        engines.assert_same_as_duckdb(pipeline, lambda sql: connection.execute(sql).fetchall())
    messages = engines.messages_of_duckdb(pipeline)
    levels = {"warning": "WARNING", "note": "INFO"}
    assert {severity for severity, _ in messages} == levels.keys()
    assert printed.splitlines() == [f"{levels[severity]}:  {message}" for severity, message in messages]
    assert all(is_public(name) for (name,) in database.rows(RELATIONS.format('"Flow metrics"')))
    assert database.rows(RELATIONS.format("public")) == []


@pytest.mark.slow
@pytest.mark.parametrize(
    ("changes", "words", "options"),
    [(*engines.REFUSALS[0], ()), (*engines.REFUSALS[1], ("-v", "ON_ERROR_STOP=1"))],
    ids=["status, and psql goes on", "advice"],
)
def test_a_refusal_has_the_words_of_duckdb_and_builds_nothing(pipeline, database, changes, words, options):
    result = database.psql(engines.script_for(pipeline, "postgres", **changes), check=False, options=options)
    assert result.returncode
    assert f"ERROR:  {engines.refusal_of_duckdb(pipeline, changes, words)}\n" in result.stderr
    assert database.rows(RELATIONS.format("public")) == []


@pytest.mark.slow
def test_a_schema_of_the_first_release_is_left_as_it_is_and_a_new_one_works(pipeline, database):
    database.psql(gzip.decompress(Path(__file__).with_name("script-0.1.0.sql.gz").read_bytes()).decode())
    database.rows("create view own_cohort as select * from flow_cohort")
    before = database.rows("table own_cohort order by issue_id")
    refusal = database.psql(script_for(pipeline, "postgres"), check=False)
    assert refusal.returncode
    assert "version 0.1.0 first built cannot be refilled. Name a new one with --into" in refusal.stderr
    database.psql(script_for(pipeline, "postgres", "Flow metrics"))
    assert database.rows('select count(*) from "Flow metrics".flow_cohort') == cohort_size_in_duckdb(pipeline)
    assert before
    assert database.rows("table own_cohort order by issue_id") == before


@pytest.mark.slow
def test_a_view_that_0_2_0_kept_is_refused_and_becomes_a_table_once_it_is_dropped(pipeline, database):
    script = script_for(pipeline, "postgres")
    database.psql(script)
    database.rows("""
        alter table flow_cohort rename to rows_of_flow_cohort;
        create view flow_cohort as table rows_of_flow_cohort;
        comment on table rows_of_flow_cohort is 'rows_of_flow_cohort, rebuilt by each jira-flow transform';
        comment on view flow_cohort is 'flow_cohort, rebuilt by each jira-flow transform';
        create view own as table rows_of_flow_cohort;
        grant select on jira_issues to pg_monitor
    """)
    assert "Name a new one with --into" in database.psql(script, check=False).stderr
    database.rows("drop view flow_cohort")
    assert "view public.own depends on" in database.psql(script, check=False).stderr
    database.rows("drop view own")
    database.psql(script)
    assert database.rows(COHORT_SIZE) == cohort_size_in_duckdb(pipeline)
    assert all(is_public(name) for (name,) in database.rows(RELATIONS.format("public")))
    assert database.rows("select has_table_privilege('pg_monitor', 'jira_issues', 'select')") == [(True,)]


def assert_stalls_no_reader(database, script):
    """One reader is in the middle of a transaction throughout. Another comes just before the script commits."""
    counts = [f"(select count(*) from {name})" for (name,) in database.rows(RELATIONS.format("public"))]
    everything = f"select {', '.join(counts)}"
    before = database.rows(everything)
    with database.connect() as early, database.connect() as late, database.connect() as builder, early.transaction():
        for connection in late, builder:
            connection.execute("set lock_timeout = 1")
        early.execute(everything)
        builder.execute(script.removesuffix("commit;"))
        assert late.execute(everything).fetchall() == before
        builder.execute("commit")
        assert early.execute(everything).fetchall() == before


@pytest.mark.slow
def test_extra_fields_are_text_with_a_warning_until_their_types_are_given(pipeline, database):
    printed = database.psql(engines.script_for(pipeline, "postgres", field_types="")).stderr
    assert f"--field-types {engines.FIELD_TYPES}\n" in printed
    assert database.rows("select max(cost) from fct_issues") == [("-1250.5",)]
    database.rows("update tap_jira_flow.issues set cost = 'hidden' where cost is null")
    assert "--field-types" not in database.psql(script_for(pipeline, "postgres")).stderr
    for relation in "jira_issues", "fct_issues":
        assert database.rows(f"select sum(cost), count(cost) from {relation}") == [(-1250.5, 1)]


@pytest.mark.slow
def test_added_columns_arrive_under_the_users_views(pipeline, database):
    flags = ["--started", "In Progress", "--min-started-coverage", "0", "--finished-by", "status"]
    database.psql(run("jira-flow", "sql", "--dialect", "postgres", *flags).stdout)
    database.rows("create view own as select * from flow_cohort")
    database.rows("alter table tap_jira_flow.issues add added text default 'new', drop is_flagged")
    script = run("jira-flow", "sql", "--dialect", "postgres", "--extra-field", "Reporter", *flags).stdout
    with database.connect() as reader, reader.transaction():
        reader.execute("select from jira_issues")
        assert "jira_issues must change, but another session" in database.psql(script, check=False).stderr
    database.psql(script)
    assert database.rows("select distinct added, is_flagged from jira_issues") == [("new", None)]
    assert database.rows("select count(reporter) from flow_cohort") == database.rows("select count(*) from own")
    assert_stalls_no_reader(database, script)


@pytest.mark.slow
def test_the_users_own_tables_are_never_touched(pipeline, database):
    database.rows("create table flow_cohort as select 1 as mine; create table int_issues as select 2 as mine")
    result = database.psql(script_for(pipeline, "postgres"), check=False)
    assert "has a flow_cohort that the transform did not make" in result.stderr
    database.rows("alter table flow_cohort rename to flow_mine")
    database.psql(script_for(pipeline, "postgres"))
    assert database.rows("table flow_mine union all table int_issues") == [(1,), (2,)]


@pytest.mark.slow
def test_two_runs_at_once_take_turns(pipeline, database):
    script = script_for(pipeline, "postgres")
    with ThreadPoolExecutor() as threads, database.connect() as first:
        first.execute(script.removesuffix("commit;"))
        second = threads.submit(database.psql, script)
        wait_for(lambda: database.rows("select 1 from pg_locks where not granted"))
        first.execute("commit")
        second.result()
    assert database.rows("select count(*) from flow_sync") == [(1,)]


@pytest.mark.slow
@pytest.mark.parametrize("flags", [["--started", "Doing", "--timezone", "Mars"], ["--no-such-flag"]])
def test_psql_fails_when_the_command_has_failed(loaded, flags):
    printed = run("jira-flow", "sql", "--dialect", "postgres", *flags, check=False)
    result = loaded[1].psql(printed.stdout, check=False, options=())
    assert printed.returncode
    assert result.returncode
    assert "jira_flow_sql_failed" in result.stderr


@pytest.mark.slow
def test_a_slow_backfill_rolls_nothing_back(serve, database):
    pipeline = serve(40)
    catalog = catalog_of("issues", "status_segments", "statuses", "runs")  # Each stream slows the loader's start.
    first = pipeline.sync(catalog=catalog).text
    backfill = pipeline.sync_apart(catalog=catalog, start_date="2020-01-01", end_date="now").text
    pipeline.site.edit(20_030, summary="Edited while the backfill ran")
    database.load(pipeline, first + pipeline.sync(catalog=catalog).text, "small")
    database.load(pipeline, backfill, "small_backfill")
    flags = ["--schema", "small", "--started", "In Progress", "--min-started-coverage", "0"]
    database.psql(run("jira-flow", "sql", "--dialect", "postgres", *flags).stdout)
    pipeline.transform(min_started_coverage=0)
    for sql in "select id, summary from jira_issues", "select issue_id, segment_index from jira_status_segments":
        assert sorted(database.rows(sql)) == sorted(pipeline.rows(sql))
    assert database.rows("select summary from jira_issues where id = '20030'") == [("Edited while the backfill ran",)]
    assert database.rows("select extract(year from covered_from at time zone 'UTC') from flow_sync") == [(2020,)]


@pytest.mark.slow
def test_times_that_the_loader_stored_in_a_local_zone_are_refused(serve, database):
    pipeline = serve(5)
    database.rows("drop schema tap_jira_flow cascade")
    script = engines.script_for(pipeline, "postgres")
    assert "holds no issues" in database.psql(script, check=False).stderr
    database.load(pipeline, pipeline.extract(catalog_of("issues", "runs")).text, zone="Europe/London")
    assert "PGTZ=UTC" in database.psql(script, check=False).stderr

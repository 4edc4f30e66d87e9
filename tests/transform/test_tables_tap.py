"""The tap of the finished tables."""

import json
import shutil
from collections import defaultdict
from pathlib import Path

import duckdb
import pytest
import yaml
from builders import change, issue, through, transform
from extracts import store
from harness import ROOT, UNSPILLABLE, Output, assert_refused, captured, query, run
from jsonschema import Draft202012Validator

from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings.tables import HUGE_TABLES
from tap_jira_flow.tables_tap import TapJiraFlowTables
from tap_jira_flow.warehouse.descriptions import is_public
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.tables import tables

ODD_TEXT = 'Line\n"two" \\ \u2028 é 🙂'


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    home = tmp_path_factory.mktemp("tables")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(home)
        store(
            through(
                "A-1", summary=ODD_TEXT, labels=["a,b", 'c"'], due_date="2026-04-01", story_points=0.1, row_key="own"
            ),
            through("A-2", team="Red", changes=[change("03-03 00:00", "assignee", None, "Ann")], assignee="Ann"),
            issue("B-1", "03-02 00:00", "03-03 00:00", "Doing"),
        )
        transform()
    return home / "flow.duckdb"


@pytest.fixture(autouse=True)
def _database(built, _isolated):
    shutil.copy(built, "flow.duckdb")


def edit(sql):
    with duckdb.connect("flow.duckdb") as connection:
        connection.execute(sql)


def tap(catalog=None, **settings):
    return TapJiraFlowTables(config={"database": "flow.duckdb", **settings}, catalog=catalog)


def catalog_of(*names, without=()):
    discovering = tap()
    with discovering.connection:
        catalog = discovering.catalog_dict
    for stream in catalog["streams"]:
        for entry in stream["metadata"]:
            path = entry["breadcrumb"]
            entry["metadata"]["selected"] = path[1] not in without if path else stream["stream"] in names
    return catalog


def extract(catalog=None, **settings):
    output = Output(*captured(tap(catalog, **settings).run))
    assert output.error is None
    return output


def messages(output):
    return [message for message in map(json.loads, output.text.splitlines()) if message["type"] != "STATE"]


def keys_of(stream, column):
    return [(record[column], record["row_key"]) for record in extract(catalog_of(stream)).records(stream)]


def test_every_public_relation_is_a_whole_valid_stream_whose_older_rows_are_retired_last():
    streams = defaultdict(list)
    for message in messages(extract(extra_streams=", ".join(HUGE_TABLES).upper())):
        streams[message["stream"]].append(message)
    relations = [name for (name,) in query("flow.duckdb", "show tables") if is_public(name)]
    assert sorted(streams) == relations
    counts = query("flow.duckdb", "select " + ", ".join(f"(select count(*) from {name})" for name in relations))[0]
    assert 0 in counts
    for name, count in zip(relations, counts, strict=True):
        first, *records, last = streams[name]
        assert (first["key_properties"], last["type"]) == (["row_key"], "ACTIVATE_VERSION")
        assert len(records) == len({each["record"]["row_key"] for each in records}) == count
        assert all(each["version"] == last["version"] for each in records)
        assert first["schema"]["description"].startswith("One row")
        assert "rebuilt by" not in first["schema"]["description"]
        assert all(column["description"] for column in first["schema"]["properties"].values())
        for each in records[:3]:
            Draft202012Validator(first["schema"]).validate(each["record"])


def test_values_have_their_real_types_in_utc():
    edit("update jira_issues set story_points = if(id = 'A-2', 'nan', 'inf')::double where id <> 'A-1'")
    output = extract(catalog_of("jira_issues"))
    found = {record["id"]: record for record in output.records("jira_issues")}
    expected = {
        "summary": ODD_TEXT,
        "labels": ["a,b", 'c"'],
        "due_date": "2026-04-01",
        "created": "2026-03-02T00:00:00.000000+00:00",
        "story_points": 0.1,
        "segment_count": 3,
        "history_is_missing": False,
        "extra_row_key": "own",
    }
    assert {name: found["A-1"][name] for name in expected} == expected
    assert found["A-2"]["story_points"] is found["B-1"]["story_points"] is None
    columns = output.messages("SCHEMA")[0]["schema"]["properties"]
    assert [columns[name].get("format") for name in ("due_date", "created")] == ["date", "date-time"]


def test_each_tables_query_gives_its_columns_and_keys_that_no_time_zone_changes():
    with duckdb.connect("flow.duckdb") as connection:
        listed = {table.name: table for table in tables(connection)}
        for table in listed.values():
            relation = connection.sql(table.query)
            assert [column.name for column in table.columns] == relation.columns
            assert [column.type for column in table.columns] == list(map(str, relation.types))
        keys = []
        for zone in "UTC", "Asia/Kathmandu":
            connection.execute(f"set timezone = '{zone}'")
            keys.append(connection.sql(listed["fct_field_values"].query).select("row_key").order("1").fetchall())
    assert keys[0] == keys[1] != []


def test_a_view_whose_values_cannot_spill_to_disk_gets_the_memory_it_needs():
    reading = tap()  # Its connection closes with it.
    with reading.connection as connection:
        assert connection.sql(UNSPILLABLE).fetchall() == [(40_000_000,)]


def test_too_little_memory_is_not_blamed_on_the_database():
    with pytest.raises(FlowError, match="too little memory to read"), opened("flow.duckdb") as connection:
        connection.execute(f"set memory_limit = '20MB'; {UNSPILLABLE}")


def test_a_key_outlasts_changes_to_its_row_and_stays_unique_where_the_natural_key_repeats():
    before = dict(keys_of("fct_issues", "issue_id"))
    edit("update fct_issues set summary = 'New'; delete from fct_issues where issue_id = 'A-1'")
    assert dict(keys_of("fct_issues", "issue_id")) == {name: before[name] for name in ("A-2", "B-1")}
    edit("insert into jira_boards (id) values (null), (''), ('null'), ('1'), ('1')")
    boards = keys_of("jira_boards", "id")
    assert len({key for _, key in boards}) == 5
    edit("delete from jira_boards where id is null")
    assert set(keys_of("jira_boards", "id")) == {board for board in boards if board[0] is not None}


def test_each_run_has_a_higher_version_unless_retiring_is_turned_off():
    catalog = catalog_of("flow_sync")
    first, second = (extract(catalog).messages("ACTIVATE_VERSION")[0]["version"] for _ in range(2))
    assert first < second
    assert extract(catalog, emit_activate_version_messages="No").messages("ACTIVATE_VERSION") == []


def test_a_connection_test_retires_nothing():
    output = Output(*captured(tap().run_connection_test))
    assert len(output.records("jira_issues")) == 1
    assert output.messages("ACTIVATE_VERSION") == []


def test_huge_tables_and_the_users_own_are_not_offered():
    edit("create table flow_mine as select 1 as n; comment on column flow_mine.n is 'Mine'")
    assert not {"flow_mine", *HUGE_TABLES} & tap().streams.keys()
    assert {*HUGE_TABLES} & tap(extra_streams=["flow_wip_history"]).streams.keys() == {"flow_wip_history"}
    with pytest.raises(FlowError, match=r"extra_streams: 'wip' is not one of .*flow_wip_history"):
        tap(extra_streams="wip")


def test_selection_and_stream_maps_apply_to_schemas_rows_and_retiring():
    maps = {"flow_cohort": {"__alias__": "done", "__filter__": "team == 'Red'", "assignee": "'x'"}, "flow_sync": None}
    catalog = catalog_of("flow_cohort", "flow_sync", without=["summary", "row_key"])
    schema, row, retiring = messages(extract(catalog, stream_maps=maps))
    assert schema["stream"] == row["stream"] == retiring["stream"] == "done"
    assert schema["schema"]["properties"].keys() == row["record"].keys()
    assert {"summary", "row_key"} & row["record"].keys() == {"row_key"}
    assert (row["record"]["issue_id"], row["record"]["assignee"]) == ("A-2", "x")


def test_a_saved_catalog_gains_new_columns_but_no_new_streams():
    catalog = catalog_of("jira_issues")
    catalog["streams"] = [stream for stream in catalog["streams"] if stream["stream"] == "jira_issues"]
    edit("alter table jira_issues add column cost decimal default 1.5; comment on column jira_issues.cost is 'Extra'")
    output = extract(catalog)
    (schema,) = output.messages("SCHEMA")
    assert output.records("jira_issues")[0]["cost"] == "1.500"  # A type that the transform never gives.
    assert schema["schema"]["properties"].keys() == output.records("jira_issues")[0].keys()


@pytest.mark.slow
def test_a_transform_during_a_run_succeeds_and_the_run_stays_with_its_build():
    running = tap(catalog_of("jira_issues", "flow_cohort"))
    store(through("C-1"))
    run("jira-flow", "transform", "--data", "data", "--database", "flow.duckdb", "--started", "Doing")
    output = Output(*captured(running.run))
    assert {record["id"] for record in output.records("jira_issues")} == {"A-1", "A-2", "B-1"}
    assert {record["issue_id"] for record in output.records("flow_cohort")} == {"A-1", "A-2"}


def test_the_database_is_the_projects_unless_it_is_set():
    utility = {"name": "jira-flow", "config": {"database": "flow.duckdb"}}
    Path("meltano.yml").write_text(yaml.safe_dump({"plugins": {"utilities": [utility]}}))
    assert "flow_cohort" in tap(database=None).streams
    with pytest.raises(FlowError, match=r"There is no other\.duckdb \(database\).*jira-flow transform"):
        tap(database="other.duckdb")


def test_an_outdated_database_is_refused_before_any_message():
    edit("drop view flow_trends")
    Path("tap.json").write_text('{"database": "flow.duckdb"}')
    result = run("tap-jira-flow-tables", "--config", "tap.json", check=False)
    assert_refused(result, "not a flow database of this version", "jira-flow transform")
    assert result.stdout == ""


def test_the_hub_lists_what_this_tap_says_of_itself():
    definition = yaml.safe_load((ROOT / "hub/tap-jira-flow-tables.yml").read_text())
    about = json.loads(run("tap-jira-flow-tables", "--about", "--format", "json").stdout)
    settings = {name for name in about["settings"]["properties"] if "flatten" not in name}  # The SDK always adds those.
    assert {setting["name"] for setting in definition["settings"]} == settings
    assert set(definition["capabilities"]) == set(about["capabilities"])

"""Extra fields keep their content, and have in the tables the types that they have in Jira."""

import json
import re
from datetime import date
from types import SimpleNamespace

import duckdb
import engines
import pytest
from harness import run

from tap_jira_flow.commands.export.formats import export
from tap_jira_flow.engines.plan import Plan
from tap_jira_flow.errors import SettingError
from tap_jira_flow.model import extras
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import payloads

ADA = {"self": "u?accountId=5b1", "accountId": "5b1", "emailAddress": "ada@example.com", "displayName": "Ada"}
CYCLE = {"id": "1", "name": "Time to resolution", "completedCycles": [{"elapsedTime": {"millis": 5}}]}


def value_of(value):
    return extras.extra_value(SimpleNamespace(value=lambda *_: value), "any", {})


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (ADA | {"timeZone": "UTC", "active": True}, "Ada"),
        ([ADA], '["Ada"]'),
        ({"self": "o", "id": "1", "value": "Europe", "child": {"id": "2", "value": "Oslo"}}, "Europe - Oslo"),
        ([{"self": "v", "id": "1", "name": "2.0", "overdue": True}], '["2.0"]'),
        ([{"id": 1, "name": "Sprint 1", "state": "closed", "boardId": 2, "goal": ""}], '["Sprint 1"]'),
        ({"id": "a-1", "name": "Core", "title": "Core", "avatarUrl": "", "isVisible": True}, "Core"),
        ([{"id": "1", "name": "Acme", "_links": {"self": "o"}}], '["Acme"]'),
        ({}, None),
    ],
)
def test_what_has_only_a_name_gives_that_name(value, text):
    assert value_of(value) == text


@pytest.mark.parametrize("value", [CYCLE, [CYCLE, CYCLE], {"timeSpent": "1h", "timeSpentSeconds": 3600}])
def test_an_object_that_holds_more_is_kept_as_json(value):
    assert json.loads(value_of(value)) == value


def test_people_inside_an_object_are_only_their_names():
    note = {"type": "doc", "content": [{"type": "mention", "attrs": {"id": "5b1", "text": "@Ada"}}]}
    approval = {"name": "Review", "approvers": [{"approver": ADA}], "ownerEmail": "ada@example.com", "note": note}
    assert json.loads(value_of([approval])) == [{"name": "Review", "approvers": [{"approver": "Ada"}], "note": "@Ada"}]


def test_namesakes_of_different_types_are_text_and_an_unlisted_field_has_no_type():
    field_ids = {"team": ["a"], "extra:mixed": ["a", "b"], "extra:alike": ["a", "c"], "extra:unlisted": ["d"]}
    assert extras.field_types(field_ids, {"a": "number", "b": "date", "c": "number"}) == "mixed:text,alike:number"


def types_in(pipeline, relation):
    return {name: kind for name, kind, *_ in pipeline.rows(f"describe {relation}")}


@pytest.mark.slow
def test_types_come_from_jira_and_not_from_the_values(serve, tmp_path):
    pipeline = serve(40)
    pipeline.jira.interfere = engines.with_resolution_time
    finished, other = [issue for issue in pipeline.site.issues.values() if issue.resolved][-2:]
    pipeline.site.edit(finished.id, cost=9.0, sla_elapsed=1000)
    pipeline.site.edit(other.id, cost=10.5)
    fields = ["Cost", payloads.GO_LIVE, "resolutiondate", payloads.SLA]
    pipeline.settings |= {"extra_fields": fields, "history_fields": ["Cost"]}
    pipeline.sync()
    pipeline.transform(min_started_coverage=0)
    wanted = {"cost": "DOUBLE", payloads.GO_LIVE: "DATE", "resolutiondate": "TIMESTAMP WITH TIME ZONE"}
    for relation in "jira_issues", "fct_issues", "flow_cohort", "flow_aging_wip":
        assert types_in(pipeline, relation).items() >= (wanted | {payloads.SLA: "VARCHAR"}).items()
    assert pipeline.rows(f"select sum(cost), count({payloads.GO_LIVE}) from jira_issues") == [(19.5, 0)]
    assert pipeline.rows("select bool_and(resolutiondate is not distinct from closed_at) from jira_issues") == [(True,)]
    assert pipeline.rows("from flow_messages where check_name = 'check_field_types'") == []

    run("jira-flow", "report", "--database", pipeline.database, "--output", "report.html")
    page = (tmp_path / "report.html").read_text("utf-8")
    assert re.findall(r'"extra\d", "name": "(\w+)"', page) == ["cost", payloads.GO_LIVE, "resolutiondate"]
    export(tmp_path / "flow.duckdb", "jira_issues", str(tmp_path / "issues.xlsx"), None)
    export(tmp_path / "flow.duckdb", "jira_issues", str(tmp_path / "issues.csv"), None)
    assert duckdb.sql("select sum(cost) from 'issues.csv'").fetchall() == [(19.5,)]

    pipeline.site.edit(finished.id, go_live="2026-12-31")
    pipeline.sync(stream_maps={"issues": {"cost": "md5(str(cost))"}})
    pipeline.transform(min_started_coverage=0)
    masked = pipeline.rows(f"select length(cost), {payloads.GO_LIVE} from jira_issues where id = '{finished.id}'")
    assert masked == [(32, date(2026, 12, 31))]


def test_a_wrong_type_for_another_engine_is_named():
    with pytest.raises(SettingError, match=r"--field-types.*number, date, datetime"):
        Plan(Definitions.load({"started": ["Doing"]}), "postgres", field_types="cost:money")

"""Estimates go by the board's field, and then by the project's kind."""

import json

import pytest
from builders import at

from tap_jira_flow.commands.check.fields import describe_fields
from tap_jira_flow.jira.fields import estimates_by_name, find_fields
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.wire import Field
from tap_jira_flow.model import parts, values
from tap_jira_flow.model.changes import Change
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.simulator import dataset, payloads
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.site import HOUR, SimulatedSite
from tap_jira_flow.sync.sample import read_sample

VELOCITY = "select sprint, unit, committed_points, not_completed_points from flow_velocity order by 1"
POINTS = "select key, story_points from jira_issues order by 1"


@pytest.fixture
def site():
    """In each project, an issue in a sprint has every estimate raised. OPS is team-managed."""
    site = SimulatedSite(["OPS", "PAY", "WEB"], dataset.STATUSES)
    site.team_managed.add("OPS")
    for project in site.projects:
        sprint = site.add_sprint(site.add_board(project), project)
        issue = site.create(project, points=3.0, other_points=400.0, original_estimate=3600, sprints=(sprint,))
        site.start_sprint(sprint)
        site.clock_offset += HOUR
        site.edit(issue.id, points=5.0, other_points=453.0, original_estimate=5400)
    site.create("PAY", other_points=77.0)
    site.clock_offset += HOUR
    return site


def estimate_by(site, **estimations):
    for board in site.boards.values():
        board.estimation = estimations.get(board.project, "points")


def written(output, stream):
    return [message["record"] for message in output.messages("RECORD") if message["stream"] == stream]


def test_the_tap_goes_by_the_projects_kind_and_so_does_a_replay(serve, site):
    pipeline = serve(site=site)
    output = pipeline.extract()
    points = {row["key"]: row["story_points"] for row in output.records()}
    assert points == {"OPS-1": 5, "PAY-1": 5, "PAY-2": None, "WEB-1": 5}
    changes = {(row["column_name"], row["to_number"]) for row in written(output, "field_changes")}
    assert changes == {("story_points", 5), ("estimates", 453), ("estimates", 1.5)}
    replayed = pipeline.extract(replay=True)
    for stream in "issues", "field_changes", "board_columns":
        assert written(replayed, stream) == written(output, stream)


@pytest.mark.slow
def test_a_board_whose_estimate_is_changed_is_right_after_a_reconciliation(serve, site):
    pipeline = serve(site=site)
    pipeline.sync()
    estimate_by(site, OPS="issueCount", PAY="other_points", WEB="original_estimate")
    assert not pipeline.sync(reconcile_interval_hours=0).records()
    pipeline.transform()
    assert pipeline.rows(VELOCITY) == [("OPS", "issues", 3, 5), ("PAY", "points", 400, 453), ("WEB", "hours", 1, 1.5)]
    assert pipeline.rows(POINTS) == [("OPS-1", 5), ("PAY-1", 453), ("PAY-2", 77), ("WEB-1", 5)]


@pytest.mark.slow
def test_a_board_that_estimates_by_a_field_of_any_name_is_right_after_the_first_run(serve, site, is_cloud):
    Administrator(site).rename_field(payloads.POINTS, "Size")
    site.edit(site.require("WEB-1").id, points=8.0)
    pipeline = serve(site=site, is_cloud=is_cloud)
    pipeline.sync()
    assert not pipeline.sync(reconcile_interval_hours=0).records()
    pipeline.transform()
    assert pipeline.rows(POINTS) == [("OPS-1", 5), ("PAY-1", 5), ("PAY-2", None), ("WEB-1", 8)]
    # Data Center's history has the field's former name, which the tap never saw.
    assert pipeline.rows(VELOCITY)[2] == ("WEB", "points", 3 if is_cloud else 5, 8)


def test_data_center_has_velocity_in_hours_too(serve, site):
    estimate_by(site, WEB="original_estimate")
    pipeline = serve(site=site, is_cloud=False)
    pipeline.sync()
    pipeline.transform()
    assert pipeline.rows(VELOCITY) == [("OPS", "points", 3, 5), ("PAY", "points", 3, 5), ("WEB", "hours", 1, 1.5)]


def test_a_mask_on_story_points_hides_every_estimate(serve, site):
    output = serve(site=site).extract(stream_maps={"issues": {"story_points": None}})
    assert {row["estimates"] for row in output.records()} == {None}
    sides = [f"{side}_{form}" for side in ("from", "to") for form in ("id", "text", "number")]
    assert {row[side] for row in written(output, "field_changes") for side in sides} == {None}


def test_check_counts_each_fields_values_and_warns_of_one_passed_over(serve, site):
    Administrator(site).rename_field(payloads.POINTS, "Dev points")
    with Site(Settings.load(serve(site=site).settings)) as jira:
        shown = "\n".join(describe_fields(read_sample(jira, list(site.projects), 100)))
    assert f"Story point estimate ({payloads.POINT_ESTIMATE}): 4" in shown
    assert f"Dev points ({payloads.POINTS}) was passed over for story_points, and has a value in 3" in shown
    assert shown.count("Warning") == 1


FIELDS = [
    Field("customfield_1", "Story Points (migrated 2)"),
    Field("customfield_2", "Aufwand", clause_names=["cf[2]", "Story Points"]),
    Field("customfield_3", "Story-Punkte"),
    Field("customfield_4", "Story points left"),
    Field("customfield_5", "Size"),
]


@pytest.mark.parametrize(
    ("typed", "numbers"), [(None, [2, 1, 3]), ("size", [5]), ("Size, 4", [5, 4]), (["5", "Aufwand"], [5, 2])]
)
def test_points_fields_are_found_under_other_names_or_listed(typed, numbers):
    found = find_fields(FIELDS, Settings.load({"replay": True, "story_points_field": typed}))
    assert found["story_points"] == [f"customfield_{number}" for number in numbers]


def test_changes_with_no_field_id_go_to_the_field_of_their_name():
    field_ids = dict(find_fields(FIELDS, Settings.load({"replay": True})))
    field_ids |= estimates_by_name(FIELDS, field_ids["estimates"])
    changes = [
        Change(at("03-02 00:00"), number, 0, "1", "story_points", name, None, None, None, None, text)
        for number, (name, text) in enumerate([("Story Points", "3"), ("Story-Punkte", "8")])
    ]
    dates = dict.fromkeys(["created", "updated"], "2026-03-01T00:00:00.000+0000")
    issue = Issue.read("1", "A-1", dates | {"customfield_2": 3.0, "customfield_3": 8.0}, [], changes)
    rows = [(row.field_id, row.column_name) for row in parts.field_changes(issue, "x", field_ids)]
    assert rows == [("customfield_2", "story_points"), ("customfield_3", "estimates")]
    assert json.loads(issue.snapshot("run", "x", field_ids)["estimates"])["customfield_3"] == 8


@pytest.mark.parametrize(
    ("value", "is_flag"),
    [([{"value": "Impediment"}], True), ("No access", True), ({"value": "Nein"}, False), (" Not blocked", False)],
)
def test_any_answer_but_no_is_a_flag(value, is_flag):
    assert values.is_flag(value) is is_flag


def test_only_yes_in_a_yes_or_no_field_blocks(serve, site):
    issue = site.create("WEB")
    for answer in False, True, False:
        site.edit(issue.id, is_on_hold=answer)
        site.clock_offset += HOUR
    pipeline = serve(site=site)
    pipeline.sync(flagged_field="On hold")
    pipeline.transform()
    assert pipeline.rows("select count(*) from jira_issues where is_flagged") == [(0,)]
    hours = "select round(epoch(ended_at - began_at) / 3600) from fct_blocked_spells"
    assert pipeline.rows(hours) == [(1,)]

"""Requests that a first sync can do without."""

import threading

import pytest
from harness import frozen_site

from tap_jira_flow.jira import catalogs, wire
from tap_jira_flow.jira.http import Reply
from tap_jira_flow.jira.whole_histories import filter_pays
from tap_jira_flow.simulator.exchange import refusal


def asked(pipeline, route):
    return [request for request in pipeline.jira.requests if request.route.startswith(route)]


@pytest.fixture
def wide(serve, monkeypatch):
    """A board in each of five projects, of which four are in the scope."""
    monkeypatch.setattr(catalogs, "_FEW_PROJECTS", 3)
    site = frozen_site(0, projects=5)
    site.sprints.clear()
    site.boards.clear()
    boards = [site.add_board(key) for key in site.projects]
    pipeline = serve(site=site)
    pipeline.settings["project_keys"] = [board.project for board in boards[:4]]
    return pipeline, boards


def board_ids(output):
    return {int(row["id"]) for row in output.records("boards")}


def test_many_projects_take_their_boards_from_the_sites_list(wide):
    pipeline, boards = wide
    assert board_ids(pipeline.extract()) == {board.id for board in boards[:4]}
    assert not any("projectKeyOrId" in request.args for request in asked(pipeline, "agile"))


def test_another_projects_board_comes_with_its_sprint(wide):
    pipeline, boards = wide
    pipeline.site.create(boards[0].project, sprints=(pipeline.site.add_sprint(boards[4], "Shared"),))
    assert board_ids(pipeline.extract()) == {board.id for board in boards}


@pytest.mark.parametrize("is_refused", [False, True])
def test_each_project_is_asked_if_the_sites_list_is_long_or_refused(wide, is_refused):
    pipeline, boards = wide
    for _ in range(0 if is_refused else 50):
        pipeline.site.add_board(boards[4].project)

    def refuse(request, answer):
        is_of_site = request.route == "agile/1.0/board" and "projectKeyOrId" not in request.args
        return refusal(400, "No.") if is_of_site and is_refused else answer

    pipeline.jira.interfere = refuse
    assert board_ids(pipeline.extract()) == {board.id for board in boards[:4]}
    assert sum("projectKeyOrId" in request.args for request in asked(pipeline, "agile")) == 4


def test_a_sprint_that_its_board_lists_is_not_asked_for_alone(wide):
    pipeline, boards = wide
    site = pipeline.site
    sprint = site.add_sprint(boards[0], "Left")
    issue = site.create(boards[0].project)
    site.move_to_sprint(issue.id, sprint)
    site.move_to_sprint(issue.id, None)
    assert {row["name"] for row in pipeline.extract().records("sprints")} == {"Left"}
    assert asked(pipeline, "agile/1.0/sprint") == []


def test_the_first_search_goes_out_once_and_while_the_projects_are_looked_up(serve):
    pipeline = serve(site=frozen_site(3))
    has_searched = threading.Event()
    overlapped = []

    def hold_the_projects(request, answer):
        if request.route == "search/jql":
            has_searched.set()
        elif request.route == "project/search":
            overlapped.append(has_searched.wait(20))
        return answer

    pipeline.jira.interfere = hold_the_projects
    assert len(pipeline.extract().records()) == 3
    assert overlapped == [True]
    fields = [request.args["fields"] for request in asked(pipeline, "search/jql") if "updated" in request.args["jql"]]
    assert sorted(fields) == [["id"], ["key"], ["key"]]  # An empty answer, here for older issues, must come twice.


def histories(issue_count, entry_count):
    logs = [wire.IssueHistories(number, [wire.History()] * entry_count) for number in range(issue_count)]
    return [Reply(wire.BulkChangelogPage(logs), None, None)]


@pytest.mark.parametrize(("whole_entry_count", "pays"), [(5, False), (20, True)])
def test_the_history_filter_pays_where_it_leaves_out_more_than_is_read_twice(whole_entry_count, pays):
    assert filter_pays(histories(10, 4), histories(4, whole_entry_count)) is pays

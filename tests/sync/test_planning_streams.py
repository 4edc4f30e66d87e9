"""Field changes, links, sprints, boards, versions, and the streams on request."""

import json
import shutil
import threading
from collections import Counter
from dataclasses import replace
from unittest import mock

import pytest
from harness import frozen_company, frozen_site
from stores import Staged

from tap_jira_flow.model.schemas import EXTRA_STREAMS, LOOKUP_STREAMS, PART_COUNTS
from tap_jira_flow.simulator import company, payloads
from tap_jira_flow.simulator.api import Answer, refusal
from tap_jira_flow.simulator.site import DAY, HOUR

COLUMNS = {"sprints": "sprint", "points": "story_points", "versions": "fix_versions", "parent": "parent_key"}
COLUMNS |= {"subtask_parent": "parent_key"} | {
    name: name for name in ("is_flagged", "resolution", "assignee", "labels")
}
COLUMNS |= dict.fromkeys(["original_estimate", "other_points"], "estimates")


def sprints(pipeline):
    columns = "id::int, name, state, board_id::int, epoch_ms(started_at), epoch_ms(completed_at)"
    return set(Staged(pipeline.data).rows(f"select {columns} from jira_sprints"))


def true_sprints(site):
    return {(s.id, s.name, s.state, s.board.id, s.started, s.completed) for s in site.sprints.values()}


def on_agile_routes(fault):
    return lambda request, answer: fault if request.route.startswith("agile/") else answer


@pytest.fixture
def scrum(serve, is_cloud):
    """A site with one future sprint, which holds one issue."""
    site = frozen_site(0)
    site.sprints.clear()
    site.boards.clear()
    sprint = site.add_sprint(site.add_board("WEB"), "One, [web]")
    site.move_to_sprint(site.create("WEB").id, sprint)
    site.clock_offset += 2 * DAY
    return serve(site=site, is_cloud=is_cloud), sprint


def test_a_company_is_extracted_exactly_and_replays(serve, is_cloud):
    site = frozen_company(400, projects=3)
    pipeline = serve(site=site, is_cloud=is_cloud)
    pipeline.settings |= {"project_keys": company.scope(site), "start_date": "2020-01-01"}
    pipeline.sync(extra_streams=list(EXTRA_STREAMS), history_fields="Labels, fix_versions, parent")
    staged = Staged(pipeline.data)
    issues = [issue for issue in site.issues.values() if issue.project != company.ROADMAP]

    columns = "id::int, issue_level, parent_key, is_flagged, labels, components, fix_versions, sprint_ids"
    snapshots = {
        row[0]: (*row[1:4], *map(json.loads, row[4:])) for row in staged.rows(f"select {columns} from jira_issues")
    }
    assert snapshots == {
        i.id: (
            ["standard", "epic", "subtask"][site.level(i)],
            i.parent and site.issues[i.parent].key,
            i.is_flagged,
            list(i.labels),
            list(i.components),
            [version.name for version in i.versions],
            [str(sprint.id) for sprint in i.sprints] if site.level(i) >= 0 else mock.ANY,
        )
        for i in issues
    }
    columns = "issue_id::int, history_id::int, epoch_ms(changed_at), column_name, to_text"
    changes = staged.rows(f"select {columns} from jira_field_changes order by issue_id::int, change_index")
    assert list(dict.fromkeys(changes)) == list(
        dict.fromkeys(
            (i.id, change.id, change.at, COLUMNS.get(item.field), item.new_text or None)
            for i in sorted(issues, key=lambda issue: issue.id)
            for change in i.history
            for item in change.items
            if (item.field in COLUMNS and (is_cloud or item.field != "other_points"))
            or (item.field == "links" and i.links)
        )
    )
    assert {row[3] for row in changes} >= {"sprint", "story_points", "is_flagged", "resolution", "assignee"}
    links = staged.rows(
        "select issue_id::int, link_id::int, link_type, direction, other_issue_id::int from jira_issue_links"
    )
    assert links
    assert Counter(links) == Counter(
        (i.id, link.id, link.type, *(("outward", link.target) if link.source == i.id else ("inward", link.source)))
        for i in issues
        for link in i.links
    )
    assert sprints(pipeline) == true_sprints(site)
    assert set(staged.column("select id::int from jira_versions")) == {version.id for version in site.versions}
    cells = staged.rows("select board_id::int, name, status_id from jira_board_columns where status_id is not null")
    assert set(cells) == {
        (b.id, name, s.id) for b in site.boards.values() for name in b.columns for s in b.columns[name]
    }

    streams = {"issues", *PART_COUNTS, *LOOKUP_STREAMS} - {"statuses", "names", "related_issues"}
    shutil.rmtree(pipeline.data)
    pipeline.sync(replay=True, extra_streams=list(EXTRA_STREAMS))
    replayed = Staged(pipeline.data)
    assert all(Counter(replayed.table(stream)) == Counter(staged.table(stream)) for stream in streams)
    assert staged.table("users")
    assert staged.table("components")


@pytest.mark.slow
@pytest.mark.parametrize("fault", [None, refusal(401, "Scope."), refusal(404, "No."), Answer("<html>"), Answer("{}")])
def test_the_next_run_sees_a_sprint_start_and_close_whatever_the_agile_routes_say(scrum, fault):
    pipeline, sprint = scrum
    pipeline.jira.interfere = fault and on_agile_routes(fault)
    pipeline.sync()
    for step in pipeline.site.start_sprint, pipeline.site.close_sprint:
        step(sprint)
        output = pipeline.sync()
        assert output.records() == []
        assert [row["state"] for row in output.records("sprints")] == [sprint.state]
    assert sprints(pipeline) == true_sprints(pipeline.site)


def test_a_sprint_is_followed_after_its_member_leaves_and_until_it_is_deleted(scrum):
    pipeline, sprint = scrum
    site = pipeline.site
    site.boards[sprint.board.id].is_hidden = True
    site.start_sprint(sprint)
    (member,) = sprint.members
    pipeline.sync()
    site.move_to_sprint(member, None)
    pipeline.sync()
    sprint.name = "Renamed"
    sprint.board.is_hidden = False
    pipeline.sync(reconcile_interval_hours=0)
    assert sprints(pipeline) == true_sprints(site)
    site.delete_sprint(sprint)
    pipeline.sync()
    assert sprints(pipeline) == set()


def test_a_sprint_of_another_project_that_only_a_history_names_comes_with_its_board(scrum):
    pipeline, sprint = scrum
    site = pipeline.site
    other = site.add_sprint(site.add_board("OPS"), "Elsewhere")
    (member,) = sprint.members
    site.move_to_sprint(member, other)
    site.move_to_sprint(member, None)
    pipeline.sync(project_keys=["WEB"])
    assert sprints(pipeline) == true_sprints(site)
    assert len(Staged(pipeline.data).column("select distinct board_id from jira_board_columns")) == 2


@pytest.mark.slow
def test_boards_outlast_an_outage_and_follow_changes_at_a_reconciliation(scrum):
    pipeline, sprint = scrum
    pipeline.settings["reconcile_interval_hours"] = 0
    pipeline.sync()
    pipeline.jira.interfere = on_agile_routes(refusal(500, "Broken."))
    pipeline.sync()
    names = "select distinct name from jira_board_columns order by 1"
    assert Staged(pipeline.data).column(names) == ["Done", "In Progress", "To Do"]
    pipeline.jira.interfere = None
    sprint.board.columns = {"All": pipeline.site.statuses[:1], "Spare": []}
    pipeline.sync()
    assert Staged(pipeline.data).column(names) == ["All", "Spare"]


def test_a_new_version_is_read_with_the_first_issue_that_names_it(pipeline):
    pipeline.settings |= {"project_keys": None, "jql": "issuetype = Story"}
    pipeline.sync()
    pipeline.site.create("WEB", versions=(pipeline.site.add_version("WEB", "2.0"),))
    pipeline.sync()
    names = "select versions.name, key from jira_versions as versions join jira_projects as p on p.id = project_id"
    assert Staged(pipeline.data).rows(names) == [("2.0", "WEB")]


def test_open_sprints_are_checked_while_the_search_is_still_out(scrum):
    pipeline, _ = scrum
    pipeline.sync()
    member_is_asked = threading.Event()
    overlapped = []

    def hold_the_search(request, answer):
        if payloads.SPRINT in request.list_of("fields"):
            member_is_asked.set()
        elif request.route.startswith("search"):
            overlapped.append(member_is_asked.wait(20))
        return answer

    pipeline.jira.interfere = hold_the_search
    pipeline.sync()
    assert set(overlapped) == {True}


def test_an_idle_run_over_150_open_sprints_takes_fifteen_requests_at_most(serve, is_cloud):
    site = frozen_site(0, projects=50)
    for key in list(site.projects):
        board = site.add_board(key)
        site.start_sprint(site.add_sprint(board, "Empty"))
        for name in "This", "Next", "Later":
            site.create(key, sprints=(site.add_sprint(board, name),))
    site.clock_offset += DAY
    pipeline = serve(site=site, is_cloud=is_cloud)
    pipeline.sync(archive_responses=False, jql="priority != Lowest")
    site.clock_offset += HOUR
    pipeline.jira.requests.clear()
    assert pipeline.sync(jql="priority != Lowest").records("sprints") == []
    assert len(pipeline.jira.requests) <= 15


@pytest.mark.slow
def test_comments_and_worklogs_are_whole_and_follow_edits_and_deletions(pipeline):
    site = pipeline.site
    pipeline.jira.api.notes.comments_per_page = pipeline.jira.api.notes.worklogs_per_page = 10
    comments = [site.comment(20_001, f"Note {number}") for number in range(25)]
    worklogs = [site.log_work(20_001, 60) for _ in range(25)]
    assert not {"comments", "worklogs"} & {m["stream"] for m in pipeline.sync().messages("SCHEMA")}
    pipeline.settings["extra_streams"] = "Comments, worklogs"
    pipeline.sync()
    site.delete_note(comments[0])
    site.delete_note(worklogs[0])
    site.edit_note(worklogs[24], seconds=600)
    assert len(pipeline.sync().records()) == 1
    staged = Staged(pipeline.data)
    assert staged.column("select body from jira_comments order by created") == [note.text for note in comments[1:]]
    assert staged.rows("select count(*), sum(time_spent_seconds) from jira_worklogs") == [(24, 23 * 60 + 600)]


def test_extra_fields_give_whole_values_beside_the_built_in_columns(pipeline):
    site = pipeline.site
    site.edit(20_001, labels=["a"], is_flagged=True)
    site.link(20_002, 20_001)
    for _ in range(25):
        site.log_work(20_001)
    rows = pipeline.sync(extra_fields=["Labels", "Flagged", "worklog", "issuelinks"]).records()
    row = next(row for row in rows if row["id"] == "20001")
    assert (row["labels"], row["flagged"], row["is_flagged"]) == ('["a"]', '["Impediment"]', True)
    assert json.loads(row["issuelinks"]) == [f"is blocked by {site.issues[20_002].key}"]
    assert len(json.loads(row["worklog"])["worklogs"]) == 25


def test_a_star_tracks_every_field_and_a_misspelt_one_is_named(pipeline):
    pipeline.site.edit(20_001, priority="Highest", points=1.5)
    pipeline.site.link(20_002, 20_001)
    rows = [row for row in pipeline.sync(history_fields="*").records("field_changes") if row["issue_id"] == "20001"]
    assert {(row["column_name"], row["to_number"]) for row in rows} >= {("priority", None), ("story_points", 1.5)}
    assert {"status", "Link"} <= {row["field"] for row in rows}
    assert "history_fields" in str(pipeline.extract(history_fields=["Lables"]).error)


def test_changes_that_the_bulk_route_leaves_out_are_fetched_again(serve):
    pipeline = serve()
    for points in 21.0, 34.0:
        pipeline.site.edit(20_001, points=points)
    last = pipeline.site.issues[20_001].history[-1]
    pipeline.site.clock_offset += HOUR

    def leave_out(request, answer):
        if request.route != "changelog/bulkfetch":
            return answer
        body = json.loads(answer.body)
        for log in body["issueChangeLogs"]:
            log["changeHistories"] = [entry for entry in log["changeHistories"] if entry["id"] != str(last.id)]
        return replace(answer, body=json.dumps(body))

    pipeline.jira.interfere = leave_out
    changes = pipeline.sync().records("field_changes")
    assert [row["to_number"] for row in changes if row["issue_id"] == "20001"] == [21, 34]

"""The simulated Jira honours what it is sent, and its answers tell the truth that it keeps."""

import json
from datetime import datetime

import pytest
from harness import frozen_company

from tap_jira_flow.simulator import dataset, payloads
from tap_jira_flow.simulator.api import Api, Request
from tap_jira_flow.simulator.site import MINUTE, SimulatedSite


class Client:
    def __init__(self, site, is_cloud=True):
        self.site = site
        self.api = Api(site, is_cloud=is_cloud)

    def status(self, route, **args):
        return self.api.answer(Request(route, args)).status

    def __call__(self, route, **args):
        answer = self.api.answer(Request(route, args))
        assert answer.status == 200, answer.body
        return json.loads(answer.body)

    def keys(self, jql):
        found = self("search/jql" if self.api.is_cloud else "search", jql=jql, fields=["key"])
        return sorted(issue["key"] for issue in found["issues"])

    def items(self, id_):
        histories = self(f"issue/{id_}", expand="changelog")["changelog"]["histories"]
        return [item for history in sorted(histories, key=lambda h: int(h["id"])) for item in history["items"]]


@pytest.fixture
def site():
    """An epic, two stories and a sub-task: PAY-1 to PAY-4."""
    site = SimulatedSite(["PAY"], dataset.STATUSES)
    epic = site.create("PAY", type="Epic")
    story = site.create("PAY", parent=epic.id, points=3.0)
    site.create("PAY")
    site.create("PAY", type="Sub-task", parent=story.id)
    return site


def test_field_ids_select_items_and_miss_those_without_an_id(site):
    site.edit(20_001, status=dataset.DONE, points=5.0)
    site.link(20_001, 20_002)

    def fields(**args):
        logs = Client(site)("changelog/bulkfetch", issueIdsOrKeys=["PAY-2"], **args)["issueChangeLogs"]
        return [item["field"] for log in logs for history in log["changeHistories"] for item in history["items"]]

    assert fields() == ["Story Points", "resolution", "status", "Link"]
    assert fields(fieldIds=["status", "issuelinks"]) == ["status"]
    assert fields(fieldIds=[payloads.POINTS]) == ["Story Points"]
    assert fields(fieldIds=["Status"]) == []
    site.migrated_at = site.now() + 1
    assert fields(fieldIds=["status"]) == []
    assert Client(site).status("changelog/bulkfetch", issueIdsOrKeys=["1"], fieldIds=[*"abcdefghijk"]) == 400


def test_history_items_have_the_shapes_of_each_deployment(site, is_cloud):
    first, second = (site.add_sprint(site.add_board("PAY"), name) for name in ("One", "Two"))
    site.move_to_sprint(20_002, first)
    site.start_sprint(first)
    site.close_sprint(first, carry_to=second)
    site.edit(20_002, is_flagged=True, points=0.5, parent=20_000)
    site.edit(20_002, is_flagged=False)
    items = Client(site, is_cloud).items(20_002)
    assert [(i["field"], i["from"], i["to"], i["toString"]) for i in items] == [
        ("Sprint", "", "1", "One"),
        ("Sprint", "1", "1, 2", "One, Two"),
        ("Flagged", None, "[10019]", "Impediment"),
        ("Story Points", None, None, "0.5"),
        ("IssueParentAssociation" if is_cloud else "Epic Link", None, "20000", "PAY-1"),
        ("Flagged", "[10019]", "", ""),
    ]
    assert ["fieldId" in item for item in items] == [is_cloud] * 4 + [False, is_cloud]


def test_levels_and_parents_show_as_each_deployment_shows_them(site, is_cloud):
    epic, story, _, subtask = (Client(site, is_cloud)(f"issue/{id_}")["fields"] for id_ in site.issues)
    levels = [(each["issuetype"]["subtask"], each["issuetype"].get("hierarchyLevel")) for each in (epic, subtask)]
    assert levels == ([(False, 1), (True, -1)] if is_cloud else [(False, None), (True, None)])
    assert subtask["parent"]["key"] == "PAY-2"
    assert (story["parent"]["key"] if is_cloud else story[payloads.EPIC_LINK]) == "PAY-1"
    assert ("parent" in story) == is_cloud


def test_jql_selects(site, is_cloud):
    sprint = site.add_sprint(site.add_board("PAY"), "One")
    site.move_to_sprint(20_002, sprint)
    site.edit(20_001, status=dataset.DONE)
    expected = {
        "statusCategory != Done": ["PAY-1", "PAY-3", "PAY-4"],
        "resolution is not EMPTY": ["PAY-2"],
        "resolution = Unresolved and type = Story": ["PAY-3"],
        "resolved >= -1d": ["PAY-2"],
        "created < -1d": [],
        "sprint in (1)": ["PAY-3"],
        "sprint in futureSprints()": ["PAY-3"],
        "sprint in openSprints()": [],
        "key in (PAY-1, pay-4)": ["PAY-1", "PAY-4"],
        "key > PAY-3": ["PAY-4"],
        "parent in (PAY-1, 20001)": ["PAY-2", "PAY-4"] if is_cloud else ["PAY-4"],
        '"Epic Link" = PAY-1': ["PAY-2"],
    }
    assert {jql: Client(site, is_cloud).keys(jql) for jql in expected} == expected


def test_only_data_center_refuses_an_unknown_key(site):
    assert Client(site).keys("key in (PAY-1, PAY-9)") == ["PAY-1"]
    assert Client(site, False).status("search", jql="key in (PAY-1, PAY-9)") == 400


def test_starting_and_closing_a_sprint_moves_no_issue(site):
    sprint = site.add_sprint(site.add_board("PAY"), "One")
    site.move_to_sprint(20_001, sprint)
    before = Client(site)("issue/20001")["fields"]
    site.start_sprint(sprint)
    site.close_sprint(sprint)
    after = Client(site)("issue/20001")["fields"]
    assert [fields[payloads.SPRINT][0]["state"] for fields in (before, after)] == ["future", "closed"]
    assert before["updated"] == after["updated"]


def test_notes_are_cut_at_twenty_and_whole_on_their_own_routes(site):
    jira = Client(site)
    worklogs = [site.log_work(20_001) for _ in range(25)]
    comments = [site.comment(20_001) for _ in range(25)]
    site.delete_note(worklogs[0])
    site.delete_note(comments[0])
    fields = jira("issue/bulkfetch", issueIdsOrKeys=["20001"], fields=["worklog", "comment"])["issues"][0]["fields"]
    assert (len(fields["worklog"]["worklogs"]), fields["worklog"]["total"]) == (20, 24)
    assert (len(fields["comment"]["comments"]), fields["comment"]["total"]) == (20, 24)
    assert len(jira("issue/20001/comment", startAt=20)["comments"]) == 4
    assert len(jira("issue/20001/worklog")["worklogs"]) == 24
    assert jira("worklog/updated", since=0)["values"] == []  # The last minute is left out.
    site.clock_offset += MINUTE
    assert len(jira("worklog/updated", since=worklogs[20].updated)["values"]) == 5
    assert [value["worklogId"] for value in jira("worklog/deleted")["values"]] == [worklogs[0].id]
    assert [each["issueId"] for each in jira("worklog/list", ids=[w.id for w in worklogs[:2]])] == ["20001"]


def test_a_renamed_person_stays_in_histories_and_an_anonymised_one_does_not(site):
    site.edit(20_001, assignee="Chen Wei")
    site.rename_person("Chen Wei", "Chen Lund")
    assert Client(site)("issue/20001")["fields"]["assignee"]["displayName"] == "Chen Lund"
    assert Client(site).items(20_001)[0]["toString"] == "Chen Wei"
    site.anonymise("Chen Wei")
    assert "Chen" not in str([Client(site)("issue/20001", expand="changelog"), Client(site)("users/search")])


def test_every_look_up_route_answers_for_the_company(is_cloud):
    jira = Client(frozen_company(100), is_cloud)
    for route in "issueLinkType", "resolution", "issuetype", "project/PAY/components", "project/10000/versions":
        assert jira(route)
    assert [status["name"] for status in jira("project/OPS/statuses")[0]["statuses"]] == ["To Do", "Doing", "Done"]
    (board,) = jira("agile/1.0/board", projectKeyOrId="APP")["values"]
    columns = jira(f"agile/1.0/board/{board['id']}/configuration")["columnConfig"]["columns"]
    assert len(columns[-1]["statuses"]) == 2
    sprints = jira(f"agile/1.0/board/{board['id']}/sprint", state="active,future")["values"]
    assert [(each["state"], "activatedDate" in each) for each in sprints] == [
        ("active", not is_cloud),
        ("future", False),
    ]
    (kanban,) = jira("agile/1.0/board", projectKeyOrId="DATA")["values"]
    assert jira.status(f"agile/1.0/board/{kanban['id']}/sprint") == 400


def test_the_histories_tell_what_was_in_each_sprint_at_its_start():
    site = frozen_company(300)
    jira = Client(site, is_cloud=False)
    sprints = [jira(f"agile/1.0/sprint/{id_}") for id_, sprint in site.sprints.items() if sprint.started]
    found = set()
    for issue in site.issues.values():
        if site.level(issue) == 0:
            raw = jira(f"issue/{issue.id}", expand="changelog")
            found |= {(each["id"], issue.id) for each in sprints if was_in(raw, each["id"], each["activatedDate"])}
    rows = [(sprint.id, row) for sprint in site.sprints.values() for row in site.sprint_rows(sprint)]
    assert len(found) > 50
    assert found == {(id_, row.issue_id) for id_, row in rows if not row.is_added}


def was_in(raw, sprint_id, when):
    def is_later(text):
        return datetime.strptime(text, "%Y-%m-%dT%H:%M:%S.%f%z") > datetime.strptime(when, "%Y-%m-%dT%H:%M:%S.%f%z")

    if is_later(raw["fields"]["created"]):
        return False
    for history in raw["changelog"]["histories"]:
        for item in history["items"]:
            if item["field"] == "Sprint" and is_later(history["created"]):
                return str(sprint_id) in item["from"].split(", ")
    return f"[id={sprint_id}," in str(raw["fields"][payloads.SPRINT])

"""What the tap writes when administrators rename, merge and delete."""

import json
import random
from collections import defaultdict

import pytest
from harness import catalog_of, frozen_site

from tap_jira_flow.model.schemas import SCHEMAS
from tap_jira_flow.simulator import payloads
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.api import refusal
from tap_jira_flow.simulator.site import HOUR
from tap_jira_flow.sync import lookups, usage
from tap_jira_flow.sync.memory import LookupMemory, Use, pack_ids, pack_uses, unpack_ids, unpack_uses

COMPARED = [name for name in SCHEMAS["issues"] if name not in {"run_id", "extraction_id"}]


class Desk:
    """Syncs WEB, and keeps the last row of each issue. OPS is outside the scope, and PAY is left alone."""

    def __init__(self, serve, is_cloud):
        self.site = site = frozen_site(0, projects=2)
        site.projects["OPS"] = "19999"
        site.components["OPS"] = site.components["WEB"]
        site.sprints.clear()
        site.boards.clear()
        self.admin = Administrator(site)
        self.board = site.add_board("WEB")
        self.pipeline = serve(site=site, is_cloud=is_cloud)
        self.pipeline.settings |= {"project_keys": ["WEB", "PAY"], "archive_responses": False}
        self.pipeline.settings |= {"reconcile_interval_hours": 0, "refresh_days": 0}
        self.issues = {}
        self.create("PAY")

    def create(self, project="WEB", **fields):
        self.site.clock_offset += HOUR
        return self.site.create(project, **fields).id

    def sync(self, **settings):
        """Gives the rows written, by stream."""
        self.site.clock_offset += HOUR
        self.pipeline.jira.requests.clear()
        output = self.pipeline.extract(**settings)
        assert output.error is None, output.error
        self.pipeline.state = output.messages("STATE")[-1]["value"]
        rows = defaultdict(list)
        for message in output.messages("RECORD"):
            rows[message["stream"]].append(message["record"])
        self.issues |= {row["id"]: row for row in rows["issues"]}
        return rows

    def read_again(self):
        """The issues that a run reads. They then equal a fresh extract, and the next run writes nothing."""
        ids = {int(row["id"]) for row in self.sync()["issues"]}
        assert [stream for stream, rows in self.sync().items() if rows] == ["runs"]
        kept = self.pipeline.state
        self.pipeline.state = {}
        for fresh in self.pipeline.extract().records():
            assert [self.issues[fresh["id"]][name] for name in COMPARED] == [fresh[name] for name in COMPARED]
        self.pipeline.state = kept
        return ids


@pytest.fixture
def desk(serve, is_cloud):
    return Desk(serve, is_cloud)


def names(rows):
    return {(row["kind"], row["name"]) for row in rows["names"]}


def test_every_rename_is_written_once_and_so_is_its_undoing(desk):
    version = desk.site.add_version("WEB", "1.0")
    id_ = desk.create(type="Bug", priority="High", team="Red", components=("API",), versions=(version,))
    first = desk.sync()
    assert not [route for route in desk.pipeline.routes() if route.endswith("components")]
    issue = desk.issues[str(id_)]
    ids = {(row["kind"], row["name"]): row["named_id"] for row in first["names"]}
    assert [issue["issue_type_id"], issue["team_id"]] == [ids["issue_type", "Bug"], ids["team", "Red"]]
    assert issue["component_ids"] == [ids["component", "API"]]
    old = {"issue_type": "Bug", "priority": "High", "component": "API", "version": "1.0", "team": "Red"}
    new = {kind: f"{name}, new" for kind, name in old.items()}
    for before, after in (old, new), (new, old):
        desk.admin.rename("type", before["issue_type"], after["issue_type"])
        desk.admin.rename("priority", before["priority"], after["priority"])
        desk.admin.rename("team", before["team"], after["team"])
        desk.admin.rename_component("WEB", before["component"], after["component"])
        version.name = after["version"]
        desk.create(team=after["team"])
        rows = desk.sync()
        assert names(rows) >= set(after.items())
        assert len(rows["issues"]) == 1
    assert {row["id"] for row in rows["names"]} <= {row["id"] for row in first["names"]}
    assert [stream for stream, rows in desk.sync().items() if rows] == ["runs"]


def test_a_name_that_only_an_issue_gave_is_replaced_at_the_next_reconciliation(desk):
    desk.create(type="Bug")
    desk.sync()
    desk.admin.rename("type", "Bug", "Defect")
    desk.create(type="Defect")
    assert names(desk.sync(reconcile_interval_hours=24)) == {("issue_type", "Defect")}
    desk.admin.rename("type", "Defect", "Bug")
    assert names(desk.sync()) == {("issue_type", "Bug")}


def test_only_the_issues_that_name_what_has_gone_are_read_again(desk):
    site = desk.site
    version = site.add_version("WEB", "1.0")
    sprint = site.add_sprint(desk.board, "Over")
    epic = desk.create(type="Epic")
    blocker = desk.create("OPS")
    values = [{"type": "Bug"}, {"priority": "High"}, {"components": ("API",)}, {"versions": (version,)}]
    values += [{"status": site.statuses[1]}, {"parent": epic}, {}, {}]
    ids = [desk.create(**fields) for fields in values]
    site.link(blocker, ids[-1])
    site.move_to_sprint(ids[-2], sprint)
    site.start_sprint(sprint)
    site.close_sprint(sprint)
    desk.create()
    desk.sync()
    desk.admin.merge("type", "Bug", "Story")
    desk.admin.merge("priority", "High", "Medium")
    desk.admin.delete_component("WEB", "API")
    desk.admin.delete_version(version)
    desk.admin.merge_status(site.statuses[1], site.statuses[0])
    desk.admin.delete_epic(epic)
    site.delete_sprint(sprint)
    site.delete(blocker)
    assert desk.read_again() == set(ids)


def test_what_many_issues_name_has_their_project_read_again(desk):
    ids = {desk.create(type="Bug") for _ in range(7)} | {desk.create()}
    desk.sync()
    desk.admin.merge("type", "Bug", "Story")
    assert desk.read_again() == ids


def test_a_deleted_sprint_that_only_a_history_names_is_withheld(desk):
    sprint = desk.site.add_sprint(desk.board, "Left")
    id_ = desk.create()
    desk.site.move_to_sprint(id_, sprint)
    desk.site.start_sprint(sprint)
    desk.site.move_to_sprint(id_, None)
    desk.site.close_sprint(sprint)
    desk.sync()
    desk.site.delete_sprint(sprint)
    rows = desk.sync()
    assert str(sprint.id) in [row["withheld"] for row in rows["receipts"]]
    assert rows["issues"] == []


def test_a_closed_sprint_of_a_hidden_board_is_followed_through_a_member(desk):
    desk.board.is_hidden = True
    sprint = desk.site.add_sprint(desk.board, "Over")
    id_ = desk.create(sprints=(sprint,))
    desk.site.start_sprint(sprint)
    desk.site.close_sprint(sprint)
    desk.sync()
    assert desk.sync()["sprints"] == []
    sprint.name = "Renamed"
    assert [row["name"] for row in desk.sync()["sprints"]] == ["Renamed"]
    desk.site.delete_sprint(sprint)
    assert desk.read_again() == {id_}


def test_ordinary_deletions_and_failing_lists_have_nothing_read_again(desk):
    site = desk.site
    sprint = site.add_sprint(desk.board, "Emptied")
    version = site.add_version("WEB", "1.0")
    ids = [desk.create(sprints=(sprint,), components=("API",), versions=(version,)) for _ in range(7)]
    only_bug = desk.create(type="Bug")
    desk.sync()
    for id_ in ids:
        site.move_to_sprint(id_, None)
    desk.sync()
    site.delete_sprint(sprint)
    site.delete(only_bug)
    desk.admin.merge("type", "Bug", None)
    lists = ("issuetype", "priority", "resolution", "versions", "components", "board")
    for fault in None, refusal(500, "Broken."), refusal(403, "No."), None:
        desk.pipeline.jira.interfere = lambda request, answer, fault=fault: (
            fault if fault and request.route.endswith(lists) else answer
        )
        assert desk.sync()["issues"] == []


def test_related_issues_follow_a_blocker_and_an_epic_that_leaves_the_scope(desk):
    def related(rows):
        return {(row["key"], row["status_category"]) for row in rows["related_issues"]}

    site = desk.site
    blocker = desk.create("OPS")
    epic = desk.create(type="Epic")
    child = desk.create(parent=epic)
    site.link(blocker, child)
    assert related(desk.sync()) == {("OPS-1", "new")}
    site.edit(blocker, status=next(status for status in site.statuses if status.category == "done"))
    site.edit(epic, project="OPS")
    assert related(desk.sync()) == {("OPS-1", "done"), ("OPS-2", "new")}
    assert desk.issues[str(child)]["parent_id"] or desk.issues[str(child)]["parent_key"] == "OPS-2"
    assert [stream for stream, rows in desk.sync().items() if rows] == ["runs"]


def test_a_renamed_or_unlisted_field_keeps_its_values_and_its_changes(desk):
    id_ = desk.create()
    desk.create()
    desk.pipeline.settings["team_field"] = "Team"
    desk.sync()
    steps = [
        lambda: desk.admin.rename_field(payloads.POINTS, "Size"),
        lambda: desk.admin.unlist_field(payloads.POINTS),
        desk.admin.list_every_field,
        lambda: desk.admin.rename_field(payloads.POINTS, "Effort"),
    ]
    desk.admin.rename_field(payloads.TEAM, "Squad")
    for points, step in enumerate(steps, 1):
        step()
        desk.site.edit(id_, points=float(points), team="Red")
        rows = desk.sync()
        assert [(row["story_points"], row["team"]) for row in rows["issues"]] == [(points, "Red")]
        assert [row["to_number"] for row in rows["field_changes"]] == list(range(1, points + 1))


def test_everything_is_read_again_when_a_field_appears_or_stays_away(desk):
    desk.create(points=3.0)
    desk.admin.unlist_field(payloads.POINTS)
    desk.sync()
    desk.admin.list_every_field()
    assert [row["story_points"] for row in desk.sync()["issues"]] == [None, 3]
    desk.admin.unlist_field(payloads.POINTS)
    assert [len(desk.sync()["issues"]) for _ in range(3)] == [0, 2, 0]


@pytest.mark.parametrize(
    "maps",
    [
        {"issues": dict.fromkeys(["team", "components", "fix_versions", "summary", "priority", "story_points"])},
        {"issues": {"__filter__": "priority == 'Medium'"}, "versions": {"name": "'x'"}},
    ],
)
def test_what_is_masked_shows_nowhere_else(serve, maps):
    desk = Desk(serve, is_cloud=True)
    version = desk.site.add_version("WEB", "Secret")
    id_ = desk.create(team="Secret", components=("Secret",), versions=(version,), priority="High")
    desk.site.edit(id_, points=77.25)
    desk.site.link(desk.create("OPS", summary="Secret"), id_)
    rows = desk.sync(stream_maps=maps)
    del rows["versions"]
    assert not [word for word in ("Secret", "77.25") if word in json.dumps(rows)]
    assert ("project", "WEB") in names(rows)
    assert rows["related_issues"]
    assert not any(row["team_id"] or row["component_ids"] for row in rows["issues"])


def test_masked_keys_are_neither_listed_nor_named(serve):
    desk = Desk(serve, is_cloud=True)
    desk.site.link(desk.create("OPS"), desk.create())
    rows = desk.sync(stream_maps={"issues": {"key": "md5(key)"}, "projects": {"__filter__": "key != 'PAY'"}})
    assert [row["issue_keys"] for row in rows["listings"]] == [None]
    assert [(row["key"], row["project_key"]) for row in rows["related_issues"]] == [(None, None)]
    assert ("project", "PAY") not in names(rows)


def test_a_catalog_without_the_newer_streams_gets_them_with_the_bookkeeping(serve):
    catalog = catalog_of("issues", "runs")
    catalog["streams"] = [each for each in catalog["streams"] if each["stream"] not in {"names", "related_issues"}]
    assert serve(5).extract(catalog).records("names")


def test_a_failing_board_list_is_not_asked_for_each_project_and_table(serve):
    pipeline = serve(site=frozen_site(0, projects=8))
    for status in 500, 503:
        pipeline.jira.interfere = lambda request, answer, status=status: (
            refusal(status, "Broken.") if request.route.startswith("agile/") else answer
        )
        pipeline.jira.requests.clear()
        assert pipeline.extract().error is None
        assert 0 < len([route for route in pipeline.routes() if route.startswith("agile/")]) <= 5


def test_a_scope_with_more_projects_than_the_state_holds_is_refused(serve, monkeypatch):
    monkeypatch.setattr(lookups, "MOST_NAMED", 1)
    assert "jql" in str(serve().extract(project_keys=None, jql="priority != Lowest").error)


def test_the_memory_stays_small_and_keeps_what_matters_most():
    chance = random.Random(1)
    ids = set(chance.sample(range(10_000, 30_000), lookups.MOST_NAMED))
    assert unpack_ids(pack_ids(ids)) == unpack_ids(list(ids)) == ids
    assert len(pack_ids(ids)) < 5000
    uses = [Use("issue", str(id_), [chance.randrange(10**6)], [1], importance=int(id_ % 10 == 0)) for id_ in ids]
    memory = LookupMemory(uses=pack_uses(uses))
    usage.Usage(memory).save()
    assert len(memory.uses) <= usage.MOST_BYTES
    assert [use for use in unpack_uses(memory.uses) if use.importance] == [use for use in uses if use.importance]


def test_a_run_writes_a_name_once_though_its_memory_is_full(serve, monkeypatch):
    monkeypatch.setattr(usage, "MOST_BYTES", 100)
    output = serve(350, is_cloud=False).extract()
    ids = [row["id"] for row in output.records("names")]
    assert len(ids) == len(set(ids)) > 10

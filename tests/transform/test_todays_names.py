"""Administrators rename, merge and migrate, and no issue is extracted again."""

import json

import pytest
from builders import Status, at, change, issue, listed, rows, through, transform
from extracts import store
from harness import run

LATER = "2000-run"
OLD_DONE = Status("50", "Shipped", "done")


def names(*triples):
    return {
        "names": [{"id": "-".join(each), "kind": each[0], "named_id": each[1], "name": each[2]} for each in triples]
    }


def sync_again(*records, keys=None, **run):
    """A later sync of the same chain, which reconciles if it has `keys`."""
    if keys:
        records += ({"listings": [{"page": 0, "issue_ids": ",".join(keys), "issue_keys": ",".join(keys.values())}]},)
        run["listing_pages"] = 1
    store(*records, run=LATER, run_columns={"mode": "sync", **run})


NAMED = {
    "issue_type_id": "1",
    "priority": "High",
    "priority_id": "2",
    "resolution_id": "3",
    "team": "Red",
    "team_id": "4",
    "components": ["API", "Web"],
    "component_ids": ["5", "6"],
    "fix_versions": ["1.0"],
    "fix_version_ids": ["7"],
    "sprint": "Sprint 1",
    "sprint_ids": ["8"],
    "assignee": "Ann",
    "assignee_id": "ann",
    "parent_id": "90",
    "parent_key": "X-1",
    "parent_summary": "Secret",
}
RENAMES = [
    ("project", "A", "A", "NEW"),
    ("issue_type", "1", "Story", "Tale"),
    ("priority", "2", "High", "Hot"),
    ("resolution", "3", "Done", "Fixed"),
    ("team", "4", "Red", "Blue"),
    ("component", "5", "API", 'The "core"'),
    ("version", "7", "1.0", "Één"),
]


def rename_everything():
    """A-2 is as an earlier release stored it."""
    without_ids = dict.fromkeys(["issue_type_id", "priority_id", "resolution_id", "team_id", "component_ids"])
    issues = [through("A-1", **NAMED), through("A-2", **NAMED | without_ids)]
    store(*issues, names(*((kind, id_, old) for kind, id_, old, _ in RENAMES)))
    sync_again(
        names(*((kind, id_, new) for kind, id_, _, new in RENAMES)),
        {"sprints": [{"id": "8", "name": "Spring", "state": "future"}]},
        {"related_issues": [{"id": "90", "key": "Y-7", "summary": "Moved"}]},
        through("A-3", **NAMED | {"assignee": "Anne", "parent_id": None, "parent_key": None}),
        keys={"A-1": "NEW-1", "A-2": "NEW-2", "A-3": "NEW-3"},
    )


def test_everything_bears_todays_name_and_answers_to_its_old_one():
    rename_everything()
    transform(overrides=[{"projects": ["a"], "teams": ["red"], "exclude_resolutions": ["Done"]}])
    columns = "key, project_key, status, sprint, fix_versions, parent_key, parent_summary"
    assert rows(f"select {columns} from jira_issues where id < 'A-3' order by id") == [
        (key, "NEW", "Done", "Spring", '["Één"]', "Y-7", "Moved") for key in ("NEW-1", "NEW-2")
    ]
    ((*plain, components),) = rows(
        "select distinct issue_type, priority, resolution, team, assignee, components from jira_issues"
    )
    assert (plain, json.loads(components)) == (["Tale", "Hot", "Fixed", "Blue", "Anne"], ['The "core"', "Web"])
    assert rows("select distinct issue_key from jira_status_segments where issue_id = 'A-1'") == [("NEW-1",)]
    assert rows("select distinct override, dropped_by from fct_issues") == [(1, "exclude_resolutions")]
    assert rows("select epic_key, summary from flow_epics") == [("Y-7", "Moved")]
    assert rows("select version, project_key from flow_versions") == [("Één", "NEW")]
    assert rows("select message from flow_messages where check_name like 'check_unmatched%'") == []


@pytest.mark.slow
def test_the_commands_take_former_names():
    rename_everything()
    transform()
    flags = "--database", "flow.duckdb", "--project", "A", "--team", "Red"
    assert run("jira-flow", "report", *flags, "--output", "report.html").returncode == 0
    forecast = run("jira-flow", "forecast", *flags, "--issue-type", "story", check=False)
    assert "project NEW, team Blue, issue type Tale" in forecast.stdout + forecast.stderr


@pytest.mark.slow
def test_no_look_up_table_puts_back_what_a_stream_map_hides():
    """Not even the names that were stored before there was a map."""
    store(through("A-1", **NAMED), names(("project", "A", "A"), ("version", "7", "1.0"), ("priority", "2", "High")))
    hidden = dict.fromkeys(["project_key", "status", "sprint", "assignee"], "x") | {"fix_versions": ["x"]}
    sync_again(
        through("A-1", **NAMED | hidden | {"parent_summary": None}, masking="digest"),
        names(("priority", "2", "Hot")),
        {"projects": [{"id": "A", "key": "A"}], "versions": [{"id": "7", "name": "1.0"}]},
        {"sprints": [{"id": "8", "name": "Spring"}], "users": [{"id": "ann", "name": "Ann"}]},
        {"related_issues": [{"id": "90", "summary": "Secret"}]},
        masking="digest",
    )
    transform()
    assert rows(f"select {', '.join(hidden)}, parent_summary from jira_issues") == [("x", "x", "x", "x", '["x"]', None)]
    assert rows("select former_name, name from int_former_names") == [("High", "Hot")]


@pytest.mark.slow
def test_a_name_that_another_bears_today_means_that_one():
    store(
        through("A-1", team="Red", team_id="1"), through("A-2", team="Green", team_id="2"), through("A-3", team="Red")
    )
    sync_again(names(("team", "1", "Blue"), ("team", "2", "Red")))
    transform(overrides=[{"teams": ["Red"], "timezone": "Asia/Tokyo"}])
    assert rows("select team, override from fct_issues order by issue_id") == [("Blue", 0), ("Red", 1), ("Red", 1)]


@pytest.mark.slow
def test_an_epic_known_by_its_key_alone_follows_a_new_key():
    store(issue("A-1", "03-02 00:00", issue_level="epic"), issue("A-2", "03-02 00:00", parent_key="A-1"))
    sync_again(issue("NEW-3", "03-02 00:00", parent_key="NEW-1"), keys={"A-1": "NEW-1", "A-2": "NEW-2"})
    transform()
    assert rows("select epic_key, epic_id, remaining from flow_epics") == [("NEW-1", "A-1", 2)]


@pytest.mark.slow
def test_a_blocker_beyond_the_scope_is_as_it_was_last_seen():
    def blocked(key, by):
        link = {"link_type": "Blocks", "direction": "inward", "description": "is blocked by", "other_issue_id": by}
        return issue(key, "03-02 00:00", links=[link | {"other_issue_key": f"X-{by}", "other_status_category": "new"}])

    store(blocked("A-1", "1"), blocked("A-2", "2"))
    seen = [{"id": "1", "key": "X-1", "status_category": "done"}, {"id": "2", "key": "Y-9", "status_category": "new"}]
    sync_again({"related_issues": seen})
    transform()
    assert rows("select issue_key, blocker_key from flow_blockers") == [("A-2", "Y-9")]


@pytest.mark.slow
def test_a_deleted_epic_or_version_leaves_no_past():
    left = [change("03-04 00:00", "parent_key", "X-1", None), change("03-04 00:00", "fix_versions", "7", None)]
    store(issue("A-1", "03-02 00:00", changes=left), issue("A-2", "03-02 00:00", parent_key="X-2"))
    transform()
    assert rows("select distinct scope_id from flow_scope") == [("X-2",)]


def in_a_sprint(*records):
    sprint = {"id": "1", "name": "One", "state": "closed", "board_id": "1"}
    cells = [{"id": id_, "board_id": "1", "column_index": n, "status_id": id_} for n, id_ in enumerate("125")]
    dates = {"started_at": at("03-02 12:00"), "completed_at": at("03-06 00:00")}
    store(*records, {"sprints": [sprint | dates], "board_columns": cells})
    transform(min_started_coverage=0)
    return [outcome for (outcome,) in rows("select outcome from flow_sprint_issues order by issue_id")]


def moved_on(key, old, closed):
    """In `old` as the sprint closed, and Done since."""
    moves = "03-03 00:00", "Doing", "03-05 00:00", old, "03-10 00:00", "Done"
    return issue(key, "03-02 00:00", *moves, closed=closed, sprint_ids=["1"])


@pytest.mark.slow
@pytest.mark.parametrize("still_listed", [(), (OLD_DONE,), (OLD_DONE._replace(category="indeterminate"),)])
def test_a_done_status_that_was_merged_still_completes_past_sprints(still_listed):
    deleted_review = Status("51", "Checking")
    issues = moved_on("A-1", OLD_DONE, "03-05 00:00"), moved_on("A-2", deleted_review, "03-10 00:00")
    assert in_a_sprint(*issues, listed(*still_listed)) == ["completed", "not_completed"]


@pytest.mark.slow
def test_a_done_status_that_is_in_use_but_not_on_the_board_completes_nothing():
    resting = issue("A-2", "03-02 00:00", "03-05 00:00", OLD_DONE, closed="03-05 00:00", sprint_ids=["1"])
    assert in_a_sprint(moved_on("A-1", OLD_DONE, "03-05 00:00"), resting, listed(OLD_DONE)) == ["not_completed"] * 2


@pytest.mark.slow
@pytest.mark.parametrize("started", ["Doing", "2"])
def test_the_ids_of_a_migrated_history_do_not_count(started):
    """On the old site Doing had the id that Review has here, and To Do that of Doing."""
    old = {"first": Status("2", "To Do"), "closed": "03-06 00:00"}
    begun = "03-02 00:00", "03-03 00:00", Status("4", "Doing"), "03-06 00:00"
    store(
        issue("A-1", *begun, Status("99", "Done"), now="Done", **old),
        issue("A-2", *begun, "Done", history_is_broken=True, **old),
        issue(
            "A-3",
            "03-02 00:00",
            "03-03 00:00",
            "Review",
            "03-05 00:00",
            "Doing",
            "03-06 00:00",
            "Done",
            closed="03-06 00:00",
        ),
        # A gap, and a status under its former name, are no migration.
        through("A-4", Status("2", "Coding"), history_is_broken=True),
        issue("A-5", "03-02 00:00"),
    )
    transform(started=[started], min_started_coverage=0)
    assert rows("select cycle_business_days from flow_cohort order by issue_id") == [(3,), (3,), (1,), (2,)]
    assert rows("select status from fct_visits where issue_id = 'A-1' order by segment_index") == [
        ("To Do",),
        ("Doing",),
        ("Done",),
    ]
    assert rows("select issue_key from flow_aging_wip") == []

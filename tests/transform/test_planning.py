"""Sprints, blocked time, epics, versions and field values, against answers worked by hand.

The extract covers Monday 2 March to Wednesday 18 March 2026, 00:00.
"""

import pytest
from builders import at, change, flag, issue, rows, through, transform
from extracts import store

START = "03-03 09:00"
CLOSE = "03-06 17:00"
DOING = "03-02 00:00", "03-02 12:00", "Doing"


def sprint(id_, start, close=None, board="1"):
    state = "closed" if close else "active"
    row = {"id": id_, "name": f"Sprint {id_}", "state": state, "board_id": board}
    return {"sprints": [row | {"started_at": at(start), "completed_at": at(close)}]}


def board(*columns):
    places = [(index, id_) for index, statuses in enumerate(columns) for id_ in statuses or [None]]
    rows = [{"id": f"{index}-{id_}", "board_id": "1", "column_index": index, "status_id": id_} for index, id_ in places]
    return {"board_columns": rows}


def joins(time, old, new):
    return change(time, "sprint", old, new)


def link(other, description="is blocked by", direction="inward", kind="Blocks", category="new"):
    ends = {"other_issue_id": other, "other_issue_key": other, "other_status_category": category}
    return {"link_type": kind, "direction": direction, "description": description, **ends}


SPRINT_ISSUES = [
    # In it from creation, estimated again, done at the very close and reopened later.
    issue("A-1", *DOING, CLOSE, "Done", "03-09 00:00", "Doing", sprint_ids=["1"], story_points=8,
          changes=[change("03-04 00:00", "story_points", 3, 5), change("03-10 00:00", "story_points", 5, 8)]),
    # Joins at the very start, and is carried over twice.
    issue("A-2", *DOING, sprint_ids=["1", "2", "3"], story_points=2,
          changes=[joins(START, None, "1"), joins("03-06 17:00:02", "1", "1, 2"),
                   joins("03-13 00:00", "1, 2", "1,2,3")]),
    # Added, then removed.
    issue("A-3", *DOING, story_points=1, changes=[joins("03-04 10:00", None, "1"), joins("03-05 10:00", "1", None)]),
    # Out and back in again, with no estimate.
    issue("A-4", *DOING, sprint_ids=["1"], changes=[joins("03-04 10:00", "1", None), joins("03-05 10:00", None, "1")]),
    issue("A-5", "03-02 00:00", "03-02 12:00", "Done", closed="03-02 12:00", sprint_ids=["1"], story_points=13),
    # Created in it, and left in a status that only the board calls done.
    issue("A-6", "03-05 00:00", "03-06 00:00", "Review", sprint_ids=["1"], story_points=0.5),
    issue("A-7", *DOING, sprint_ids=["1"], issue_level="subtask"),
    # Left before the start, for a sprint that has been deleted.
    issue("A-8", *DOING, changes=[joins("03-03 08:00", "1", "99")]),
]  # fmt: skip
SPRINTS = sprint("1", START, CLOSE), sprint("2", "03-09 09:00", "03-12 17:00"), sprint("3", "03-16 09:00")


def test_a_sprint_follows_jiras_rules():
    store(*SPRINT_ISSUES, *SPRINTS, sprint("0", "02-02 00:00", "02-09 00:00"), board(["1"], ["2"], ["4", "5"], []))
    transform(min_started_coverage=0)
    columns = "issue_key, is_committed, is_added, outcome, points_at_start, points_at_end"
    assert rows(f"select {columns} from flow_sprint_issues where sprint_id = '1' order by 1") == [
        ("A-1", True, False, "completed", 3, 5),
        ("A-2", True, False, "not_completed", 2, 2),
        ("A-3", False, True, "removed", 1, 1),
        ("A-4", True, False, "not_completed", None, None),
        ("A-5", False, False, "completed_outside", 13, 13),
        ("A-6", False, True, "completed", 0.5, 0.5),
    ]
    velocity = "select sprint_id, is_partial, columns('_(issues|points)') from flow_velocity order by 1 limit 2"
    first = ("1", False, 3, 5, 2, 1.5, 1, 1, 2, 5.5, 2, 2, 1, 13, 1, 13, 1, 2, 1, 3)
    assert rows(velocity) == [("0", True, *[0] * 18), first]
    assert rows("select met_share from flow_velocity order by sprint_id limit 2") == [(None,), (0.6,)]
    burnup = "select day(day), columns('scope_|done_') from flow_sprint_burnup where sprint_id = '1' order by 1"
    assert rows(burnup) == [(3, 4, 18, 1, 13), (4, 4, 21, 1, 13), (5, 5, 20.5, 1, 13), (6, 5, 20.5, 3, 18.5)]
    assert rows("select times_carried_over from flow_sprint_issues where issue_key = 'A-2' order by 1") == [
        (0,),
        (1,),
        (2,),
    ]
    assert rows("select sprints, times_carried_over from flow_carry_over where issue_key = 'A-2'") == [(3, 2)]


@pytest.mark.slow
def test_without_its_board_done_is_the_category_and_without_histories_a_sprint_is_partial():
    store(*SPRINT_ISSUES, *SPRINTS, issue("A-9", "03-05 00:00", field_change_count=None))
    transform(min_started_coverage=0)
    assert rows("select outcome from flow_sprint_issues where issue_key = 'A-6'") == [("not_completed",)]
    assert rows("select is_partial from flow_velocity order by sprint_id") == [(True,), (False,), (False,)]


def test_blocked_time_is_the_union_of_flags_and_statuses_within_the_cycle():
    moves = "03-03 00:00", "Doing", "03-05 00:00", "Blocked", "03-09 00:00", "Doing", "03-11 00:00", "Done"
    flags = [("03-02 00:00", True), ("03-03 12:00", False), ("03-06 00:00", True), ("03-10 00:00", False)]
    store(
        issue("A-1", "03-02 00:00", *moves, closed="03-11 00:00", changes=[flag(*each) for each in flags]),
        issue("A-2", "03-16 00:00", "03-17 00:00", "Doing", is_flagged=True),  # From its creation.
        issue("A-3", "03-16 00:00", is_flagged=True),
        # The history never clears this flag, but the issue no longer has it.
        issue("A-4", *DOING, "03-04 12:00", "Review", changes=[flag("03-03 12:00", True)]),
    )
    transform(blocked="Blocked", waiting="Review")
    found = rows("select issue_key, blocked_business_days, waiting_business_days from fct_issues order by 1")
    assert found == [("A-1", 3.5, 3.5), ("A-2", 1, 1), ("A-3", None, None), ("A-4", 1, 10.5)]
    columns = "issue_id, day(began_at), day(ended_at), was_flagged, was_in_blocked_status, blocked_business_days"
    assert rows(f"select {columns} from fct_blocked_spells where issue_id < 'A-3' order by 1, spell_index") == [
        ("A-1", 2, 3, True, False, 0.5),
        ("A-1", 5, 10, True, True, 3),
        ("A-2", 16, None, True, False, 1),
    ]


@pytest.mark.slow
def test_only_unfinished_issues_at_the_blocking_end_of_a_link_block():
    links = [link("A-2", category="done"), link("A-3"), link("A-404"), link("X-1"), link("X-2", category="done")]
    links += [link("X-3", "blocks", "outward"), link("X-4", "depends on", "outward", "Dependency")]
    store(issue("A-1", *DOING, links=links), issue("A-2", *DOING), through("A-3", links=[link("A-2")]))
    blockers = "select issue_key, blocker_key, blocker_status from flow_blockers order by 2"
    assert transform().warnings == []
    assert rows(blockers) == [("A-1", "A-2", "Doing"), ("A-1", "X-1", None)]
    (warning,) = transform(blocking_links=["Depends On", "needs"]).warnings
    assert rows(blockers) == [("A-1", "X-4", None)]
    assert warning == 'blocking_links: no link reads "needs". The links read: blocks, depends on, is blocked by.'


def test_epics_and_versions_count_their_work_and_follow_renames():
    in_epic = {"parent_id": "A-9", "parent_key": "OLD-9", "parent_summary": "Stale"}
    in_version = {"fix_version_ids": ["7", "8"], "fix_versions": ["Old name", "Unlisted"]}
    store(
        issue("A-9", "03-02 00:00", issue_level="epic"),
        through("A-1", **in_epic, **in_version),
        issue("A-2", *DOING, story_points=3, **in_epic, **in_version),
        issue("A-3", "03-09 00:00", **in_epic),
        through("A-4", closed="03-10 00:00", resolution="Won't Do", **in_epic),
        issue("A-5", *DOING, parent_key="FAR-1"),
        issue("A-6", *DOING, parent_id="A-2", parent_key="A-2", issue_level="subtask"),
        {"versions": [{"id": "7", "project_id": "A", "name": "1.0"}, {"id": "9", "project_id": "A", "name": "Empty"}]},
    )
    transform(exclude_resolutions="Won't Do")
    counts = "remaining, in_progress, finished, remaining_points"
    assert rows(f"select epic_key, summary, status, {counts} from flow_epics order by 1") == [
        ("A-9", "About A-9", "To Do", 2, 1, 1, 3),
        ("FAR-1", None, None, 1, 1, 0, 0),
    ]
    assert rows(f"select version, {counts} from flow_versions order by 1") == [
        ("1.0", 1, 1, 1, 3),
        ("Empty", 0, 0, 0, 0),
        ("Unlisted", 1, 1, 1, 3),
    ]
    scope = rows("select day(day), issues, finished from flow_scope where scope_id = 'A-9' order by 1")
    assert scope == [(2, 3, 0), (5, 3, 1), (9, 4, 1), (10, 3, 1)]


@pytest.mark.slow
def test_scope_follows_tracked_moves_between_epics_and_versions():
    moves = [
        change("03-04 00:00", "parent_key", "E-1", "E-2"),
        change("03-05 00:00", "fix_versions", "7", None),
        change("03-06 00:00", "fix_versions", None, "8"),
    ]
    moved = issue("A-1", *DOING, changes=moves, parent_key="E-2", fix_version_ids=["8", "9"], fix_versions=["8", "9"])
    store(moved, issue("E-1", *DOING, issue_level="epic"), {"versions": [{"id": "7"}]})
    transform()
    assert rows("select scope_id, day(added_at), day(removed_at) from fct_scope order by 1") == [
        ("7", 2, 5),
        ("8", 6, None),
        ("9", 2, None),
        ("E-1", 2, 4),
        ("E-2", 4, None),
    ]


@pytest.mark.slow
def test_each_tracked_field_has_one_value_at_any_time():
    changes = [
        change("03-01 00:00", "assignee", "Imported", "Ana"),
        change("03-04 00:00", "assignee", "Ana", None),
        change("03-05 00:00", "severity", "Minor", "Major"),
        change("03-06 00:00", None, "a", "b", field="Environment"),
    ]
    store(
        issue("A-1", *DOING, changes=changes, severity="Major", priority="High"),
        issue("A-2", *DOING, assignee="Bo", severity="Minor", story_points=3, priority="Low"),
    )
    transform()
    columns = "field, value, day(valid_from), day(valid_to)"
    values = f"select {columns} from fct_field_values where issue_id = '{{}}' {{}} order by 1, 3"
    assert rows(values.format("A-1", "and field in ('assignee', 'severity', 'Environment', 'priority')")) == [
        ("Environment", "a", 2, 6),
        ("Environment", "b", 6, None),
        ("assignee", "Ana", 2, 4),
        ("assignee", None, 4, None),
        ("severity", "Minor", 2, 5),
        ("severity", "Major", 5, None),
    ]
    assert rows(values.format("A-2", "and value is not null")) == [
        ("assignee", "Bo", 2, None),
        ("severity", "Minor", 2, None),
        ("story_points", "3", 2, None),
    ]

"""Waits for blockers. The extract covers Monday 2 March to Wednesday 18 March 2026, 00:00."""

from collections import defaultdict
from itertools import pairwise
from zoneinfo import ZoneInfo

import pytest
from builders import at, flag, issue, rows, through, transform
from extracts import store
from harness import quick_first
from linked_sites import SYNCED_AT, WINDOW_START, ZONES, link, random_site
from oracle import business_days


@pytest.mark.slow
def test_a_wait_needs_no_more_than_jira_tells_of_its_blocker():
    done = {"other_status_category": "done"}
    links = [link("B-1", link_id="70"), link("B-2"), link("B-3", "03-10 00:00"), link("X-1", **done)]
    links += [link("X-2", "03-03 00:00", **done), link("X-3", "03-17 00:00")]
    seen = {"id": "X-1", "key": "X-1", "team": "Far", "created": at("03-04 00:00"), "closed_at": at("03-06 00:00")}
    store(
        issue("A-1", "03-02 00:00", links=links),
        through("B-1", links=[link("A-1", "03-04 12:00", link_id="70", direction="outward")]),
        issue("B-2", "03-16 00:00"),
        through("B-3"),
        {"related_issues": [seen]},
    )
    transform()
    columns = "blocker_key, blocker_team, day(began_at), day(ended_at), is_waiting, waited_business_days, is_link_dated"
    assert rows(f"select {columns} from flow_dependencies order by 1") == [
        ("B-1", "No team", 4, 5, False, 0.5, True),  # Only the blocker's history dates it.
        ("B-2", "No team", 16, None, True, 2, False),
        ("B-3", "No team", 10, 10, False, 0, True),
        ("X-1", "Far", 4, 6, False, 2, False),
        ("X-2", "No team", 3, None, False, None, True),
        ("X-3", "No team", 17, None, True, 1, True),
    ]
    assert rows("select * from flow_waits where breakdown <> 'project' order by all") == [
        ("all", "all", "all", 1, 2, 1, 4),
        ("team", "A", "B", 1, 1, 0, 2.5),
        ("team", "A", "Far", 1, 0, 0, 2),
        ("team", "A", "X", 1, 1, 1, 1),
    ]


@pytest.mark.slow
def test_a_spell_says_which_of_its_causes_still_hold():
    flags = [flag("03-04 00:00", True), flag("03-06 00:00", False)]
    store(
        issue("A-1", "03-02 00:00", "03-03 00:00", "Doing", "03-05 00:00", "Blocked", changes=flags),
        issue("A-2", "03-02 00:00", "03-03 00:00", "Blocked", "03-05 00:00", "Doing", is_flagged=True),
    )
    transform(blocked="Blocked")
    causes = "was_flagged and was_in_blocked_status, is_flagged, is_in_blocked_status"
    assert rows(f"select {causes} from fct_blocked_spells order by issue_id") == [
        (True, False, True),
        (True, True, False),
    ]


def covered(key, waits):
    """Piece by piece, between one beginning or end and the next."""
    pieces = pairwise(sorted({moment for wait in waits for moment in wait}))
    inside = [(first, last) for first, last in pieces if any(began <= first < ended for began, ended in waits)]
    return sum(business_days(*piece, ZoneInfo(ZONES[key[0]])) for piece in inside)


@pytest.mark.parametrize("seed", quick_first(range(2)))
def test_waits_equal_a_slow_calculation(seed):
    work, links = random_site(seed)
    each, groups = {}, defaultdict(lambda: defaultdict(list))
    for (key, other), made in links.items():
        (created, closed, team), (other_created, other_closed, other_team) = work[key], work[other]
        if closed and closed < WINDOW_START:
            continue
        wait = made or max(created, other_created), min(closed or SYNCED_AT, other_closed or SYNCED_AT)
        each[key, other] = covered(key, [wait])
        if wait[0] < wait[1]:
            for group in ("all",) * 3, ("project", key[0], other[0]), ("team", team or key[0], other_team or other[0]):
                groups[group][key].append(wait)
    found = rows("select issue_key, blocker_key, waited_business_days from flow_dependencies")
    assert {row[:2]: row[2] for row in found} == pytest.approx(each)
    found = rows("select breakdown, waiter, waited_for, issues, waited_business_days from flow_waits")
    assert {row[:3]: row[3] for row in found} == {group: len(waits) for group, waits in groups.items()}
    totals = {group: sum(covered(*pair) for pair in waits.items()) for group, waits in groups.items()}
    assert {row[:3]: row[4] for row in found} == pytest.approx(totals)
    assert 0 < totals[("all",) * 3] < sum(each.values())

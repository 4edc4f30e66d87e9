"""A sprint's sum and the share of its commitment met, against a replay of random histories."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from builders import at, change, issue, rows, transform
from extracts import store

CREATED = at("03-02 00:00")
SPRINTS = {"1": (24, 96), "2": (120, 200), "3": (220, 300)}  # The start and the close, in hours from CREATED.
CHOICES = {"sprint": [None, *SPRINTS], "story_points": [None, 0.5, 3, 8], "status": ["Doing", "Done"]}
INTAKE = {"committed": 1, "done_at_start": 1, "added": 1, "removed": -1}
OUTCOMES = ["completed", "not_completed", "completed_outside"]


def instant(hour):
    return CREATED + timedelta(hours=hour)


def random_life(rng):
    """The issue's fields in each hour."""
    life = [{field: rng.choice(values) for field, values in CHOICES.items()}]
    for _ in range(320):
        field = rng.choice(list(CHOICES))
        life.append(life[-1] | ({field: rng.choice(CHOICES[field])} if rng.random() < 0.06 else {}))
    return life


def stored(key, life):
    moves, changes = [], []
    for hour in range(1, len(life)):
        old, new = life[hour - 1], life[hour]
        if old["status"] != new["status"]:
            moves += [instant(hour), new["status"]]
        changed = [field for field in ("sprint", "story_points") if old[field] != new[field]]
        changes += [change(instant(hour), field, old[field], new[field]) for field in changed]
    now = {"story_points": life[-1]["story_points"], "sprint_ids": [life[-1]["sprint"]] if life[-1]["sprint"] else []}
    return issue(key, CREATED, *moves, first=life[0]["status"], changes=changes, updated=instant(len(life)), **now)


def replayed(lives, sprint):
    start, close = SPRINTS[sprint]
    totals = Counter()
    for life in lives:
        stay = [hour for hour in life[start : close + 1] if hour["sprint"] == sprint]
        if not stay:
            continue
        first, last = stay[0]["story_points"] or 0, life[close]["story_points"] or 0
        is_kept = life[close]["sprint"] == sprint
        totals["reestimated"] += last - first if is_kept else 0
        if life[start]["sprint"] == sprint and life[start]["status"] == "Done":
            totals["done_at_start"] += first
        elif life[start]["sprint"] == sprint:
            totals["committed"] += first
            totals["met"] += first if is_kept and life[close]["status"] == "Done" else 0
    return [totals["reestimated"], totals["done_at_start"], totals["met"], totals["met"] / totals["committed"]]


def test_what_a_sprint_took_on_gives_its_outcome_in_issues_and_in_points():
    rng = random.Random(1)
    lives = [random_life(rng) for _ in range(300)]
    sprints = [
        {"id": id_, "name": id_, "state": "closed", "started_at": instant(start), "completed_at": instant(close)}
        for id_, (start, close) in SPRINTS.items()
    ]
    store({"sprints": sprints}, *(stored(f"A-{n}", life) for n, life in enumerate(lives)))
    transform(finished_by="status", min_started_coverage=0)
    found = rows(
        "select reestimated_points, done_at_start_points, met_points, met_share from flow_velocity order by sprint"
    )
    assert found == [pytest.approx(tuple(replayed(lives, sprint))) for sprint in SPRINTS]
    for unit, growth in ("issues", "0"), ("points", "reestimated_points"):
        intake = " + ".join(f"{sign} * {part}_{unit}" for part, sign in INTAKE.items())
        outcome = " + ".join(f"{part}_{unit}" for part in OUTCOMES)
        assert rows(f"select {intake} + {growth} - ({outcome}) from flow_velocity") == [(0,)] * 3


@pytest.mark.slow
def test_a_sprint_has_the_estimates_of_the_field_history_even_where_that_is_broken():
    rng = random.Random(2)

    def estimated(key):
        points = CHOICES["story_points"]
        hours = sorted(rng.choices(range(0, 100, 12), k=rng.randrange(4)))
        changes = [change(instant(hour), "story_points", rng.choice(points), rng.choice(points)) for hour in hours]
        updated = instant(max(hours, default=0) + rng.choice([0, 5, 200]))
        return issue(key, CREATED, changes=changes, updated=updated, story_points=rng.choice(points), sprint_ids=["1"])

    sprint = {"id": "1", "name": "1", "state": "closed", "started_at": instant(24), "completed_at": instant(96)}
    store({"sprints": [sprint]}, *(estimated(f"A-{n}") for n in range(100)))
    transform(min_started_coverage=0)
    expected = rows("""
        select issue_id, epoch(greatest(valid_from, started_at)), number from fct_field_values, flow_velocity
        where field = 'story_points' and valid_from <= ended_at and coalesce(valid_to > started_at, true)
        order by all""")
    assert len(expected) > 200
    assert rows("select issue_id, epoch(valid_from), points from fct_sprint_spans order by all") == expected


def test_a_stretch_ends_where_an_issue_becomes_done_or_undone_and_not_at_every_move():
    moves = [
        instant(30),
        "Doing",
        instant(40),
        "Done",
        instant(50),
        "Review",
        instant(60),
        "Doing",
        instant(70),
        "Done",
    ]
    sprint = {"id": "1", "name": "1", "state": "closed", "started_at": instant(24), "completed_at": instant(96)}
    store({"sprints": [sprint]}, issue("A-1", CREATED, *moves, sprint_ids=["1"]))
    transform()
    hours = [f"(epoch({end}) - {CREATED.timestamp()}) / 3600" for end in ("valid_from", "valid_to")]
    stretches = rows(f"select {', '.join(hours)}, is_done from fct_sprint_spans order by all")
    assert stretches == [(24, 40, False), (40, 50, True), (50, 70, False), (70, None, True)]

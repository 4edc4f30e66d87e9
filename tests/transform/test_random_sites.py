"""Sites made of random workflows, calendars and overrides, against a slow calculation. SITES sets how many."""

import os
import random
from datetime import timedelta

import pytest
from builders import Status, at, flag, issue, listed, rows, transform
from extracts import store
from harness import quick_first
from slow_flow import WEEKS, SlowFlow, Work

NAMES = {
    "new": ["Backlog", "Selected", "Ready for QA", "Reopened"],
    "indeterminate": ["Analysis", "Coding", "Building", "Testing", "Checking", "On hold"],
    "done": ["Closed", "Released"],
}
PAIRS = [(name, category) for category, names in NAMES.items() for name in names]
STATUSES = [Status(str(100 + n), *pair) for n, pair in enumerate(PAIRS)]
PROJECTS = ["A", "B", "C"]
TEAMS = ["Red", "Blue", None]
ZONES = ["UTC", "Europe/Berlin", "Asia/Jerusalem", "America/Los_Angeles", "Australia/Lord_Howe"]
BEGINNING = at("02-01 00:00")
WINDOW_START = at("02-20 07:00")
SYNCED_AT = at("04-20 15:00")


def random_settings(rng):
    open_names = NAMES["new"][1:] + NAMES["indeterminate"]
    return {
        "started": rng.sample(open_names, rng.randint(1, 4)),
        **{setting: rng.sample(open_names, rng.randint(0, 2)) for setting in ("upstream", "waiting", "blocked")},
        "finished_by": rng.choice(["status", "resolution", None]),
        "timezone": rng.choice(ZONES),
        "working_days": [rng.choice(list(WEEKS))],
        "holidays": [str(BEGINNING.date() + timedelta(days=rng.randrange(80))) for _ in range(rng.randrange(8))],
        "exclude_resolutions": rng.choice([[], ["Dropped"]]),
        "exclude_issue_types": rng.choice([[], [], ["Bug"]]),
    }


def random_definitions(rng):
    overrides = []
    for _ in range(rng.randrange(4)):
        selectors = {"projects": rng.sample(PROJECTS, rng.randint(1, 2)), "teams": [rng.choice(TEAMS[:2])]}
        own = {name: value for name, value in random_settings(rng).items() if value is not None and rng.random() < 0.5}
        overrides.append(dict(rng.sample(list(selectors.items()), rng.randint(1, 2))) | own)
    return random_settings(rng) | {"overrides": overrides, "issue_levels": rng.choice([[], [], ["subtask"]])}


def random_workflow(rng):
    middle = rng.sample(STATUSES[1:-2], rng.randint(1, 6))
    return [STATUSES[0], *middle, *rng.sample(STATUSES[-2:], rng.randint(1, 2))]


def random_visits(rng, workflow):
    """Mostly forwards, skipping some columns, and sometimes back or twice in one instant."""
    moment = BEGINNING + timedelta(seconds=rng.randrange(70 * 86_400))
    column = 0
    visits = []
    while moment < SYNCED_AT:
        visits.append((moment, workflow[column]))
        onwards = min(column + rng.choice([1, 1, 1, 2]), len(workflow) - 1)
        target = rng.randrange(len(workflow)) if rng.random() < 0.15 else onwards
        if target == column or rng.random() < 0.05:
            break
        column = target
        moment += timedelta(seconds=rng.choice([0, 30, *(rng.randrange(5 * 86_400) for _ in range(8))]))
    return visits


def random_issue(rng, key, workflow):
    """As the product is given it, and as the slow calculation is."""
    visits = random_visits(rng, workflow)
    created = visits[0][0]
    dates = [moment for moment, status in visits if status.category == "done"]
    resolved = rng.choice(dates) if dates and rng.random() < 0.95 else None
    if visits[-1][1].category != "done" and rng.random() < 0.7:
        resolved = rng.choice([None] * 9 + [visits[-1][0]])
    resolution = resolved and rng.choice(["Fixed"] * 8 + ["Dropped", None])
    moments = sorted(
        created + timedelta(seconds=rng.randrange(15 * 86_400)) for _ in range(rng.choice([0, 0, 1, 2, 5]))
    )
    flags = [(moment, n % 2 == 0) for n, moment in enumerate(moments) if moment < SYNCED_AT]
    team = rng.choice(TEAMS)
    kind = rng.choice(["Story", "Bug"])
    level = rng.choice(["standard"] * 6 + ["subtask", "epic"])
    record = issue(
        key,
        created,
        *(part for visit in visits[1:] for part in visit),
        first=visits[0][1],
        closed=resolved,
        kind=kind,
        changes=[flag(*each) for each in flags],
        resolution=resolution,
        team=team,
        issue_level=level,
        is_flagged=len(flags) % 2 == 1,
    )
    named = [(moment, status.name, status.category) for moment, status in visits]
    return record, Work(key, key[0], team, kind, level, named, resolved, resolution, flags)


@pytest.mark.parametrize("seed", quick_first(range(int(os.environ.get("SITES", "8")))))
def test_clocks_wip_and_cumulative_flow_equal_a_slow_calculation(seed):
    rng = random.Random(seed)
    workflows = {project: random_workflow(rng) for project in PROJECTS}
    # Under 20 a project, so that the random dates are measured and not refused.
    issues = [random_issue(rng, f"{key}-{n}", workflow) for key, workflow in workflows.items() for n in range(19)]
    records, works = zip(*issues, strict=True)
    store(*records, listed(*STATUSES), covered=(WINDOW_START, SYNCED_AT))
    definitions = random_definitions(rng)
    transform(**definitions, min_started_coverage=0)
    SlowFlow(works, definitions, WINDOW_START, SYNCED_AT).assert_equal_to(rows)


@pytest.mark.slow
def test_each_projects_order_is_found_though_issues_skip_columns():
    rng = random.Random(1)
    workflows = {f"P{n}": random_workflow(rng)[:-1] for n in range(30)}
    records = []
    for project, workflow in workflows.items():
        # No issue shows more of the order than two neighbouring columns.
        routes = [workflow[n : n + 2] for n in range(len(workflow) - 1) for _ in range(rng.randint(3, 9))]
        routes += [rng.sample(workflow, 2)[::-1] for _ in range(2 * (len(workflow) > 1))]
        for n, (first, then) in enumerate(routes):
            records.append(issue(f"{project}-{n}", "03-02 00:00", "03-03 00:00", then, first=first))
    store(*records, listed(*STATUSES))
    transform(started=NAMES["indeterminate"], finished_by="status")
    found = dict(rows("select project_key, list(status order by stage_order) from flow_project_stages group by 1"))
    assert found == {project: [status.name for status in workflow] for project, workflow in workflows.items()}

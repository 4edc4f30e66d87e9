"""The plain site: a seeded year of work by four tidy teams, ending now.

The stored samples in the tests were taken from it, so a seed must keep giving the same issues.
"""

from __future__ import annotations

import random
import time
from typing import NamedTuple

from tap_jira_flow.simulator.records import DAY, HOUR, Change, Issue, Status
from tap_jira_flow.simulator.site import SimulatedSite

BACKLOG = Status("10000", "Backlog", "new")
SELECTED = Status("10001", "Selected", "new")
IN_PROGRESS = Status("3", "In Progress", "indeterminate")
IN_DEVELOPMENT = Status("10002", "In Development", "indeterminate")
BLOCKED = Status("10003", "Blocked", "indeterminate")
REVIEW = Status("10004", "Code Review", "indeterminate")
READY_FOR_QA = Status("10005", "Ready for QA", "indeterminate")
QA = Status("10006", "QA", "indeterminate")
DONE = Status("10007", "Done", "done")
OWN_IN_PROGRESS = Status("10101", "In Progress", "indeterminate")  # A team-managed project has its own ids.
CODING = IN_DEVELOPMENT._replace(name="Coding")  # Its name until half a year ago.
TRIAGE = Status("9000", "Triage", "new")  # Deleted, so it is in histories only.
STATUSES = [BACKLOG, SELECTED, IN_PROGRESS, IN_DEVELOPMENT, BLOCKED, REVIEW, READY_FOR_QA, QA, DONE, OWN_IN_PROGRESS]

STARTED = ["In Progress", "In Development"]
DAYS = 350
_FORTNIGHT = 14 * DAY
_NEXT_SPRINT = 27


class _Workflow(NamedTuple):
    team: str
    work: list[Status]
    pace: float


_WORKFLOWS = {
    "PAY": _Workflow("Payments", [IN_PROGRESS, REVIEW, READY_FOR_QA, QA], 1.2),
    "WEB": _Workflow("Storefront", [IN_DEVELOPMENT, REVIEW], 1.0),
    "APP": _Workflow("Mobile", [IN_PROGRESS, REVIEW, QA], 1.4),
    "OPS": _Workflow("Platform", [OWN_IN_PROGRESS], 0.8),
}
# The median hours spent in each status.
_HOURS = {BACKLOG: 70, TRIAGE: 20, SELECTED: 40, BLOCKED: 70, REVIEW: 14, READY_FOR_QA: 22, QA: 12, DONE: 50}
_WORKING_HOURS = 44
PEOPLE = ["Amara Okafor", "Björn Lund", "Chen Wei", "Dana O'Hara", "Émile Roy", "Farah Aziz", None]
VERBS = {
    "Story": ["Add", "Redesign", "Speed up", "Localise"],
    "Bug": ["Fix a crash in", "Fix rounding in", "Fix a timeout in"],
    "Task": ["Monitor", "Document", "Upgrade", "Load-test"],
}
THINGS = ["checkout", "saved cards", "order history", "search", "refunds", "gift vouchers", "sign-in", "invoices"]


def generate(count: int = 3000, *, seed: int = 1, projects: int = 4, now: int | None = None) -> SimulatedSite:
    rng = random.Random(seed)
    now = now or int(time.time() * 1000) - HOUR
    keys = [*_WORKFLOWS, *(f"P{n}" for n in range(projects))][:projects]
    workflows = dict(zip(keys, list(_WORKFLOWS.values()) * projects, strict=False))
    site = SimulatedSite(keys, STATUSES)
    issues = []
    _add_sprints(site, now)
    times = sorted(min(in_office_hours(rng, now - rng.randrange(DAYS * DAY)), now) for _ in range(count))
    for number, created in enumerate(times):
        project = rng.choice(keys)
        issues.append(_issue(rng, site, 20_000 + number, project, workflows[project], created, now))
    site.put(*issues)
    return site


def _add_sprints(site: SimulatedSite, now: int) -> None:
    """One a fortnight, on a board that the account cannot see. The last but one is active, and ends now."""
    board = site.add_board(next(iter(site.projects)))
    board.is_hidden = True
    for number in range(1, _NEXT_SPRINT + 1):
        sprint = site.add_sprint(board, f"Sprint {number}")
        start = now - (_NEXT_SPRINT - number) * _FORTNIGHT
        if number < _NEXT_SPRINT:
            sprint.state = "active"
            sprint.started = start
        if number < _NEXT_SPRINT - 1:
            sprint.state = "closed"
            sprint.completed = start + _FORTNIGHT - 1


def _issue(
    rng: random.Random, site: SimulatedSite, id_: int, project: str, flow: _Workflow, created: int, now: int
) -> Issue:
    kind = rng.choices(list(VERBS), [5, 3, 2])[0]
    route = _route(rng, flow, is_old=created < now - 300 * DAY)
    pace = flow.pace * (0.6 if kind == "Bug" else 1)
    status = route[0]
    at = created
    moves: list[tuple[int, Status | None, Status | None]] = []
    for target in route[1:]:
        hours = _HOURS.get(status, _WORKING_HOURS) * pace * rng.lognormvariate(0, 0.9)
        hours *= rng.choices([1, 15], [99, 1])[0]  # One visit in a hundred drags on.
        then = in_office_hours(rng, at + int(hours * HOUR))
        if then > now:
            break
        names = {IN_DEVELOPMENT: CODING} if then < now - 180 * DAY else {}
        moves.append((then, names.get(status, status), names.get(target, target)))
        status = target
        at = then
    is_resolved = status is DONE and rng.random() > 0.005  # A bulk close can forget the resolution.
    edits = min(int(rng.lognormvariate(1.6, 1.1)), 300)
    moves += [(rng.randint(created, at), None, None) for _ in range(edits)]
    history: tuple[Change, ...] = tuple(site.change(*move) for move in sorted(moves, key=lambda move: move[0]))
    sprint = site.sprints[(at - now) // _FORTNIGHT + _NEXT_SPRINT]
    resolution = "Done" if len(route) > 2 else "Won't Do"
    return Issue(
        id=id_,
        project=project,
        number=site.next_number(project),
        status=status,
        created=created,
        updated=at,
        history=history,
        resolved=at if is_resolved else None,
        resolution=resolution if is_resolved else None,
        type=kind,
        summary=f"{rng.choice(VERBS[kind])} {rng.choice(THINGS)}",
        priority=rng.choices(["Highest", "High", "Medium", "Low"], [1, 4, 10, 4])[0],
        assignee=rng.choice(PEOPLE),
        team=flow.team if rng.random() < 0.9 else "Platform",
        sprints=(sprint,) if project != "OPS" and status is not BACKLOG else (),
        labels=(kind.lower(), "demo"),
        points=rng.choice([1.0, 2.0, 3.0, 5.0, 8.0]) if kind == "Story" else None,
    )


def _route(rng: random.Random, flow: _Workflow, *, is_old: bool) -> list[Status]:
    luck = rng.random()
    work = flow.work
    if luck < 0.04:
        return [BACKLOG]
    if luck < 0.09:
        return [BACKLOG, DONE]
    route = [TRIAGE] if is_old and rng.random() < 0.1 else []
    route += [BACKLOG, SELECTED, work[0]] + ([BLOCKED, work[0]] if rng.random() < 0.12 else [])
    rounds = 30 if rng.random() < 0.002 else int(rng.expovariate(2))
    route += [*(work[1:2] or [BLOCKED]), work[0]] * rounds + work[1:]
    if rng.random() < 0.004:
        return route  # Forgotten.
    return [*route, DONE] + ([*work, DONE] if rng.random() < 0.06 else [])


def in_office_hours(rng: random.Random, at: int) -> int:
    """Moves an instant forward to between 08:00 and 18:00 UTC from Monday to Friday, for all but a few."""
    if rng.random() < 0.03:
        return at
    day, time_of_day = divmod(at, DAY)
    if 8 * HOUR <= time_of_day < 18 * HOUR and (day + 3) % 7 < 5:
        return at
    day += time_of_day >= 8 * HOUR
    while (day + 3) % 7 >= 5:
        day += 1
    return day * DAY + 8 * HOUR + rng.randrange(4 * HOUR)

"""The sites that the report is tested on. Each function leaves `flow.duckdb` in the current folder."""

import random
from datetime import date, timedelta
from pathlib import Path

from builders import Status, at, change, flag, issue, listed, through, transform
from extracts import store
from harness import Pipeline, frozen_company

from tap_jira_flow.simulator import company as simulated
from tap_jira_flow.simulator.server import DemoJira

MARKUP = '</script><img src=x onerror="document.title=1"><a href="#">&amp;'
FORMULA = '=HYPERLINK("x"), "quoted"\nand a second line'
LONG = "Waiting for the approval of the regional change advisory board"
NORTH = Status("11", f"{LONG} (north)")
SOUTH = Status("12", f"{LONG} (south)")
ODD = Status("13", f"<b>{MARKUP}")
RELEASED = Status("14", "Released", "done")


def company():
    """The demo's company, with sprints, flags, epics, versions and a calendar for each of two zones."""
    site = frozen_company(1500)
    with DemoJira(site) as jira:
        Pipeline(jira, Path.cwd()).sync(project_keys=simulated.scope(site), extra_fields=["Flagged"])
    transform(**simulated.DEFINITIONS)


def tiny():
    """One finished issue in each of two weeks, neither of which took a day, and one in progress."""
    store(
        issue("A-1", "03-03 09:00", "03-03 10:00", "Doing", "03-03 10:20", "Done", closed="03-03 10:20"),
        issue("A-2", "03-10 09:00", "03-10 10:00", "Doing", "03-10 15:00", "Done", closed="03-10 15:00", kind="Bug"),
        issue("A-3", "03-17 09:00", "03-17 23:00", "Doing"),
    )
    transform()


def awkward():
    """Markup and formulas for text, long names that differ at the end, two done statuses and extra fields."""
    records = [listed(NORTH, SOUTH, ODD, RELEASED)]
    for n in range(1, 121):
        started = at("01-06 09:00") + timedelta(hours=13 * n)
        closed = started + timedelta(hours=5 + n % 7 * 20)
        moves = started, "Doing", closed, RELEASED if n % 2 else "Done"
        fields = {
            "team": f"Team {n % 12 + 1}",
            "labels": [f"v{n % 11}", "all"],
            "customer": ["Acme", "[x", None][n % 3],
        }
        records.append(issue(f"A-{n}", started - timedelta(days=1), *moves, closed=closed, **fields))
    for n, status in enumerate([NORTH, SOUTH, ODD, NORTH], 1):
        fields = {"summary": MARKUP, "assignee": MARKUP, "team": MARKUP, "labels": [MARKUP], "customer": MARKUP}
        records.append(issue(f"B-{n}", "03-02 00:00", "03-03 00:00", "Doing", f"03-0{n + 3} 00:00", status, **fields))
    records += [
        issue("B-5", "03-02 00:00", "03-09 00:00", "Doing", summary=FORMULA, assignee="@ana", team=f"{LONG} 1"),
        issue("B-6", "03-02 00:00", "03-10 00:00", "Doing", summary="W" * 255, team=f"{LONG} 2", parent_key="B-9",
              parent_summary=MARKUP, is_flagged=True, changes=[flag("03-11 00:00", True)], essay="word " * 100),
        issue("B-7", "03-02 00:00", "03-03 00:00", "Doing", "03-04 00:00", "Blocked", "03-16 00:00", "Done",
              closed="03-16 00:00", summary="שלום 你好 🙂"),
    ]  # fmt: skip
    store(*records, covered=("01-05 00:00", "03-18 00:00"))
    transform(blocked=["Blocked"], timezone="Pacific/Auckland")


def two_workflows():
    """Resolved is a done status in A, and in B comes before testing. The window ends before the last sync."""
    done = Status("31", "Resolved", "done")
    untested = Status("32", "Resolved")
    records = [listed(done, untested)]
    for n in range(1, 8):
        started = ("03-06 12:00", "Doing")  # A Friday.
        left = f"03-09 1{n}:00"
        records.append(issue(f"A-{n}", "03-02 00:00", *started, left, done, closed=left))
    records += [
        issue("B-1", "03-02 00:00", "03-09 00:00", "Doing", "03-09 06:00", untested, "03-10 06:00", "Doing",
              "03-10 12:00", "Done", closed="03-10 12:00"),
        issue("B-2", "03-02 00:00", "03-09 00:00", "Doing", "03-10 00:00", untested),
        issue("B-3", "03-02 00:00", "03-09 00:00", "Doing"),
        issue("B-4", "03-02 00:00", "05-04 00:00", "Doing", "05-05 00:00", "Done", closed="05-05 00:00"),
    ]  # fmt: skip
    store(*records, covered=("03-02 00:00", "05-13 00:00"))
    transform(window_end="2026-03-14")


def rarely_started():
    """In OPS 14 of 123 finished issues were ever in Doing, and in WEB all 40. Each has work in progress."""
    records = []
    for project, finished, started in ("OPS", 123, 14), ("WEB", 40, 40):
        for n in range(finished):
            closed = at("01-12 09:00") + timedelta(days=63 * n / finished)
            created = closed - timedelta(days=4 + n * 7 % 23)
            is_started = n * started % finished < started
            start = (closed - timedelta(hours=20 + n % 5 * 17), "Doing") if is_started else ()
            block = (closed - timedelta(hours=9), "Blocked") if is_started and n % 3 == 0 else ()
            kind = "Story" if is_started or n % 2 else "Request"
            records.append(issue(f"{project}-{n}", created, *start, *block, closed, "Done", closed=closed, kind=kind))
        records += [issue(f"{project}-90{n}", "03-02 00:00", f"03-{n:02} 00:00", "Doing") for n in (3, 10, 17)]
    store(*records, covered=("01-12 00:00", "03-18 00:00"))
    transform(blocked=["Blocked"], waiting=["Blocked"])


def crowded():
    """12,000 finished issues, 20,100 in progress and 3,100 findings, and a small team whose issues are the youngest."""
    rng = random.Random(1)
    records = []
    for n in range(12_000):
        closed = at("03-03 00:00") + timedelta(seconds=rng.randrange(1_200_000))
        started = closed - timedelta(days=rng.lognormvariate(1, 1))
        records.append(issue(f"A-{n}", started, started, "Doing", closed, "Done", closed=closed))
    records += [issue(f"B-{n}", "03-03 00:00", first="Doing") for n in range(20_100)]
    records += [issue(f"C-{n}", "03-03 00:00", first="Done") for n in range(3_100)]
    records += [issue(f"D-{n}", "03-17 00:00", first="Doing", team="Small") for n in range(5)]
    store(*records, issue("A-99999", "03-03 00:00", first="Done", team="Small"))
    transform(finished_by="resolution")


def neighbours():
    """Two teams that share a project, a sprint, an epic and a link. All that is the other's has "zebra" in it."""
    secret = Status("21", "Zebra review")
    shared = {"sprint_ids": ["1"], "parent_key": "OWN-900", "story_points": 3}
    theirs = {"team": "Zebras", "summary": "Zebra", "assignee": "Zebra", "labels": ["zebra"], "kind": "Zebra type"}
    link = {"link_type": "Blocks", "direction": "inward", "other_issue_id": "ZEBRA-1", "other_issue_key": "ZEBRA-1"}
    sprint = {"state": "active", "started_at": at("03-03 09:00")}
    store(
        listed(secret),
        {"sprints": [sprint | {"id": "1", "name": "Both"}, sprint | {"id": "2", "name": "Zebra sprint"}]},
        *(through(f"OWN-{n}", team="Ours, too", **shared) for n in range(1, 13)),
        issue("OWN-20", "03-02 00:00", "03-03 00:00", "Doing", team="Ours, too", links=[link], **shared,
              changes=[change("03-04 00:00", "story_points", 2, 3)]),
        *(through(f"OWN-{n}", secret, **theirs, **shared) for n in range(30, 45)),
        issue("OWN-900", "03-02 00:00", issue_level="epic", due_date=date(2026, 4, 30), **theirs),
        issue("OWN-21", "03-02 00:00", team="Ours, too", links=[link], parent_key="OWN-901"),
        issue("OWN-45", "03-02 00:00", **theirs, **shared),
        issue("ZEBRA-1", "03-02 00:00", "03-03 00:00", secret, sprint_ids=["2"], parent_key="ZEBRA-9",
              fix_versions=["Zebra 1"], fix_version_ids=["7"], customer="Zebra", **theirs),
        covered=("01-05 00:00", "03-18 00:00"),
    )  # fmt: skip
    override = {"teams": ["Zebras"], "started": [secret.name], "timezone": "Africa/Harare"}
    transform(overrides=[override], window_end="2026-03-20")  # It warns of that end.

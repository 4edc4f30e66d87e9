"""The demo's site really has the untidiness that the tests of the transform count on."""

from collections import Counter
from datetime import datetime
from statistics import median
from zoneinfo import ZoneInfo

import pytest
from slow_flow import office_days

from tap_jira_flow.simulator import company, dataset, teams
from tap_jira_flow.simulator.records import day_of
from tap_jira_flow.simulator.site import DAY, HOUR

NOW = 1_790_852_400_000
BERLIN = ZoneInfo("Europe/Berlin")


@pytest.fixture(scope="module")
def site():
    return company.generate(now=NOW)


def visited(issue):
    return [change.new for change in issue.history if change.new]


def is_done(issue):
    return issue.status.category == "done"


def is_parked(issue):
    return issue.status == dataset.BACKLOG and dataset.BACKLOG in visited(issue)[1:]


UNTIDINESS = {
    "sub-tasks": lambda i: i.type == "Sub-task" and i.parent,
    "sub-tasks spelt otherwise": lambda i: i.type == "Subtask",
    "finished epics": lambda i: i.type == "Epic" and is_done(i),
    "work that was not done": lambda i: i.resolution == "Won't Do",
    "duplicates": lambda i: i.resolution == "Duplicate",
    "an own status before the shared review": lambda i: visited(i)[:2] == [teams.BUILDING, dataset.REVIEW],
    "a skipped column": lambda i: i.project == "PAY" and i.points and i.resolved and dataset.QA not in visited(i),
    "an upstream status": lambda i: teams.REFINEMENT in visited(i),
    "no resolution": lambda i: i.project == "DATA" and is_done(i) and not i.resolved,
    "resolved in bulk": lambda i: i.project == "APP" and i.resolved and not i.history[-1].new and is_done(i),
    "parked for over a year": lambda i: is_parked(i) and i.updated < NOW - 365 * DAY,
    "a queue in the To Do category": lambda i: teams.READY_FOR_QA in visited(i),
    "reopened": lambda i: i.status == teams.REOPENED and not i.resolved,
    "reopened with a stale resolution": lambda i: i.status == teams.REOPENED and i.resolved,
    "a renamed status": lambda i: dataset.CODING in visited(i),
    "a deleted status": lambda i: any(change.old == dataset.TRIAGE for change in i.history),
    "a second done status": lambda i: i.status == teams.RELEASED and i.resolved and i.resolved < i.updated,
    "work on a Sunday": lambda i: i.project == "OPS" and (i.created // DAY + 3) % 7 == 6,
    "flagged now": lambda i: i.is_flagged,
    "in a blocked status now": lambda i: i.status == dataset.BLOCKED,
    "blocked by an issue": lambda i: any(link.type == "Blocks" and link.target == i.id for link in i.links),
    "carried over": lambda i: len(i.sprints) > 1,
    "an epic outside the scope": lambda i: i.parent == 20_000,
    "an estimate in time": lambda i: i.project == "APP" and i.original_estimate and i.sprints,
    "stale points in a company-managed project": lambda i: i.project == "WEB" and i.other_points and i.points,
    "stale points in a team-managed project": lambda i: i.project == "OPS" and i.other_points and i.sprints,
    "more worklogs than are embedded": lambda i: len(i.worklogs) > 20,
}


@pytest.mark.parametrize("kind", UNTIDINESS)
def test_the_company_has(site, kind):
    assert any(map(UNTIDINESS[kind], site.issues.values()))


def test_its_sprints_have_every_outcome(site):
    rows = [row for sprint in site.sprints.values() if sprint.started for row in site.sprint_rows(sprint)]
    kinds = Counter((row.is_added, row.outcome) for row in rows)
    assert {(added, outcome) for added in (False, True) for outcome in ("completed", "not_completed")} < {*kinds}
    assert kinds[False, "removed"]
    assert kinds[False, "completed_outside"]
    assert any(row.points_at_start != row.points_at_end for row in rows)
    assert Counter(sprint.state for sprint in site.sprints.values())["active"] == 4


def test_most_of_its_work_in_progress_is_moving(site):
    working = {status.id for team in teams.TEAMS.values() for status in [*team.work, dataset.BLOCKED, teams.REOPENED]}
    in_progress = [issue for issue in site.issues.values() if issue.status.id in working and site.level(issue) == 0]
    forgotten = [issue for issue in in_progress if issue.updated < NOW - 30 * DAY]
    assert 0 < len(forgotten) < len(in_progress) / 4


def test_only_a_handful_of_its_issues_are_stuck(site):
    left_open = [issue for issue in site.issues.values() if not is_done(issue) and site.level(issue) == 0]
    stuck = [issue for issue in left_open if issue.updated < NOW - 200 * DAY]
    assert 2 <= len(stuck) <= 5
    assert not any(issue.parent or issue.versions for issue in stuck)


def moved_at(issue):
    return [change.at for change in issue.history if change.new][-1]


def days_from_start_to_end(issue):
    starts = (change.at for change in issue.history if change.new and change.new.category != "new")
    return (moved_at(issue) - next(starts)) / DAY


def test_its_teams_wait_mostly_for_the_platform_team(site):
    waited = Counter()
    for issue in filter(is_done, site.issues.values()):
        for link in issue.links:
            if link.type == "Blocks" and link.source == issue.id and site.issues[link.target].team != issue.team:
                waited[issue.team] += moved_at(issue) - issue.created
    assert len(waited) == 5
    assert waited["Platform"] > 0.6 * waited.total()


@pytest.mark.parametrize(("project", "has_improved"), [("WEB", True), ("PAY", False), ("APP", False)])
def test_one_team_has_become_faster(site, project, has_improved):
    issues = [each for each in site.issues.values() if each.project == project and site.level(each) == 0]
    finished = [issue for issue in issues if is_done(issue) and issue.assignee]
    changed_at = NOW - teams.IMPROVED_DAYS_AGO * DAY
    before = median(days_from_start_to_end(issue) for issue in finished if moved_at(issue) < changed_at)
    after = median(days_from_start_to_end(issue) for issue in finished if moved_at(issue) > changed_at + 14 * DAY)
    assert (after < 0.75 * before) == has_improved


def test_bugs_have_become_more_common(site):
    def share(days_ago):
        types = Counter(issue.type for issue in site.issues.values() if (NOW - issue.created) // DAY in days_ago)
        return types["Bug"] / (types["Bug"] + types["Story"] + types["Task"])

    assert share(range(90)) > 1.4 * share(range(250, 550))


def test_its_teams_close_their_epics_and_versions_and_most_under_way_have_a_date(site):
    epics = [issue for issue in site.issues.values() if issue.type == "Epic"]
    under_way = [epic for epic in epics if epic.status.category == "indeterminate"]
    assert len(under_way) <= 3 * len(teams.TEAMS)
    assert sum(bool(epic.due) for epic in under_way) > 0.7 * len(under_way)
    ended = [epic for epic in epics if epic.due and epic.resolved]
    assert 0.2 < sum(day_of(epic.resolved) > epic.due for epic in ended) / len(ended) < 0.8
    open_issues = [issue for issue in site.issues.values() if not is_done(issue)]
    left_behind = [issue for issue in open_issues if any(version.is_released for version in issue.versions)]
    assert all(teams.REOPENED in visited(issue) or teams.OWN_DONE in visited(issue) for issue in left_behind)


def test_it_is_about_as_large_as_asked_and_ends_now(site):
    assert 2700 < len(site.issues) < 3300
    assert NOW - 3 * DAY < max(issue.updated for issue in site.issues.values()) < NOW + 1000


def test_a_seed_gives_one_site_with_as_many_projects_as_asked():
    first, second = (company.generate(300, projects=12, now=NOW) for _ in range(2))
    assert repr(first.issues) == repr(second.issues)
    assert len(company.scope(first)) == 12
    overrides = company.definitions(company.scope(first))["overrides"]
    alike = [["APP", "DATA", "APP2", "DATA2"], ["OPS", "OPS2"], ["HELP", "HELP2"]]
    assert [entry["projects"] for entry in overrides] == alike


@pytest.mark.parametrize("hours_later", range(0, 7 * 24, 19))
def test_at_any_hour_of_a_week_in_which_the_clocks_change_a_request_is_about_to_miss(hours_later):
    now = 1_792_713_600_000 + hours_later * HOUR  # From Friday 23 October 2026.
    issues = company.generate(7, now=now).issues.values()
    never_paused = [issue for issue in issues if issue.project == "HELP" and visited(issue) == [dataset.IN_PROGRESS]]
    for synced_at in now, now + HOUR:
        spans = [
            [datetime.fromtimestamp(at / 1000, BERLIN) for at in (each.created, synced_at)] for each in never_paused
        ]
        days = [office_days(*span, BERLIN, teams.DESK_HOURS) for span in spans]
        assert sum(0.8 * 3 < each < 3 for each in days) == 2

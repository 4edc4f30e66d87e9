"""The untidy demo site, from Jira to the figures, against what really happened there."""

from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest
import true_plans
import yaml
from harness import query, run
from slow_flow import SlowFlow, Work

from tap_jira_flow.commands._advice.mending import mend_stored
from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import company, server
from tap_jira_flow.simulator.site import DAY

NOW = 1_790_856_000_000


@pytest.fixture(scope="module")
def site():
    return company.generate(1200, now=NOW - 3_600_000)


def instant(ms):
    return ms and datetime(1970, 1, 1, tzinfo=timezone.utc) + timedelta(milliseconds=ms)


def work_of(site, issue):
    by_id = {status.id: status for status in site.statuses}
    moves = [change for change in issue.history if change.new]
    path = [(issue.created, moves[0].old if moves else issue.status), *((move.at, move.new) for move in moves)]
    visits = [(instant(at), *by_id.get(status.id, status._replace(category=None))[1:]) for at, status in path]
    items = [(change.at, item) for change in issue.history for item in change.items if item.field == "is_flagged"]
    flags = [(instant(at), bool(item.new_text)) for at, item in items]
    level = {-1: "subtask", 0: "standard", 1: "epic"}[site.level(issue)]
    resolved = instant(issue.resolved)
    return Work(str(issue.id), issue.project, issue.team, issue.type, level, visits, resolved, issue.resolution, flags)


class Synced:
    """The site beside the product's database, which `rows(sql)` reads."""

    def __init__(self, site, rows):
        self.site = site
        self.rows = rows
        ((self.start, synced),) = rows("select epoch_ms(window_start), epoch_ms(synced_at) from flow_sync")
        self.open_holders = true_plans.open_holders(site)
        in_scope = [issue for issue in site.issues.values() if issue.project != company.ROADMAP]
        recent = [issue for issue in in_scope if issue.updated >= self.start or issue.status.category != "done"]
        works = [work_of(site, issue) for issue in recent]
        self.slow = SlowFlow(works, company.DEFINITIONS, instant(self.start), instant(synced))
        planned = [issue for issue in in_scope if true_plans.holders(issue) & self.open_holders]
        self.issues = {issue.id: issue for issue in recent + planned if site.level(issue) == 0}

    def holder(self, kind, key_or_id):
        """An epic must go by today's key."""
        if kind == "version":
            return kind, int(key_or_id)
        epic = self.site.require(key_or_id)
        assert epic.key == key_or_id
        return kind, epic.id


def assert_flow_is_true(synced):
    assert synced.start > NOW - 366 * DAY
    assert len(synced.slow.cohort()) > 400
    assert {is_parked for is_parked, *_ in synced.slow.aging().values()} == {True, False}
    synced.slow.assert_equal_to(synced.rows)


def assert_story_points_are_true(synced):
    found = synced.rows("select id::int, story_points from jira_issues where issue_level = 'standard'")
    assert dict(found) == {id_: issue.points for id_, issue in synced.issues.items()}
    assert {issue.project for issue in synced.issues.values() if issue.other_points} == {"WEB", "OPS"}


def assert_sprints_are_true(synced):
    started = [sprint for sprint in synced.site.sprints.values() if sprint.started]
    partial = dict(synced.rows("select sprint_id::int, is_partial from flow_velocity"))
    assert {id_ for id_ in partial if not partial[id_]} == {each.id for each in started if each.started >= synced.start}
    truth = {
        sprint: [row for row in synced.site.sprint_rows(sprint) if row.issue_id in synced.issues]
        for sprint in started
        if sprint.id in partial
    }
    columns = "sprint_id::int, issue_id::int, is_committed, is_added, outcome, points_at_start, points_at_end"
    found = synced.rows(f"select {columns} from flow_sprint_issues order by all")
    assert found == sorted((sprint.id, *row) for sprint, rows in truth.items() for row in rows)
    assert {"completed", "not_completed", "removed"} <= {row[4] for row in found}

    figures = ", ".join(f"{kind}_issues, {kind}_points" for kind in true_plans.KINDS_OF_WORK)
    found = synced.rows(f"select sprint_id::int, unit, {figures} from flow_velocity order by all")
    assert found == sorted((sprint.id, *true_plans.velocity(sprint, rows)) for sprint, rows in truth.items())
    assert {row[1] for row in found} == {"points", "hours"}


def assert_burnups_end_at_the_velocity(synced):
    last_days = "select sprint_id, max_by(scope_issues, day), max_by(done_points, day) from flow_sprint_burnup"
    held = "completed_issues + not_completed_issues + completed_outside_issues"
    at_close = f"select sprint_id, {held}, completed_points + completed_outside_points from flow_velocity"
    assert sorted(synced.rows(f"{last_days} group by 1")) == sorted(synced.rows(at_close))


def assert_totals_are_true(synced):
    def counts(query):
        return {synced.holder(kind, key): count for kind, key, count in synced.rows(query) if count}

    def column(name):
        return counts(f"""select 'epic', epic_key, {name} from flow_epics
            union all select 'version', version_id, {name} from flow_versions""")

    left = [synced.issues[int(work.id)] for work in synced.slow.works if not work.ended()]
    assert column("remaining") == true_plans.sizes(left)
    assert column("finished") == true_plans.sizes(synced.issues[int(id_)] for id_ in synced.slow.cohort())
    assert ("epic", synced.site.require(f"{company.ROADMAP}-1").id) in column("remaining")

    dropped = company.DEFINITIONS["exclude_resolutions"]
    kept = [issue for issue in synced.issues.values() if issue.resolution not in dropped]
    last_day = "select kind, scope_id, max_by({}, day) from flow_scope group by all"
    assert counts(last_day.format("issues")) == true_plans.sizes(kept)
    assert counts(last_day.format("finished")) == true_plans.sizes(issue for issue in kept if issue not in left)


def stretches_in_open_holders(synced):
    """The product's, and the true ones."""
    rows = synced.rows("select kind, scope_id, issue_id::int, epoch_ms(added_at), epoch_ms(removed_at) from fct_scope")
    found = [true_plans.Stretch(*synced.holder(kind, key), *rest) for kind, key, *rest in rows]
    truth = [stretch for issue in synced.issues.values() for stretch in true_plans.stretches(issue)]
    return [[each for each in side if (each.kind, each.holder_id) in synced.open_holders] for side in (found, truth)]


def assert_joining_dates_are_true(synced):
    found, truth = ([each for each in side if not each.removed_at] for side in stretches_in_open_holders(synced))
    assert Counter(found) == Counter(truth)
    for kind in "epic", "version":
        members = [(each.added_at, synced.issues[each.issue_id]) for each in truth if each.kind == kind]
        assert any(issue.resolved and issue.updated < synced.start for _, issue in members)
        assert any(added_at > issue.created + 7 * DAY for added_at, issue in members)


def assert_former_members_are_true(synced):
    found, truth = ([each for each in side if each.removed_at] for side in stretches_in_open_holders(synced))
    assert {each.kind for each in truth} == {"epic", "version"}
    assert Counter(found) == Counter(truth)


def assert_the_desk_mostly_meets_its_targets(synced):
    shares = synced.rows("select avg(is_met::int) from flow_targets group by target")
    assert [0.7 < share < 0.98 for (share,) in shares] == [True] * 3
    assert synced.rows("select count(*) from flow_targets where is_running and used_share between 0.8 and 1") >= [(2,)]


def assert_all_is_true(site, rows):
    synced = Synced(site, rows)
    assert_flow_is_true(synced)
    assert_story_points_are_true(synced)
    assert_sprints_are_true(synced)
    assert_burnups_end_at_the_velocity(synced)
    assert_totals_are_true(synced)
    assert_joining_dates_are_true(synced)
    assert_former_members_are_true(synced)
    assert_the_desk_mostly_meets_its_targets(synced)


def test_the_meltano_job_gives_the_true_figures(site, serve, tmp_path):
    site.clock_offset += NOW - site.now()
    jira = serve(site=site).jira
    run("jira-flow", "init", ".")
    (tmp_path / ".env").write_text(f"JIRA_BASE_URL={jira.url}\nJIRA_API_TOKEN={server.TOKEN}\n")
    project = yaml.safe_load((tmp_path / "meltano.yml").read_text())
    configs = {"jira-flow": company.DEFINITIONS, "tap-jira-flow": {"project_keys": company.scope(site)}}
    for plugin in (plugin for group in project["plugins"].values() for plugin in group):
        plugin.setdefault("config", {}).update(configs.get(plugin["name"], {}))
    (tmp_path / "meltano.yml").write_text(yaml.safe_dump(project))
    run("meltano", "run", "flow")

    def rows(sql):
        return query(tmp_path / "output/flow.duckdb", sql)

    assert_all_is_true(site, rows)


@pytest.mark.slow
def test_data_center_gives_them_too_and_a_refusals_lines_mend_the_definitions(site, serve):
    site.clock_offset += NOW - site.now()
    pipeline = serve(site=site, is_cloud=False)
    pipeline.sync(project_keys=company.scope(site))
    pipeline.transform(**company.DEFINITIONS)
    assert_all_is_true(site, pipeline.rows)

    naive = {"started": ["In Progress", "Code Review"], "upstream": ["In Refinement"]}
    with pytest.raises(FlowError, match=r"(?s)DATA.*Building.*APP"):
        pipeline.transform(**naive)
    pipeline.transform(**naive | mend_stored(Definitions.load(naive | {"data": pipeline.data})).config())
    assert pipeline.rows("select started_coverage from flow_summary where breakdown = 'all'")[0][0] > 0.98

"""The untidy demo site, from Jira to the figures, against what really happened there."""

from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest
import yaml
from harness import query, run
from slow_flow import SlowFlow, Work

from tap_jira_flow.errors import FlowError
from tap_jira_flow.simulator import company, server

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


def assert_flow_is_true(site, rows):
    ((start, synced),) = rows("select epoch_ms(window_start), epoch_ms(synced_at) from flow_sync")
    in_scope = [issue for issue in site.issues.values() if issue.project != company.ROADMAP]
    extracted = [issue for issue in in_scope if issue.updated >= start or issue.status.category != "done"]
    slow = SlowFlow([work_of(site, issue) for issue in extracted], company.DEFINITIONS, instant(start), instant(synced))
    assert len(slow.cohort()) > 400
    assert {is_parked for is_parked, *_ in slow.aging().values()} == {True, False}
    slow.assert_equal_to(rows)
    return slow


def assert_sprints_are_true(site, rows):
    whole = [id_ for (id_,) in rows("select sprint_id::int from flow_velocity where not is_partial")]
    columns = "sprint_id::int, issue_id::int, is_committed, is_added, outcome, points_at_start, points_at_end"
    found = rows(f"select {columns} from flow_sprint_issues where sprint_id::int in {whole} order by all")
    assert found == sorted((id_, *row) for id_ in whole for row in site.sprint_rows(site.sprints[id_]))
    assert {"completed", "not_completed", "removed"} <= {row[4] for row in found}
    last_days = (
        "select sprint_id, max_by(scope_issues, day), max_by(done_points, day) from flow_sprint_burnup group by 1"
    )
    held = "completed_issues + not_completed_issues + completed_outside_issues"
    at_close = f"{held}, completed_points + completed_outside_points"
    assert sorted(rows(last_days)) == sorted(rows(f"select sprint_id, {at_close} from flow_velocity"))


def assert_remaining_work_is_true(site, slow, rows):
    left = [site.issues[int(work.id)] for work in slow.works if not work.ended()]
    epics = Counter(site.issues[issue.parent].key for issue in left if issue.parent)
    assert dict(rows("select epic_key, remaining from flow_epics where remaining > 0")) == epics
    assert f"{company.ROADMAP}-1" in epics
    versions = Counter(version.id for issue in left for version in issue.versions)
    assert dict(rows("select version_id::int, remaining from flow_versions where remaining > 0")) == versions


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

    assert_remaining_work_is_true(site, assert_flow_is_true(site, rows), rows)
    assert_sprints_are_true(site, rows)


def test_data_center_gives_them_too_and_a_refusals_lines_mend_the_definitions(site, serve):
    site.clock_offset += NOW - site.now()
    pipeline = serve(site=site, is_cloud=False)
    pipeline.sync(project_keys=company.scope(site))
    pipeline.transform(**company.DEFINITIONS)
    assert_remaining_work_is_true(site, assert_flow_is_true(site, pipeline.rows), pipeline.rows)
    assert_sprints_are_true(site, pipeline.rows)

    naive = {"started": ["In Progress", "Code Review"], "upstream": ["In Refinement"]}
    with pytest.raises(FlowError, match=r"(?s)DATA.*Building.*APP.*DATA") as refusal:
        pipeline.transform(**naive)
    pipeline.transform(**naive | yaml.safe_load(str(refusal.value).partition("it has:")[2]))
    assert pipeline.rows("select started_coverage from flow_summary where breakdown = 'all'")[0][0] > 0.98

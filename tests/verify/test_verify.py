"""`jira-flow verify` passes on whole tables, whatever happens in Jira afterwards, and fails on damaged ones."""

import json
import re
import shutil
from dataclasses import replace

import duckdb
import pytest
from harness import assert_refused, captured, run

from tap_jira_flow.commands.verify import command
from tap_jira_flow.commands.verify.run import hours_in
from tap_jira_flow.errors import SettingError
from tap_jira_flow.simulator import company, dataset, server, teams
from tap_jira_flow.simulator.api import refusal
from tap_jira_flow.simulator.site import DAY, HOUR

NOW = 1_790_852_400_000
SYNCED = {}


def untidy_site():
    """With one history that is longer than any page."""
    site = company.generate(200, now=NOW)
    site.is_clock_stopped = True
    site.clock_offset = NOW + 1000
    busy = first(site, lambda issue: issue.project == "DATA" and not any(change.new for change in issue.history))
    for number in range(130):
        site.edit(busy.id, status=[teams.BUILDING, dataset.REVIEW][number % 2])
    site.clock_offset += HOUR
    return site


def first(site, wanted):
    return next(issue for issue in site.issues.values() if issue.project != company.ROADMAP and wanted(issue))


def build(pipeline, **settings):
    pipeline.sync(**settings)
    pipeline.transform(**company.DEFINITIONS, min_started_coverage=0)


@pytest.fixture
def pipeline(serve, is_cloud, tmp_path_factory):
    """Synced an hour ago. The database is built once for each deployment, and each test gets a copy."""
    pipeline = serve(site=untidy_site(), is_cloud=is_cloud)
    pipeline.settings["project_keys"] = company.PROJECTS
    if is_cloud not in SYNCED:
        build(pipeline)
        SYNCED[is_cloud] = shutil.copy(pipeline.database, tmp_path_factory.mktemp("synced"))
    shutil.copy(SYNCED[is_cloud], pipeline.database)
    pipeline.site.clock_offset += HOUR
    pipeline.jira.requests.clear()
    return pipeline


on_cloud = pytest.mark.parametrize("is_cloud", [True], ids=["cloud"])


def verify(pipeline, *flags, sample=20, **settings):
    config = pipeline.save("tap", pipeline.settings | settings)
    arguments = ["--config", config, "--database", pipeline.database, f"--sample={sample}", *flags]
    output, error = captured(lambda: command(arguments, standalone_mode=False))
    assert_discreet(pipeline, f"{output.decode()}{error}")
    return output.decode(), error


def assert_discreet(pipeline, text):
    site = pipeline.site
    names = {*site.projects, "127.0.0.1", "example.com", server.TOKEN, *filter(None, dataset.PEOPLE)}
    names |= {each.name for each in [*site.statuses, *site.sprints.values(), *teams.TEAMS.values()]}
    names |= {issue.summary for issue in site.issues.values()}
    assert [name for name in names if name in text] == []


def damage(pipeline, table, change):
    """`change` is SQL on the table `t`, which takes the place of a table or a view."""
    with duckdb.connect(pipeline.database) as database:
        (is_view,) = database.execute("select count(*) from duckdb_views() where view_name = ?", [table]).fetchone()
        database.execute(f"create table t as from {table}")
        assert database.execute(change).fetchone()[0] > 0
        database.execute(f"drop {'view' if is_view else 'table'} {table}; alter table t rename to {table}")


def test_whole_tables_pass_by_other_routes_than_the_sync_used(pipeline, is_cloud):
    output, error = verify(pipeline, sample=1000)
    assert error is None, output
    ((issues, visits),) = pipeline.rows("select count(distinct issue_id), count(*) from jira_status_segments")
    assert f"Compared {issues} issues, the oldest among them, with {visits:,} visits" in output
    assert re.search(r"and \d\d\d field changes.*Compared 16 sprints, with [1-9]", output, re.DOTALL)
    assert re.search(r"Compared [1-9]\d* links", output)
    assert not [route for route in pipeline.routes() if "bulkfetch" in route]
    assert len(pipeline.routes()) < 70 or not is_cloud
    assert any(route.endswith("/changelog") for route in pipeline.routes()) == is_cloud


@pytest.mark.slow
def test_edits_since_the_sync_are_allowed_for(pipeline):
    site = pipeline.site
    pipeline.jira.api.payloads.has_whole_seconds = True
    held = [int(id_) for (id_,) in pipeline.rows("select id from jira_issues order by updated desc")]
    too_old = first(site, lambda issue: issue.id not in held)
    for id_ in *held[:30], too_old.id:
        site.edit(id_, status=dataset.REVIEW if site.issues[id_].resolved else dataset.DONE, points=13.0)
    site.edit(held[31], project="OPS" if site.issues[held[31]].project != "OPS" else "PAY")
    site.edit(held[32], project=company.ROADMAP)
    linked = first(site, lambda issue: issue.links and issue.id in held[35:])
    site.delete(linked.id)
    active = [sprint for sprint in site.sprints.values() if sprint.state == "active"]
    site.create("PAY", summary="Brand new", sprints=(active[0],))
    site.move_to_sprint(held[34], active[0])
    site.close_sprint(active[1])
    site.rename_status(dataset.REVIEW, "Peer Review")
    output, error = verify(pipeline, sample=1000)
    assert error is None, output
    assert "came or went by an edit since the sync" in output
    assert "no longer in scope in Jira" in output


OLDEST = "(select id from jira_issues order by created limit 1)"
BUSIEST = "(select id from jira_issues order by segment_count desc limit 1)"
MIDDLE = "(select id from jira_issues where segment_count > 2 order by created limit 1 offset 60)"
SPRINT = "(select max(sprint_id::int)::text from flow_velocity where state = 'closed' and completed_issues > 0)"
DAMAGE = {
    "a lost issue": ("jira_issues", f"delete from t where id = {MIDDLE}", "lacks 1 issue"),
    "a lost project": ("jira_issues", "delete from t where project_key = 'WEB'", "Project 10001 lacks"),
    "an issue in the wrong project": (
        "jira_issues",
        f"update t set project_id = if(project_id = '10000', '10001', '10000') where id = {MIDDLE}",
        "lacks 1 issue",
    ),
    "a doubled issue": ("jira_issues", f"insert into t from t where id = {MIDDLE}", "1 issue twice"),
    "issues that Jira lacks": ("jira_issues", "insert into t select * replace ('9' || id as id) from t", "too many"),
    "a stale category": ("jira_issues", "update t set status_category = 'done'", "done on one side"),
    "a lost resolution date": ("jira_issues", "update t set closed_at = null", "stored as resolved never"),
    "an older version": (
        "jira_issues",
        f"update t set updated = updated - interval 1 hour where id = {OLDEST}",
        "the sync missed an edit",
    ),
    "a lost visit outside the sample": (
        "jira_status_segments",
        f"delete from t where issue_id = {MIDDLE} and segment_index = 1",
        "visit 2",
    ),
    "a wrong status early in a long history": (
        "jira_status_segments",
        f"update t set status_id = '77' where issue_id = {BUSIEST} and segment_index = 3",
        "visit 4 .* is stored as status 77",
    ),
    "times shifted by a zone": (
        "jira_status_segments",
        "update t set entered_at = entered_at + interval 1 hour, exited_at = exited_at + interval 1 hour",
        "visit 1",
    ),
    "lost field changes": ("jira_field_changes", "delete from t where column_name = 'sprint'", "field_changes has 0"),
    "wrong field changes": ("jira_field_changes", "update t set to_text = '99'", "that Jira's history does not"),
    "lost links": ("jira_issue_links", "delete from t", "link .* is only in Jira"),
    "reversed links": ("jira_issue_links", "update t set direction = 'inward'", "is only in the database"),
    "a lost sprint member": ("flow_sprint_issues", f"delete from t where sprint_id = {SPRINT}", "in Jira's report"),
    "a wrong outcome": ("flow_sprint_issues", "update t set outcome = 'removed'", "stored as removed"),
    "a wrong estimate": ("flow_sprint_issues", "update t set points_at_start = 99", "stored as 99 points"),
    "a stranger in a sprint": (
        "flow_sprint_issues",
        f"insert into t select * replace ({OLDEST} as issue_id) from t where sprint_id = {SPRINT}"
        " and outcome = 'completed' limit 1",
        "that Jira does not have in it",
    ),
    "a wrong velocity": ("flow_velocity", "update t set completed_points = 99", "flow_velocity has as completed"),
}


@on_cloud
@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_found_and_explained(pipeline, kind):
    table, change, words = DAMAGE[kind]
    damage(pipeline, table, change)
    output, error = verify(pipeline, sample=1000 if table == "jira_issue_links" else 20)
    assert error
    assert re.search(f"DIFFERENT: .*{words}", output), output


def test_an_edit_since_the_sync_does_not_excuse_damage_before_it(pipeline):
    ((id_,),) = pipeline.rows(f"select {BUSIEST}")
    damage(pipeline, "jira_status_segments", f"delete from t where issue_id = '{id_}' and segment_index > 100")
    pipeline.site.edit(int(id_), status=dataset.DONE)
    output, error = verify(pipeline)
    assert error
    assert f"Issue {id_}: visit 102 (101 stored, 131 in Jira) is stored as absent" in output


def test_a_missed_edit_is_found_outside_the_sample(pipeline):
    ((id_,),) = pipeline.rows(f"select {MIDDLE}")
    pipeline.site.put(replace(pipeline.site.issues[int(id_)], updated=NOW - DAY))
    assert f"Issue {id_}: the sync missed an edit" in verify(pipeline, sample=1)[0]


@pytest.mark.slow
@on_cloud
def test_an_issue_that_left_the_scope_may_stay_until_the_next_reconciliation(serve, is_cloud):
    pipeline = serve(20, is_cloud=is_cloud)
    site = pipeline.site
    pipeline.settings["jql"] = "priority != Lowest"
    leaving = [record["id"] for record in pipeline.sync().records()[:8]]
    site.clock_offset += HOUR
    for id_ in leaving:
        site.edit(int(id_), priority="Lowest", points=21.0)
    site.clock_offset += HOUR
    pipeline.sync()
    pipeline.transform()
    site.edit(int(leaving[0]), priority="High")
    output, error = verify(pipeline)
    assert error is None, output
    assert "that left after the last reconciliation" in output
    damage(pipeline, "stg_runs", "update t set started_at = started_at + interval 2 hour")
    assert "that left before the last reconciliation" in str(verify(pipeline)[1])


@on_cloud
def test_a_project_that_jira_no_longer_shows_is_a_difference(pipeline):
    site = pipeline.site
    for issue in [issue for issue in site.issues.values() if issue.project == "WEB"]:
        site.delete(issue.id)
    project_id = site.projects.pop("WEB")
    output, _ = verify(pipeline, project_keys=[], jql=f"project != {company.ROADMAP}")
    assert re.search(f"DIFFERENT: Project {project_id} holds .* too many", output)


@on_cloud
def test_a_count_that_disagrees_with_the_list_is_traced_to_its_project(pipeline):
    def count_more(request, answer):
        if request.route == "search/approximate-count" and "10001" in request.args["jql"]:
            return replace(answer, body=json.dumps({"count": json.loads(answer.body)["count"] + 2}))
        return answer

    pipeline.jira.interfere = count_more
    assert re.fullmatch(r"Project 10001: Jira counts \d+ issues, yet lists \d+\.", str(verify(pipeline)[1]))


@on_cloud
def test_histories_that_the_search_cuts_without_saying_so_are_read_by_their_own_routes(pipeline):
    def cut(request, answer):
        if request.route != "search/jql" or "expand" not in request.args:
            return answer
        page = json.loads(answer.body)
        for issue in page["issues"]:
            kept = issue["changelog"]["histories"][:3]
            issue["changelog"] = {"total": len(kept), "histories": kept}
        return replace(answer, body=json.dumps(page))

    pipeline.jira.interfere = cut
    output, error = verify(pipeline)
    assert error is None, output


def test_whole_seconds_from_the_search_of_data_center_are_no_difference(serve):
    def round_down(request, answer):
        body = json.loads(answer.body)
        for issue in body["issues"] if request.route == "search" else ():
            for name in filter(issue["fields"].get, ["created", "updated", "resolutiondate"]):
                issue["fields"][name] = re.sub(r"\.\d+", ".000", issue["fields"][name])
        return replace(answer, body=json.dumps(body))

    pipeline = serve(12, is_cloud=False)
    pipeline.jira.interfere = round_down
    pipeline.sync()
    pipeline.transform()
    assert verify(pipeline)[1] is None


def test_a_restored_jira_is_named(pipeline):
    ((id_,),) = pipeline.rows(f"select {OLDEST}")
    issue = pipeline.site.issues[int(id_)]
    pipeline.site.put(replace(issue, updated=issue.updated - HOUR))
    assert "as after a restore" in verify(pipeline)[0]


def test_a_sync_that_a_filter_misled_is_caught(serve):
    """The oldest transition of each issue is kept from the bulk route alone, which leaves a history that chains."""
    pipeline = serve(12)

    def forget_the_first(request, answer):
        if request.route != "changelog/bulkfetch":
            return answer
        body = json.loads(answer.body)
        for log in body["issueChangeLogs"]:
            moves = [each for each in log["changeHistories"] if each["items"][0]["field"] == "status"]
            log["changeHistories"] = moves[1:] or moves
        return replace(answer, body=json.dumps(body))

    pipeline.jira.interfere = forget_the_first
    pipeline.settings["history_fields"] = ["*"]
    pipeline.sync()
    pipeline.transform()
    output, error = verify(pipeline)
    assert error
    assert re.search(r"DIFFERENT: Issue 200\d\d: visit 1 ", output)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_cloud", "scope"),
    [
        (True, {"project_keys": [], "jql": "issuetype = Bug"}),
        (False, {"project_keys": [], "jql": "priority = High", "start_date": "100 days ago"}),
        (True, {"jql": "priority = High", "start_date": "300 days ago", "end_date": "100 days ago"}),
    ],
)
def test_the_bounds_of_the_scope_are_allowed_for(serve, is_cloud, scope):
    pipeline = serve(site=untidy_site(), is_cloud=is_cloud)
    pipeline.settings |= scope
    pipeline.sync()
    pipeline.transform(started=["Code Review"], window_start="2026-01-01", finished_by="status", min_started_coverage=0)
    pipeline.site.clock_offset += 30 * DAY
    output, error = verify(pipeline)
    assert error is None, output
    assert "lacks" in verify(pipeline, jql="priority = Medium")[0]


@on_cloud
def test_a_site_without_the_sprint_report_is_said_to_be_so(pipeline):
    pipeline.jira.interfere = lambda request, answer: refusal(401, "No.") if "greenhopper" in request.route else answer
    output, error = verify(pipeline)
    assert error is None
    assert "Not compared: 16 sprints" in output


@pytest.mark.slow
@on_cloud
def test_errors_and_warnings_name_nothing_private(pipeline):
    words = f"The value 'Payments' does not exist in PAY-7, PAY or at {pipeline.jira.url}/x."
    statuses = iter([503])
    pipeline.jira.interfere = lambda request, answer: (
        refusal(next(statuses, 400), words) if request.route == "status" else answer
    )
    config = pipeline.save("tap", pipeline.settings)
    result = run("jira-flow", "verify", "--config", config, "--database", pipeline.database, check=False)
    assert_refused(result, "does not exist in <issue>, <key>")
    assert "Trying again" in result.stderr
    assert_discreet(pipeline, result.stdout + result.stderr)


@on_cloud
def test_max_age_needs_only_the_database(pipeline):
    def check(max_age):
        arguments = ["--database", pipeline.database, "--max-age", max_age]
        return captured(lambda: command(arguments, standalone_mode=False))[1]

    damage(pipeline, "flow_sync", "update t set synced_at = now() - interval 3 hour")
    assert check("4h") is None
    assert "stale" in str(check("150 minutes"))
    assert pipeline.routes() == []


@on_cloud
def test_with_a_comparison_the_age_is_by_the_clock_of_jira(pipeline):
    assert verify(pipeline, "--max-age=2h")[1] is None
    assert "stale" in str(verify(pipeline, "--max-age=30m")[1])


def test_an_age_is_read_as_people_type_it():
    assert {hours_in(typed) for typed in ["36", "36h", " 36 Hours", "1.5d", "1.5 days", "2160m", "129600s"]} == {36}
    for typed in "", "-1h", "1 month", "1,5h", "soon":
        with pytest.raises(SettingError, match="--max-age"):
            hours_in(typed)

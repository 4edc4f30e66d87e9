import json
import random
from dataclasses import replace

import pytest
from harness import catalog_of, frozen_site, iso, on_calls, typed_state

from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.site import DAY, HOUR


def ids(output):
    return {int(row["id"]) for row in output.records()}


def updated_since(site, ms):
    return {issue.id for issue in site.issues.values() if issue.updated >= ms}


def test_a_changed_issue_comes_whole_and_then_not_again(pipeline):
    pipeline.sync()
    for status in dataset.REVIEW, dataset.DONE:
        pipeline.site.edit(20_005, status=status)
        assert ids(pipeline.sync()) == {20_005}
        assert ids(pipeline.sync()) == set()
    pipeline.assert_exact()


def test_a_change_that_search_shows_eleven_hours_late_is_picked_up(pipeline):
    pipeline.settings["reconcile_interval_hours"] = 1000  # A reconciliation would find it too.
    pipeline.settings["refresh_days"] = 0
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.QA, indexed=False)
    pipeline.site.clock_offset += 11 * HOUR
    pipeline.site.edit(20_002, status=dataset.QA)
    assert ids(pipeline.sync()) == {20_002}
    pipeline.site.reindex()
    pipeline.site.clock_offset += 3 * DAY
    assert ids(pipeline.sync()) == {20_001}
    pipeline.assert_exact()


@pytest.mark.parametrize("days", [-10, 10])
def test_only_jiras_clock_counts(serve, days):
    pipeline = serve(site=dataset.generate(30, now=dataset.generate(0).now() - 11 * DAY))
    pipeline.site.clock_offset = days * DAY
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.QA)
    assert ids(pipeline.sync()) == {20_001}


@pytest.mark.slow
def test_a_run_with_nothing_new_over_200_projects_takes_twelve_requests_at_most(serve, is_cloud):
    pipeline = serve(site=frozen_site(600, projects=200), is_cloud=is_cloud)
    for id_ in range(20_000, 20_300):
        pipeline.site.edit(id_, summary="Edited today")
    pipeline.sync(jql="priority != Lowest")
    pipeline.jira.requests.clear()
    assert ids(pipeline.sync(jql="priority != Lowest")) == set()
    assert len(pipeline.jira.requests) <= 12


def test_a_state_without_events_has_their_room_for_recent_versions(serve, monkeypatch):
    monkeypatch.setattr("tap_jira_flow.streams._MOST_ISSUES_BOOKMARK_BYTES", 0)
    pipeline = serve(5)
    pipeline.site.edit(20_001, summary="Edited today")
    pipeline.site.clock_offset += HOUR
    pipeline.sync()
    assert ids(pipeline.sync()) == set()


@pytest.mark.slow
def test_the_state_stays_small_after_a_bulk_edit_and_loses_nothing(serve):
    pipeline = serve(1)
    rng = random.Random(1)
    site = pipeline.site
    both = catalog_of("issues", "raw_events")
    template = site.delete(20_000)
    now = site.now()
    scattered = enumerate(rng.sample(range(10**7), 9000))
    site.put(
        *(replace(template, id=id_, number=n, updated=now - HOUR - rng.randrange(10 * HOUR)) for n, id_ in scattered)
    )
    output = pipeline.sync(catalog=both, archive_responses=False)
    assert max(len(json.dumps(message["value"])) for message in output.messages("STATE")) < 64_000
    late = min(site.issues)
    site.edit(late, summary="Late")
    repeated = ids(pipeline.sync(catalog=both, archive_responses=False))
    assert late in repeated
    assert len(repeated) < 9000


def test_a_failed_run_resumes_near_where_it_stopped(serve, is_cloud):
    pipeline = serve(600, is_cloud=is_cloud)
    pipeline.jira.api.ids_per_page = pipeline.jira.api.issues_per_page = 20
    pipeline.jira.interfere = on_calls({"search", "issue/bulkfetch"}, range(20, 999), lambda r, _: server.dead_token(r))
    first = pipeline.sync(may_fail=True)
    assert "api_token" in str(first.error)
    pipeline.jira.interfere = None
    pipeline.site.edit(20_000, status=dataset.QA)
    assert len(ids(first)) > 200
    assert len(pipeline.sync().records()) < 600 - len(ids(first)) + 5
    pipeline.assert_exact()


@pytest.mark.parametrize("end_date", [None, "now"], ids=["sync", "backfill, which no reconciliation would mend"])
def test_every_state_is_a_safe_place_to_resume(serve, is_cloud, end_date):
    pipeline = serve(40, is_cloud=is_cloud)
    pipeline.settings["end_date"] = end_date
    pipeline.jira.api.ids_per_page = pipeline.jira.api.issues_per_page = 15
    written = set()
    for message in map(json.loads, pipeline.extract().text.splitlines()):
        if message["type"] == "STATE":
            pipeline.state = message["value"]
            assert written | ids(pipeline.extract()) == set(pipeline.site.issues)
        elif message["type"] == "RECORD" and message["stream"] == "issues":
            written.add(int(message["record"]["id"]))


@pytest.mark.slow
@pytest.mark.parametrize("is_merged", [False, True])
def test_a_typed_bookmark_outranks_the_rest_of_the_state(pipeline, is_merged):
    pipeline.sync()
    since = pipeline.site.now() // 1000 * 1000 - 90 * DAY
    kept = pipeline.state["bookmarks"]["issues"] if is_merged else {}
    pipeline.state = {"bookmarks": {"issues": kept | typed_state(since)["bookmarks"]["issues"]}}
    assert ids(pipeline.sync()) == updated_since(pipeline.site, since)
    pipeline.assert_exact()
    older = [issue for issue in pipeline.site.issues.values() if issue.updated < since]
    assert ids(pipeline.sync()) == {issue.id for issue in older}
    assert ids(pipeline.sync()) == set()
    pipeline.assert_exact()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"replication_key_value": "soon"}, "soon"),
        ({"format": 4}, "newer release"),
        ({"seen": "damaged="}, "cannot be read"),
        ({"inventory": "eJwDAAAAAAE="}, "cannot be read"),
        ({"start_setting": "365 days, 0:00["}, "cannot be read"),
        ({"older_ids": "eJwDAAAAAAE="}, "cannot be read"),
        ({"project_ids": ["1"]}, "cannot be read"),
        ({"unread_ids": ["1) OR (1"]}, "cannot be read"),
        ({"chain": {"last_run_id": "x"}}, "cannot be read"),
    ],
)
def test_a_state_that_cannot_be_trusted_is_an_error(serve, change, cause):
    pipeline = serve(5)
    pipeline.sync()
    bookmark = pipeline.state["bookmarks"]["issues"]
    (bookmark if change.keys() <= bookmark.keys() else bookmark["progress"]).update(change)
    assert cause in str(pipeline.extract().error)


def test_a_new_project_is_extracted_alone(pipeline):
    pipeline.sync(project_keys=["PAY", "WEB", "APP"])
    output = pipeline.sync()
    assert ids(output) == {issue.id for issue in pipeline.site.issues.values() if issue.project == "OPS"}
    assert [row["project_ids"] for row in output.records("periods")] == [pipeline.site.projects["OPS"]]
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("narrow", "keep"),
    [
        ({"project_keys": ["WEB"]}, lambda issue, _: issue.project == "WEB"),
        ({"jql": "issuetype = Bug"}, lambda issue, _: issue.type == "Bug"),
        (
            {"start_date": "100 days ago"},
            lambda i, now: i.updated >= now - 100 * DAY or i.status.category != "done",
        ),
    ],
    ids=["projects", "jql", "start_date"],
)
def test_narrowing_removes_and_widening_brings_back(pipeline, narrow, keep):
    now = pipeline.site.now()
    pipeline.sync()
    pipeline.sync(**narrow)
    pipeline.assert_exact(lambda issue: keep(issue, now))
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize(
    "lost_from", [b'{"type":"STATE"', b'"is_established":true'], ids=["every state", "the last state"]
)
def test_narrowing_after_a_first_run_that_crashed_removes_the_rest(pipeline, lost_from):
    text = pipeline.extract().text
    pipeline.load(text[: text.index(lost_from)])
    pipeline.sync(project_keys=["WEB"])
    pipeline.assert_exact(lambda issue: issue.project == "WEB")


def test_a_new_extra_field_is_filled_in_for_old_issues(pipeline):
    pipeline.sync()
    assert len(pipeline.sync(extra_fields=["Labels"]).records()) == 60


def test_deleted_and_moved_issues_leave_when_a_reconciliation_is_due_and_can_return(pipeline):
    pipeline.settings["project_keys"] = ["PAY", "WEB", "APP"]
    first, second = [issue.id for issue in pipeline.site.issues.values() if issue.project == "WEB"][:2]
    pipeline.sync()
    hidden = pipeline.site.delete(first)
    pipeline.site.edit(second, project="OPS")
    assert pipeline.sync().records("listings") == []
    pipeline.site.clock_offset += DAY
    pipeline.sync()
    pipeline.assert_exact(lambda issue: issue.project != "OPS")
    pipeline.site.put(hidden)
    assert ids(pipeline.sync(reconcile_interval_hours=0)) == {first}
    pipeline.assert_exact(lambda issue: issue.project != "OPS")


def test_a_full_refresh_notices_deletions(pipeline):
    pipeline.sync()
    pipeline.site.delete(20_004)
    pipeline.sync_apart()
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize("part", [{"project_keys": ["WEB"]}, {"jql": "issuetype = Bug"}])
def test_a_backfill_or_a_rewind_of_part_of_the_scope_removes_nothing(pipeline, part):
    pipeline.sync()
    pipeline.sync_apart(start_date="200 days ago", end_date="50 days ago", reconcile_interval_hours=0, **part)
    pipeline.sync_apart(typed_state(pipeline.site.now() - 200 * DAY), **part)
    pipeline.assert_exact()


@pytest.mark.slow
def test_backfilled_issues_outlive_reconciliation_and_extend_the_window(pipeline):
    now = pipeline.site.now() // 1000 * 1000
    pipeline.settings["start_date"] = iso(now - 100 * DAY)

    def window_start():
        pipeline.transform(min_started_coverage=0)
        return pipeline.rows("select epoch_ms(window_start) from int_window")[0][0]

    pipeline.sync()
    pipeline.sync_apart(start_date=iso(now - 400 * DAY), end_date=iso(now - 200 * DAY))
    assert window_start() == now - 100 * DAY
    pipeline.sync_apart(start_date=iso(now - 200 * DAY), end_date=iso(now - 100 * DAY))
    pipeline.site.delete(20_000)
    pipeline.sync(reconcile_interval_hours=0)
    assert window_start() == now - 400 * DAY
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_backfill_loaded_late_rolls_nothing_back(pipeline):
    slow = pipeline.extract(end_date="now")
    pipeline.site.edit(20_001, status=dataset.QA)
    pipeline.sync()
    pipeline.load(slow.text)
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_repeated_backfill_refreshes_what_leaves_updated_alone(pipeline):
    pipeline.sync(end_date="now")
    pipeline.site.put(replace(pipeline.site.issues[20_000], assignee="A New Name"))
    pipeline.sync(end_date="now")
    pipeline.assert_exact()


def test_the_lookback_never_reaches_before_the_first_start(serve):
    pipeline = serve(5)
    pipeline.site.edit(20_001, status=dataset.DONE)
    pipeline.site.clock_offset += 2 * HOUR
    pipeline.settings["start_date"] = "1 hour ago"
    assert 20_001 not in ids(pipeline.sync()) | ids(pipeline.sync())


def test_runs_keep_their_order_and_miss_nothing_when_jiras_clock_is_set_back_by_hours(serve):
    pipeline = serve(5)
    pipeline.site.clock_offset += 6 * HOUR
    first = pipeline.sync().records("runs")[0]["run_id"]
    pipeline.site.clock_offset -= 6 * HOUR
    pipeline.site.edit(20_001, status=dataset.QA)
    second = pipeline.sync(reconcile_interval_hours=1000)
    assert ids(second) == {20_001}
    assert second.records("runs")[0]["run_id"] > first


def test_a_daily_schedule_that_comes_a_minute_early_still_reconciles(serve):
    pipeline = serve(5)
    pipeline.sync()
    pipeline.site.delete(20_001)
    pipeline.site.clock_offset += DAY - 60_000
    assert pipeline.sync().records("listings")


def test_a_young_issue_that_one_listing_lacks_is_back_after_the_next_run(serve):
    pipeline = serve(5)
    young = pipeline.site.create("WEB")
    pipeline.site.clock_offset += HOUR
    pipeline.sync()
    pipeline.site.delete(young.id)
    pipeline.sync(reconcile_interval_hours=0)
    pipeline.site.put(young)
    assert ids(pipeline.sync()) == {young.id}


def test_an_issue_that_is_listed_and_then_cannot_be_read_is_tried_again(serve):
    pipeline = serve(5)
    pipeline.settings["reconcile_interval_hours"] = 0
    hidden = pipeline.site.delete(20_001)
    pipeline.sync()
    pipeline.site.put(hidden)
    del pipeline.site.issues[20_001]  # It stays in the index.
    pipeline.jira.interfere = lambda request, answer: (
        replace(answer, body='{"issues":[{"id":"20001"},' + answer.body.partition('"issues":[')[2])
        if request.route == "search/jql" and "statusCategory != 3" in request.args["jql"]
        else answer
    )
    assert ids(pipeline.sync()) == set()
    pipeline.jira.interfere = None
    pipeline.site.put(hidden)
    assert ids(pipeline.sync()) == {20_001}


def test_after_a_rewind_an_issue_from_before_it_that_returns_is_read(serve):
    pipeline = serve(20)
    hidden = pipeline.site.delete(20_000)
    pipeline.sync()
    pipeline.state = typed_state(pipeline.site.now() - DAY)
    pipeline.sync()
    pipeline.sync()
    pipeline.site.put(hidden)
    assert ids(pipeline.sync(reconcile_interval_hours=0)) == {20_000}


def test_the_state_of_another_site_is_not_continued(serve):
    pipeline = serve(5)
    pipeline.sync()
    pipeline.state["bookmarks"]["issues"]["progress"]["site"] = "https://other.example"
    assert len(pipeline.extract().records()) == 5

import json
import threading
import time
from dataclasses import replace

import pytest
from harness import DATA_ROUTES, catalog_of, on_calls

from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.api import Answer, refusal

ALWAYS = range(10**6)


def rewriting(routes, change):
    """Interference that edits the JSON of each answer on `routes`, in place."""

    def interfere(request, answer):
        if request.route not in routes:
            return answer
        body = json.loads(answer.body)
        change(request, body)
        return replace(answer, body=json.dumps(body))

    return interfere


def resolved_id(site):
    return next(issue.id for issue in site.issues.values() if issue.resolved and len(issue.history) > 5)


@pytest.mark.slow
@pytest.mark.parametrize("fault", server.PASSING_FAULTS)
def test_passing_faults_are_retried(pipeline, fault):
    tried = set()

    def fail_first_attempts(request, answer):
        is_first = str(request) not in tried
        tried.add(str(request))
        return server.PASSING_FAULTS[fault](answer) if is_first else answer

    pipeline.jira.interfere = fail_first_attempts
    pipeline.sync()
    pipeline.assert_exact()


def test_a_pause_of_a_day_fails_the_run_instead_of_holding_the_other_threads(serve):
    pipeline = serve(900)
    throttled = replace(refusal(429, "No."), headers={"Retry-After": "86400"})
    pipeline.jira.interfere = on_calls({"changelog/bulkfetch"}, ALWAYS, lambda *_: throttled)
    assert "86400 s" in str(pipeline.extract(max_concurrency=2).error)


@pytest.mark.slow
@pytest.mark.parametrize("route", ["search", "field", "status"])
def test_an_answer_that_is_well_formed_but_empty_is_not_believed_at_once(pipeline, route):
    pipeline.sync(project_keys=["WEB"])

    def empty(request, _):
        return replace(server.dead_token(request), headers={})

    pipeline.jira.interfere = on_calls({route, f"{route}/jql"}, {0}, empty)
    assert pipeline.sync(max_concurrency=1).records("statuses") == []
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_stalled_request_times_out_and_is_retried(pipeline):
    pipeline.jira.interfere = on_calls(DATA_ROUTES, {1}, lambda _, answer: time.sleep(3) or refusal(400, "Too late."))
    pipeline.sync(request_timeout_seconds=1)
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_batch_that_keeps_failing_shrinks(pipeline):
    pipeline.jira.interfere = lambda _, answer: refusal(500, "Too heavy.") if answer.issues > 7 else answer
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_listing_that_keeps_failing_shrinks(serve):
    pipeline = serve(400)
    pipeline.jira.interfere = lambda r, a: (
        refusal(500, "Too heavy.") if r.route == "search/jql" and r.args["maxResults"] > 200 else a
    )
    pipeline.sync()
    pipeline.assert_exact()


def test_a_lasting_fault_fails_the_run_and_the_next_loses_nothing(pipeline):
    pipeline.jira.interfere = lambda _, answer: refusal(500, "Broken.") if answer.issues else answer
    assert "HTTP 500: Broken" in str(pipeline.sync(may_fail=True).error)
    pipeline.jira.interfere = None
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize("headers", [None, {}], ids=["flagged", "unflagged"])
@pytest.mark.parametrize("after", [0, 3])
def test_a_token_that_dies_mid_run_fails_it(serve, is_cloud, after, headers):
    pipeline = serve(is_cloud=is_cloud)
    calls = []
    pipeline.jira.api.ids_per_page = pipeline.jira.api.issues_per_page = 10

    def die(request, answer):
        if request.route in DATA_ROUTES:
            calls.append(request)
        if len(calls) <= after:
            return answer
        dead = server.dead_token(request) if "issue/2" not in request.route else refusal(404, "No such issue.")
        return dead if headers is None else replace(dead, headers=headers)

    pipeline.jira.interfere = die
    assert "api_token" in str(pipeline.sync(may_fail=True).error)
    pipeline.jira.interfere = None
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize(
    "blocked", [refusal(403, "No."), Answer("Unauthorized", 401), Answer("<html>Blocked</html>"), Answer("{}")]
)
def test_other_routes_stand_in_for_the_bulk_changelog(serve, blocked):
    pipeline = serve(200)
    assert any(len(issue.history) > 40 for issue in pipeline.site.issues.values())
    pipeline.jira.interfere = on_calls({"changelog/bulkfetch"}, ALWAYS, lambda *_: blocked)
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.parametrize("kept", [slice(0), slice(None, None, 2)], ids=["none", "half"])
def test_histories_that_the_bulk_route_leaves_out_are_fetched_again(serve, kept):
    pipeline = serve(200)
    pipeline.jira.interfere = rewriting(
        {"changelog/bulkfetch"}, lambda _, body: body.update(issueChangeLogs=body["issueChangeLogs"][kept])
    )
    pipeline.sync()
    pipeline.assert_exact()


def test_a_bulk_changelog_is_merged_across_pages(serve):
    pipeline = serve()
    answer = pipeline.jira.api.answer
    pipeline.jira.interfere = on_calls(
        {"changelog/bulkfetch"}, ALWAYS, lambda r, _: answer(replace(r, args=r.args | {"maxResults": 17}))
    )
    pipeline.sync()
    pipeline.assert_exact()
    assert pipeline.routes().count("issue/bulkfetch") == 1


def test_a_round_trip_between_the_history_and_the_snapshot_is_not_lost(serve):
    pipeline = serve()
    history_is_read = threading.Event()
    site = pipeline.site
    id_ = resolved_id(pipeline.site)

    def interfere(request, answer):
        if request.route == "changelog/bulkfetch":
            site.edit(id_, status=dataset.IN_PROGRESS)
            site.edit(id_, status=dataset.DONE)
            history_is_read.set()
        elif request.route == "issue/bulkfetch" and history_is_read.wait(10):
            return pipeline.jira.api.answer(request)
        return answer

    pipeline.jira.interfere = interfere
    pipeline.sync()
    pipeline.assert_exact()


def test_empty_changelog_pages_fall_back_on_the_issues_own_route(serve):
    pipeline = serve()
    for _ in range(50):
        pipeline.site.edit(20_000, summary="Busy")
    pipeline.jira.interfere = on_calls({"issue/20000/changelog"}, ALWAYS, lambda *_: Answer('{"values":[],"total":0}'))
    pipeline.sync()
    pipeline.assert_exact()


def test_a_history_that_stays_short_is_named_and_left_out(serve, is_cloud, caplog):
    pipeline = serve(is_cloud=is_cloud)
    pipeline.jira.is_public = True
    issue = pipeline.site.issues[resolved_id(pipeline.site)]

    def inflate(_, body):
        for each in body.get("issues", [body]):
            if each["id"] == str(issue.id) and "changelog" in each:
                each["changelog"]["total"] += 1

    pipeline.jira.interfere = rewriting({"search", "issue/bulkfetch", f"issue/{issue.id}"}, inflate)
    output = pipeline.extract(email=None, api_token=None)
    assert f"history entries of {issue.key}" in caplog.text
    assert {int(row["id"]) for row in output.records()} == pipeline.site.issues.keys() - {issue.id}


@pytest.mark.slow
def test_a_history_that_stays_odd_is_fetched_again_then_kept_as_a_finding(pipeline):
    issue = pipeline.site.issues[resolved_id(pipeline.site)]
    pipeline.site.put(replace(issue, status=dataset.QA))
    pipeline.sync()
    pipeline.assert_exact()
    second_looks = [r for r in pipeline.jira.requests if "expand" in r.args and r.route != "search"]
    assert sum(str(issue.id) in str(request) for request in second_looks) == 1
    pipeline.transform(min_started_coverage=0)
    assert pipeline.rows("select issue_key from flow_data_quality where finding = 'mismatched_history'") == [
        (issue.key,)
    ]


@pytest.mark.parametrize("is_reported", [True, False], ids=["issueErrors", "silent"])
def test_issues_left_out_of_a_bulk_fetch_are_fetched_again(serve, is_reported):
    def leave_out(_, body):
        if len(body["issues"]) > 10:
            errors = [{"id": each["id"], "errorMessage": "Too large"} for each in body["issues"][10:]]
            body.update(issues=body["issues"][:10], issueErrors=errors * is_reported)

    pipeline = serve()
    pipeline.jira.interfere = rewriting({"issue/bulkfetch"}, leave_out)
    pipeline.sync()
    pipeline.assert_exact()


def test_large_batches_drop_to_100_where_jira_refuses_them(serve):
    pipeline = serve(250)
    pipeline.jira.interfere = lambda r, a: refusal(400, "No.") if r.route == "issue/bulkfetch" and a.issues > 100 else a
    events = pipeline.sync(catalog=catalog_of("raw_events")).records("raw_events")
    assert len(events) == 250
    assert max(len(r.list_of("issueIdsOrKeys")) for r in pipeline.jira.requests if r.route == "issue/bulkfetch") == 250


def test_tokens_are_followed_through_empty_pages(serve):
    pipeline = serve()
    pipeline.jira.api.ids_per_page = 25

    def interfere(request, answer):
        token = request.args.get("nextPageToken", "")
        if token.startswith("again "):
            return pipeline.jira.api.answer(replace(request, args=request.args | {"nextPageToken": token[6:]}))
        return Answer(json.dumps({"issues": [], "nextPageToken": f"again {token}"})) if token else answer

    pipeline.jira.interfere = interfere
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.parametrize(
    ("page", "cause"),
    [
        ({"nextPageToken": "same"}, "repeated a page token"),
        ({"warnings": [{"type": "CLAUSE_LIMIT_EXCEEDED"}]}, "cut the search"),
    ],
)
def test_a_search_that_cannot_be_whole_fails(serve, page, cause):
    pipeline = serve()
    pipeline.jira.interfere = on_calls({"search/jql"}, ALWAYS, lambda *_: Answer(json.dumps({"issues": [], **page})))
    assert cause in str(pipeline.extract().error)


@pytest.mark.slow
@pytest.mark.parametrize("imported", [range(0), range(400), range(130, 330)], ids=["none", "all", "some"])
def test_data_center_gets_past_its_result_window(serve, imported):
    pipeline = serve(400, is_cloud=False)
    site = pipeline.site
    api = pipeline.jira.api
    api.issues_per_page = 10
    api.result_window = 40
    at = site.issues[20_130].created
    site.put(*(replace(site.issues[20_000 + number], created=at, updated=at) for number in imported))
    assert len(pipeline.sync().records()) == 400
    site.delete(20_200)
    pipeline.sync(reconcile_interval_hours=0)
    pipeline.assert_exact()


def test_data_center_offsets_that_shift_skip_nothing(serve):
    pipeline = serve(300, is_cloud=False)
    pipeline.jira.api.issues_per_page = 20
    doomed = iter(range(20_000, 20_018))

    def delete_some(request, answer):
        if request.args.get("startAt") and "expand" in request.args:
            for id_, _ in zip(doomed, range(5), strict=False):
                pipeline.site.delete(id_)
        return answer

    pipeline.jira.interfere = delete_some
    assert {int(row["id"]) for row in pipeline.sync().records()} >= set(pipeline.site.issues)


def replacing_text(old, new):
    return lambda request, answer: replace(answer, body=answer.body.replace(old, new))


def test_deep_nesting_and_a_nul_in_one_issue_stop_nothing(pipeline):
    pipeline.site.edit(20_001, summary="A\0B \\u0000", labels=["deep"])
    pipeline.jira.interfere = replacing_text('["deep"]', "[" * 100_000 + "]" * 100_000)
    rows = pipeline.sync().records()
    assert len(rows) == 60
    assert [row["summary"] for row in rows if row["id"] == "20001"] == ["A\ufffdB \\u0000"]


@pytest.mark.parametrize("date", ["x", "0001-01-01T00:00:00.000+0100"])
@pytest.mark.parametrize("field", ["created", "updated"])
def test_an_unreadable_date_names_its_issue(serve, is_cloud, field, date):
    def spoil(_, body):
        for each in body["issues"]:
            each["fields"][field] = date

    pipeline = serve(1, is_cloud=is_cloud)
    pipeline.jira.interfere = rewriting({"search", "issue/bulkfetch"}, spoil)
    assert pipeline.site.issues[20_000].key in str(pipeline.extract().error)

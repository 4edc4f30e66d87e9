"""The tap as a Singer plugin, and what a first sync gives on each deployment."""

import gzip
import json
import logging
import re
import ssl
from collections import Counter
from dataclasses import replace

import pytest
import trustme
from harness import assert_refused, catalog_of, frozen_company, run, wait_for
from singer_sdk.testing import get_tap_test_class

from tap_jira_flow.errors import SettingError
from tap_jira_flow.simulator import dataset, payloads, server
from tap_jira_flow.simulator.site import DAY
from tap_jira_flow.store import folder
from tap_jira_flow.sync import meter
from tap_jira_flow.tap import TapJiraFlow

# The SDK's suite wants its settings at import time.
_JIRA = server.DemoJira(frozen_company(140, projects=2)).__enter__()
TestStandardTap = get_tap_test_class(
    TapJiraFlow,
    config={
        "base_url": _JIRA.url,
        "api_token": server.TOKEN,
        "project_keys": ["PAY", "WEB"],
        "archive_responses": False,
    },
)


def test_a_first_sync_is_exact_and_polite(serve, is_cloud):
    pipeline = serve(1300, is_cloud=is_cloud)
    pipeline.jira.latency = server.Latency(request=0.03)
    issues = pipeline.sync().records()
    pipeline.assert_exact()
    assert len(issues) == 1300
    assert len(pipeline.jira.requests) < 40
    assert 1 < pipeline.jira.most_in_flight <= (8 if is_cloud else 4)


def test_max_concurrency_covers_every_kind_of_request(pipeline):
    pipeline.jira.latency = server.Latency(request=0.01)
    pipeline.sync(max_concurrency=1)
    assert pipeline.jira.most_in_flight == 1


def test_a_public_site_needs_no_credentials_and_long_histories_stay_whole(serve, is_cloud):
    pipeline = serve(150, is_cloud=is_cloud)
    for number in range(250):
        pipeline.site.edit(20_000, status=dataset.STATUSES[number % 4])
    pipeline.jira.is_public = True
    pipeline.sync(email=None, api_token=None)
    pipeline.assert_exact()


def test_old_unfinished_work_is_taken_by_a_first_run_but_not_by_a_backfill(pipeline):
    long_ago = pipeline.site.now() - 900 * DAY
    for id_, status in (20_000, dataset.IN_PROGRESS), (20_001, dataset.DONE), (20_002, dataset.BACKLOG):
        old = {"status": status, "created": long_ago, "updated": long_ago, "resolved": None, "history": ()}
        pipeline.site.put(replace(pipeline.site.issues[id_], **old))
    assert "20000" not in {row["id"] for row in pipeline.extract(end_date="now").records()}
    pipeline.sync()
    pipeline.assert_exact(lambda issue: issue.id != 20_001)


def test_project_keys_and_jql_narrow_together(pipeline):
    pipeline.sync(project_keys="pay, web", jql="issuetype = Bug OR priority = High order by key DESC")
    pipeline.assert_exact(lambda i: i.project in {"PAY", "WEB"} and (i.type == "Bug" or i.priority == "High"))


@pytest.mark.slow
def test_fields_can_be_added_and_overridden(pipeline):
    row = pipeline.sync(extra_fields="labels, Reporter", team_field="priority").records()[0]
    issue = pipeline.site.issues[int(row["id"])]
    assert (json.loads(row["labels"]), row["reporter"]) == ([issue.type.lower(), "demo"], "Riley Park")
    pipeline.transform(min_started_coverage=0)
    assert pipeline.rows(f"select team, reporter from jira_issues where id = '{issue.id}'") == [
        (issue.priority, "Riley Park")
    ]


def test_an_extra_field_cannot_take_a_column_of_the_issues():
    with pytest.raises(SettingError, match=r"extra_fields.*in use"):
        TapJiraFlow(config={"extra_fields": ["Status"]}).discover_streams()


def test_deselected_properties_are_dropped_and_not_fetched(pipeline):
    output = pipeline.extract(catalog_of("issues", without=["issues.assignee", "issues.sprint", "issues.sprint_ids"]))
    assert {message["stream"] for message in output.messages("RECORD")} == {"issues"}
    assert not {"assignee", "sprint"} & output.records()[0].keys()
    assert not re.search(f"changelog|{payloads.SPRINT}", str(pipeline.jira.requests))


def test_the_child_alone_still_advances_the_bookmark(pipeline):
    segments_only = catalog_of("status_segments")
    assert pipeline.sync(catalog=segments_only).records("status_segments")
    assert pipeline.sync(catalog=segments_only).messages("RECORD") == []
    assert len(pipeline.sync().records()) == 60


def test_stream_maps_filter_and_rewrite_and_segments_follow_their_issue(pipeline):
    rules = {"issues": {"__filter__": "issue_type == 'Bug'", "assignee": None, "year": "created[:4]"}}
    output = pipeline.extract(stream_maps=rules)
    bugs = {str(issue.id) for issue in pipeline.site.issues.values() if issue.type == "Bug"}
    assert (
        {row["id"] for row in output.records()}
        == {row["issue_id"] for row in output.records("status_segments")}
        == bugs
    )
    assert all("assignee" not in row and row["created"].startswith(row["year"]) for row in output.records())


def test_raw_events_alone_keeps_its_own_bookmark_and_fetches_no_changelog(pipeline):
    events_only = catalog_of("raw_events")
    assert pipeline.sync().records("raw_events") == []
    pipeline.jira.requests.clear()
    events = pipeline.sync(catalog=events_only, environment="staging").records("raw_events")
    issue = pipeline.site.issues[int(events[0]["tags"]["jira_id"])]
    assert len(events) == 60
    assert events[0] | {"timestamp": 0, "dedup_key": 0, "severity": 0, "tags": 0} == {
        "schema_version": "1.0",
        "source": f"jira.{issue.project}",
        "type": "event",
        "environment": "staging",
        "message": issue.summary,
        "summary": payloads.DESCRIPTION,
        "timestamp": 0,
        "dedup_key": 0,
        "severity": 0,
        "tags": 0,
    }
    tags = [events[0]["tags"][name] for name in ("jira_key", "jira_status", "jira_priority", "assignee", "reporter")]
    assert tags == [issue.key, issue.status.name, issue.priority, issue.assignee, "Riley Park"]
    pipeline.site.edit(20_003, summary="Changed")
    assert [event["message"] for event in pipeline.sync(catalog=events_only).records("raw_events")] == ["Changed"]
    assert "changelog" not in str(pipeline.jira.requests)


def test_answers_are_archived_byte_for_byte_and_without_credentials(pipeline):
    served = Counter()

    def note_body(request, answer):
        if request.route != "myself":
            served[answer.body.encode()] += 1
        return answer

    pipeline.jira.interfere = note_body
    pipeline.sync()
    bodies = Counter(gzip.decompress(path.read_bytes()) for path in pipeline.home.glob("raw/source=jira/dt=*/*/*.gz"))
    assert not bodies - served
    assert all(body in bodies for body in served if b'"summary":' in body or b'"statusCategory"' in body)
    journal = b"".join(gzip.decompress(path.read_bytes()) for path in pipeline.home.glob("raw/journal/**/*.gz"))
    assert server.TOKEN.encode() not in journal + json.dumps(pipeline.state).encode()


def test_no_record_goes_out_if_its_answer_cannot_be_archived(pipeline, monkeypatch):
    adding = folder._adding

    def refuse_issues(path):
        if path.name.endswith(("issue-bulkfetch.json.gz", "-search.json.gz")) and "project" not in path.name:
            raise OSError(28, "No space left on device")
        return adding(path)

    monkeypatch.setattr(folder, "_adding", refuse_issues)
    output = pipeline.extract()
    assert "raw_path" in str(output.error)
    assert output.records() == []


def test_a_long_run_logs_done_total_rate_and_time_left(pipeline, monkeypatch, caplog):
    monkeypatch.setattr(meter, "INTERVAL_SECONDS", 0)
    pipeline.jira.api.ids_per_page = pipeline.jira.api.issues_per_page = 25
    with caplog.at_level(logging.INFO):
        pipeline.sync()
    assert re.search(r"25 of about 60 issues done, \d+ issues/s, 0:00:\d\d left", caplog.text)


@pytest.mark.slow
def test_a_long_wait_for_the_boards_is_logged_before_any_issue_is_done(serve, monkeypatch, caplog):
    pipeline = serve(site=frozen_company(100))
    monkeypatch.setattr(meter, "INTERVAL_SECONDS", 0.01)

    def hold_sprints(request, answer):
        if request.route.endswith("/sprint"):
            wait_for(lambda: "lists of boards" in caplog.text)
        return answer

    pipeline.jira.interfere = hold_sprints
    with caplog.at_level(logging.INFO):
        pipeline.sync()
    first, *_ = (record.getMessage() for record in caplog.records if record.name == meter.logger.name)
    assert re.fullmatch(r"\d+ of at least \d+ lists of boards, sprints and versions read\.", first)


def test_a_private_certificate_authority(serve, tmp_path):
    authority = trustme.CA()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    pipeline = serve(tls=tls)
    assert "ca_bundle" in str(pipeline.extract().error)
    assert len(pipeline.sync(ca_bundle=str(tmp_path / "ca.pem")).records()) == 60


@pytest.mark.parametrize("through", ["setting", "variable"])
def test_requests_go_through_a_proxy(serve, monkeypatch, through):
    pipeline = serve()  # It ignores the host in a request, so it can play the proxy of a port that nothing serves.
    if through == "variable":
        monkeypatch.setenv("HTTP_PROXY", pipeline.jira.url)
    proxy_url = pipeline.jira.url if through == "setting" else None
    assert len(pipeline.sync(base_url="http://127.0.0.1:1", proxy_url=proxy_url).records()) == 60


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"api_token": "expired-secret"}, "api_token"),
        ({"api_token": None, "email": None}, "api_token"),
        ({"api_token": None, "email": None, "project_keys": None, "jql": "issuetype = Bug"}, "api_token"),
        ({"project_keys": ["WEB", "NOPE"]}, "NOPE"),
        ({"jql": "nope = 1"}, "nope"),
        ({"jql": "issuetype = = Bug"}, "jql"),
        ({"project_keys": []}, "project_keys"),
        ({"extra_fields": ["Lables"]}, "Labels"),
        ({"start_date": "1 day ago", "end_date": "2 days ago"}, "end_date"),
    ],
)
def test_a_mistake_is_never_an_empty_success(pipeline, settings, cause):
    output = pipeline.extract(**settings)
    assert cause in str(output.error)
    assert output.messages("STATE") == []


def test_the_executable_describes_itself_and_fails_in_one_line(serve, tmp_path):
    about = json.loads(run("tap-jira-flow", "--about", "--format", "json").stdout)
    assert about["settings"]["properties"]["api_token"]["secret"] is True
    assert "status_segments" in run("tap-jira-flow", "--discover").stdout
    result = run(*serve().tap_command(api_token="expired-secret"), check=False)
    assert_refused(result, "api_token")
    assert "expired-secret" not in result.stdout + result.stderr
    assert_refused(run(*serve().tap_command(stream_maps={"issues": {"x": "nope + 1"}}), check=False), "stream_maps")
    assert_refused(run("sh", "-c", '"$@" > /dev/full', "-", *serve().tap_command(), check=False), "No space left")
    (tmp_path / "broken.json").write_text('{"api_token": "expired-secret",}')
    assert_refused(run("tap-jira-flow", "--config", "broken.json", check=False), "broken.json", "line 1")

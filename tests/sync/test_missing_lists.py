"""Comments and worklogs that Jira withholds, or hides from a service desk's customers."""

import json
from dataclasses import replace

import pytest

from tap_jira_flow.simulator.api import refusal

ISSUE = 20_001


def with_many_worklogs(pipeline, *missing_routes):
    for _ in range(25):
        pipeline.site.log_work(ISSUE)
    pipeline.settings["extra_streams"] = ["worklogs"]
    pipeline.jira.interfere = lambda request, answer: refusal(404, "No.") if request.route in missing_routes else answer


@pytest.mark.slow
def test_an_issue_whose_worklogs_are_not_found_stays_and_is_marked(serve, is_cloud):
    pipeline = serve(20, is_cloud=is_cloud)
    with_many_worklogs(pipeline, f"issue/{ISSUE}/worklog")
    output = pipeline.sync()
    assert len(output.records()) == 20
    assert [row["id"] for row in output.records() if row["has_cut_list"]] == [str(ISSUE)]
    assert sum(row["issue_id"] == str(ISSUE) for row in output.records("worklogs")) == 20
    if is_cloud:
        pipeline.transform(min_started_coverage=0)
        ((message,),) = pipeline.rows("select message from flow_messages where check_name = 'check_cut_lists'")
        assert f"1, such as {pipeline.site.issues[ISSUE].key}." in message


def test_an_issue_that_its_own_route_does_not_find_either_is_gone(serve):
    pipeline = serve(20)
    with_many_worklogs(pipeline, f"issue/{ISSUE}/worklog", f"issue/{ISSUE}")
    assert {int(row["id"]) for row in pipeline.sync().records()} == pipeline.site.issues.keys() - {ISSUE}


def as_data_center_desk(internal_id):
    def interfere(request, answer):
        if not request.route.endswith("/comment") or request.args.get("expand") != "properties":
            return replace(answer, body=answer.body.replace('"software"', '"service_desk"'))
        page = json.loads(answer.body)
        for comment in page["comments"]:
            value = {"internal": comment["id"] == str(internal_id)}
            comment["properties"] = [{"key": "sd.public.comment", "value": value}]
        return replace(answer, body=json.dumps(page))

    return interfere


def test_a_service_desks_internal_comment_is_restricted(serve, is_cloud):
    pipeline = serve(5, is_cloud=is_cloud)
    public = pipeline.site.comment(ISSUE)
    internal = pipeline.site.comment(ISSUE, is_internal=is_cloud)
    if not is_cloud:
        pipeline.jira.interfere = as_data_center_desk(internal.id)
    rows = pipeline.sync(extra_streams=["comments"]).records("comments")
    audiences = {int(row["id"]): row["restricted_to"] for row in rows}
    assert (audiences[public.id], audiences[internal.id]) == (None, "Internal")

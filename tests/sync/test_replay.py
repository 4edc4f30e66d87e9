import shutil

import pytest

from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.api import refusal

RELATIONS = ("jira_issues", "jira_status_segments", "flow_cohort", "flow_aging_wip", "int_window")
OFFLINE = {"replay": True, "base_url": None, "email": None, "api_token": None, "project_keys": None}


def tables(pipeline):
    pipeline.transform()
    return {name: pipeline.rows(f"select columns(*)::text from {name} order by all") for name in RELATIONS}


@pytest.mark.slow
def test_replay_rebuilds_the_same_tables_without_jira(serve, is_cloud):
    pipeline = serve(250, is_cloud=is_cloud)
    pipeline.jira.interfere = lambda r, answer: refusal(403, "No.") if r.route == "changelog/bulkfetch" else answer
    pipeline.sync()
    pipeline.jira.interfere = None
    pipeline.site.edit(20_001, status=dataset.IN_PROGRESS)
    pipeline.site.delete(20_002)
    pipeline.sync(reconcile_interval_hours=0)
    live = tables(pipeline)
    state = pipeline.state
    requests = len(pipeline.jira.requests)

    pipeline.sync(**OFFLINE)
    assert tables(pipeline) == live
    shutil.rmtree(pipeline.data)
    pipeline.sync(**OFFLINE)
    assert tables(pipeline) == live
    assert (pipeline.state, len(pipeline.jira.requests)) == (state, requests)


def test_a_missing_or_damaged_archive_is_an_error(serve):
    pipeline = serve()
    assert "raw_path" in str(pipeline.extract(**OFFLINE).error)
    pipeline.sync()
    body = next(pipeline.home.glob("raw/source=jira/*/*/*issue-bulkfetch*"))
    body.write_bytes(body.read_bytes()[:-9])
    assert f"{body.name} (raw_path) is damaged" in str(pipeline.extract(**OFFLINE).error)

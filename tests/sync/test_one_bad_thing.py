"""An issue that Jira cannot serve, or a project that it no longer shows, holds up nothing else."""

import pytest
from harness import catalog_of
from stores import Staged

from tap_jira_flow.errors import FlowError
from tap_jira_flow.jira import unread
from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.api import refusal
from tap_jira_flow.simulator.site import DAY, HOUR


def ids(output):
    return {int(row["id"]) for row in output.records()}


def failing_for(*bad_ids):
    """Listings still work, since they come from the index."""

    def interfere(_, answer):
        is_bad = '"status"' in answer.body and any(f'"id":"{id_}","key"' in answer.body for id_ in bad_ids)
        return refusal(500, "Broken.") if is_bad else answer

    return interfere


def test_an_unserved_issue_is_named_keeps_its_stored_version_and_is_read_once_mended(serve, is_cloud, caplog):
    pipeline = serve(12, is_cloud=is_cloud)
    pipeline.settings["reconcile_interval_hours"] = 0
    pipeline.jira.interfere = failing_for(20_003)
    assert ids(pipeline.sync()) == pipeline.site.issues.keys() - {20_003}
    assert "20003" in caplog.text
    pipeline.jira.interfere = failing_for(20_005)
    pipeline.site.edit(20_005, status=dataset.QA)
    assert ids(pipeline.sync()) == {20_003}
    staged = Staged(pipeline.data)
    assert staged.ids() == set(pipeline.site.issues)
    assert f"20005 ({pipeline.site.issues[20_005].key})" in staged.warnings[0]

    pipeline.jira.requests.clear()
    assert pipeline.sync().records("runs")[-1]["unread_issue_ids"] == "20005"
    assert 1 <= sum("20005" in str(request) for request in pipeline.jira.requests) <= 3

    pipeline.jira.interfere = None
    pipeline.site.clock_offset += 3 * DAY
    assert ids(pipeline.sync(refresh_days=0)) == {20_005}
    pipeline.assert_exact()
    assert Staged(pipeline.data).warnings == []


def test_a_jira_that_serves_no_issue_fails_the_run_even_if_only_one_has_changed(serve, is_cloud):
    pipeline = serve(12, is_cloud=is_cloud)
    pipeline.sync()
    pipeline.site.edit(20_005, status=dataset.QA)
    pipeline.jira.interfere = failing_for(*pipeline.site.issues)
    assert "HTTP 500" in str(pipeline.extract().error)


def test_many_unread_issues_are_refused_by_the_transform_and_then_by_the_tap(serve, monkeypatch):
    pipeline = serve(12)
    pipeline.jira.interfere = failing_for(20_001, 20_002, 20_003, 20_004)
    pipeline.sync()
    with pytest.raises(FlowError, match="did not serve 4 issues"):
        Staged(pipeline.data)
    monkeypatch.setattr(unread, "MOST_UNREAD", 3)
    pipeline.state = {}
    assert "More than 3 issues" in str(pipeline.extract().error)


def test_a_backfill_names_what_it_could_not_read(serve):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.jira.interfere = failing_for(20_001)
    pipeline.sync_apart(end_date="now")
    assert "20001" in Staged(pipeline.data).warnings[0]


@pytest.mark.slow
def test_a_project_that_goes_is_named_stops_no_other_and_is_read_when_it_returns(pipeline, caplog):
    site = pipeline.site
    catalog = catalog_of("issues", "status_segments", "statuses", "projects", "runs", "raw_events")
    pipeline.settings["refresh_days"] = 0
    pipeline.sync(catalog=catalog)
    hidden_id = next(issue.id for issue in site.issues.values() if issue.project == "OPS")
    site.edit(hidden_id, status=dataset.QA)
    hidden = [site.delete(issue.id) for issue in list(site.issues.values()) if issue.project == "OPS"]
    project_id = site.projects.pop("OPS")
    for _ in range(2):
        site.clock_offset += 20 * HOUR
        pipeline.sync(catalog=catalog)
    pipeline.assert_exact()
    assert "project OPS" in caplog.text
    assert any("left out: OPS" in warning for warning in Staged(pipeline.data).warnings)
    assert "NOPE" in str(pipeline.extract(project_keys=["WEB", "OPS", "NOPE"]).error)
    assert "OPS" in str(pipeline.extract(project_keys=["OPS"]).error)

    site.projects["OPS"] = project_id
    site.put(*hidden)
    events = pipeline.sync(catalog=catalog).records("raw_events")
    assert [event["tags"]["jira_id"] for event in events] == [str(hidden_id)]
    pipeline.assert_exact()


def test_a_renamed_project_matches_by_either_key_and_is_not_read_again(pipeline):
    pipeline.sync(project_keys=["WEB", "OPS"])
    Administrator(pipeline.site).rename_project("OPS", "RUN")
    for key in "OPS", "RUN", "OPS":
        output = pipeline.sync(project_keys=["WEB", key])
        assert output.records() == output.records("periods") == []
        assert output.records("runs")[-1]["unread_project_keys"] is None


def test_an_issue_that_a_full_refresh_cannot_read_keeps_its_stored_version(serve):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.jira.interfere = failing_for(20_011)
    pipeline.state = {}
    pipeline.sync()
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)


def test_an_epic_that_was_unread_is_still_missed_when_it_is_deleted(serve):
    pipeline = serve(12, is_cloud=False)
    site = pipeline.site
    admin = Administrator(site)
    epic = site.create("PAY", type="Epic").id
    child = site.create("PAY", parent=epic).id
    admin.make_unservable(epic)
    pipeline.sync()
    admin.delete_epic(epic)
    site.clock_offset += HOUR
    pipeline.sync(reconcile_interval_hours=0)
    assert Staged(pipeline.data).column(f"select parent_key from jira_issues where id = '{child}'") == [None]

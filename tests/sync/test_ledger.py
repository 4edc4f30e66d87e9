"""Which stored rows count, and which period they cover, after imports, erasures and losses."""

import shutil
from dataclasses import replace

import pytest
from harness import iso, query, run, typed_state
from stores import Staged

from tap_jira_flow.commands.compact import run as compact
from tap_jira_flow.errors import FlowError
from tap_jira_flow.simulator.site import DAY, HOUR
from tap_jira_flow.store.folder import Folder


def erase(pipeline):
    compact.erase(Folder(pipeline.data, "--data"), Folder(pipeline.settings["raw_path"], "raw_path"))


def oldest_finished(site):
    return min((issue for issue in site.issues.values() if issue.resolved), key=lambda issue: issue.updated)


def assert_the_window_is_whole(pipeline):
    staged = Staged(pipeline.data)
    start, _ = staged.coverage()
    in_scope = [each for each in pipeline.site.issues.values() if each.project in pipeline.settings["project_keys"]]
    assert {issue.id for issue in in_scope if issue.updated >= start} <= staged.ids()
    return start


def test_of_two_issues_with_one_key_the_later_is_live_at_once(serve):
    pipeline = serve(12)
    site = pipeline.site
    pipeline.sync()
    site.clock_offset += HOUR
    site.put(replace(site.delete(20_001), id=90_001, updated=site.now()))
    pipeline.sync()
    assert Staged(pipeline.data).ids() == set(site.issues)


def test_keys_that_a_stream_map_makes_alike_hide_no_issue(serve):
    pipeline = serve(12)
    pipeline.sync(stream_maps={"issues": {"key": "'hidden'"}})
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)


@pytest.mark.slow
def test_an_old_issue_that_appears_between_two_full_refreshes_shortens_the_window(serve):
    pipeline = serve(30)
    site = pipeline.site
    imported = site.delete(oldest_finished(site).id)
    pipeline.sync()
    covered_from = assert_the_window_is_whole(pipeline)
    site.clock_offset += 200 * DAY
    pipeline.sync_apart()
    assert assert_the_window_is_whole(pipeline) == covered_from
    site.clock_offset += HOUR
    site.put(imported)
    pipeline.sync_apart()
    assert assert_the_window_is_whole(pipeline) > imported.updated


@pytest.mark.slow
def test_a_dormant_project_that_is_added_is_covered_only_as_far_as_it_was_read(serve):
    pipeline = serve(30)
    site = pipeline.site
    dormant = oldest_finished(site)
    for issue in list(site.issues.values()):
        if issue.project == dormant.project and issue is not dormant:
            site.delete(issue.id)
    keys = pipeline.settings["project_keys"]
    pipeline.sync(project_keys=[key for key in keys if key != dormant.project])
    site.clock_offset += 200 * DAY
    pipeline.state = {}
    pipeline.sync(project_keys=[key for key in keys if key != dormant.project])
    pipeline.sync()
    assert_the_window_is_whole(pipeline)


@pytest.mark.slow
def test_a_typed_bookmark_does_not_bring_back_a_period_that_a_later_start_took_out(serve):
    pipeline = serve(30)
    site = pipeline.site
    pipeline.sync()
    pipeline.sync(start_date=iso(site.now() - 50 * DAY), reconcile_interval_hours=0)
    erase(pipeline)
    pipeline.state = typed_state(site.now() // 1000 * 1000 - 5 * DAY)
    for _ in range(2):
        pipeline.sync()
        assert_the_window_is_whole(pipeline)


@pytest.mark.slow
def test_the_scheduled_job_goes_on_after_a_full_refresh_and_an_erasure_beside_it(serve):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.site.create("PAY")  # No listing of the job's own has it.
    pipeline.sync()
    pipeline.site.clock_offset += HOUR
    pipeline.sync_apart()
    erase(pipeline)
    assert pipeline.sync().records() == []
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)


def lose_the_rows(pipeline):
    shutil.rmtree(pipeline.data)
    pipeline.sync()


def refresh_while_jiras_clock_is_behind(pipeline):
    pipeline.site.clock_offset -= 2 * DAY
    pipeline.state = {}
    pipeline.sync()


@pytest.mark.slow
@pytest.mark.parametrize("mishap", [lose_the_rows, refresh_while_jiras_clock_is_behind])
def test_after_a_refusal_of_the_stored_rows_the_projects_next_sync_mends_them(serve, mishap):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.site.delete(20_001)
    mishap(pipeline)
    project = "plugins: {extractors: [{name: tap-jira-flow, config: {raw_path: raw}}]}"
    (pipeline.home / "meltano.yml").write_text(project)
    transform = "jira-flow", "transform", "--data", "data", "--database", "flow.duckdb", "--started", "In Progress"
    assert "by itself" in run(*transform, cwd=pipeline.home, check=False).stderr
    pipeline.sync()
    run(*transform, "--min-started-coverage", "0", cwd=pipeline.home)
    assert query(pipeline.home / "flow.duckdb", "select count(*) from jira_issues") == [(11,)]


@pytest.mark.slow
def test_a_state_whose_look_up_rows_were_erased_under_another_scope_is_refused(serve):
    pipeline = serve(12)
    site = pipeline.site
    for issue in [issue for issue in site.issues.values() if issue.project == "PAY"]:
        site.delete(issue.id)
    site.add_version("PAY", "1.0")
    pipeline.sync()
    pipeline.sync_apart(project_keys=[key for key in site.projects if key != "PAY"])
    erase(pipeline)
    pipeline.sync()
    with pytest.raises(FlowError, match="versions: "):
        Staged(pipeline.data)

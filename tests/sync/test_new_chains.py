"""Wrong clocks, unfit and older states, and old issues that appear."""

import random
from dataclasses import replace
from datetime import datetime, timezone

import pytest
from harness import catalog_of, iso, typed_state
from stores import Staged

from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.site import DAY, HOUR
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.store.unfit import mark_unfit
from tap_jira_flow.sync import older, run


def ids(output):
    return {int(row["id"]) for row in output.records()}


def last_run(output):
    return output.records("runs")[-1]


@pytest.mark.slow
@pytest.mark.parametrize("keeps_state", [True, False])
@pytest.mark.parametrize("days", [30, -30])
def test_a_clock_that_was_once_a_month_wrong_freezes_nothing(serve, days, keeps_state):
    pipeline = serve(site=dataset.generate(12, now=dataset.generate(0).now() - 40 * DAY))
    site = pipeline.site
    start = last_run(pipeline.sync(start_date="500 days ago"))["scope_from"]
    pipeline.settings["start_date"] = "500 days ago"
    site.clock_offset += days * DAY
    pipeline.sync()
    site.clock_offset -= days * DAY
    site.put(replace(site.issues[20_001], assignee="Missed", updated=site.now() - 2 * DAY))
    site.delete(20_002)
    pipeline.state = pipeline.state if keeps_state else {}
    output = pipeline.sync()
    pipeline.assert_exact()
    assert not keeps_state or last_run(output)["scope_from"] == start


def test_a_version_that_is_dated_in_the_future_outranks_a_true_edit_only_until_a_reconciliation(serve):
    pipeline = serve(12)
    site = pipeline.site
    issue = site.issues[20_001]
    site.put(replace(issue, updated=(site.now() + 30 * DAY) | 1))  # A whole second would be read once more.
    pipeline.sync()
    assert ids(pipeline.sync(reconcile_interval_hours=0)) == set()
    site.put(replace(issue, assignee="Edited", updated=site.now()))
    assert ids(pipeline.sync()) == {issue.id}
    pipeline.sync(reconcile_interval_hours=0)
    pipeline.assert_exact()


def test_a_feed_sends_what_a_clock_that_was_ahead_made_it_miss_and_nothing_else(serve):
    pipeline = serve(site=dataset.generate(12, now=dataset.generate(0).now() - 40 * DAY))
    site = pipeline.site
    catalog = catalog_of("raw_events")
    site.clock_offset += 30 * DAY
    pipeline.sync(catalog=catalog)
    site.clock_offset -= 28 * DAY
    site.put(replace(site.issues[20_001], updated=site.now() - DAY))
    assert [event["tags"]["jira_id"] for event in pipeline.sync(catalog=catalog).records("raw_events")] == ["20001"]


def test_a_state_that_is_marked_unfit_begins_a_new_chain_from_the_same_start(serve, caplog):
    pipeline = serve(12)
    first = last_run(pipeline.sync())
    mark_unfit(Folder(pipeline.settings["raw_path"], "raw_path"), first["chain_id"], first["run_id"])
    pipeline.site.clock_offset += HOUR
    output = pipeline.sync()
    assert len(ids(output)) == 12
    assert last_run(output)["chain_id"] > first["chain_id"]
    assert last_run(output)["scope_from"] == first["scope_from"]
    assert "no longer fits" in caplog.text
    assert ids(pipeline.sync()) == set()


@pytest.mark.parametrize("is_relative", [True, False])
def test_a_state_of_format_2_goes_on_and_reads_no_older_issue(serve, is_relative):
    pipeline = serve()
    pipeline.settings["start_date"] = "100 days ago" if is_relative else iso(pipeline.site.now() - 100 * DAY)
    first = last_run(pipeline.sync())
    progress = pipeline.state["bookmarks"]["issues"]["progress"]
    progress |= {"format": 2, "floor": progress.pop("read_from"), "start_setting": first["start_date"]}
    for name in "project_ids", "missing_projects", "unread_ids", "refreshed_at", "older_ids":
        del progress[name]
    output = pipeline.sync(reconcile_interval_hours=0)
    assert output.records() == []
    assert last_run(output)["start_date"] == (
        "100 days, 0:00:00 ago" if is_relative else pipeline.settings["start_date"]
    )


def test_old_issues_that_appear_are_read_and_no_other_old_ones(pipeline):
    site = pipeline.site
    pipeline.settings |= {"start_date": "100 days ago", "reconcile_interval_hours": 0, "project_keys": ["WEB", "PAY"]}
    old = [i for i in site.issues.values() if i.status.category == "done" and i.updated < site.now() - 101 * DAY]
    hidden = site.delete(next(issue.id for issue in old if issue.project == "WEB"))
    pipeline.sync()
    site.put(hidden)
    imported = Administrator(site).import_old("PAY", 800)
    assert ids(pipeline.sync()) == {hidden.id, imported.id}
    assert {hidden.id, imported.id} <= Staged(pipeline.data).ids()
    assert ids(pipeline.sync(project_keys=list(site.projects))).isdisjoint(issue.id for issue in old)


@pytest.mark.parametrize("seed", range(3))
def test_the_summary_of_older_issues_finds_what_came_and_nothing_for_what_went(seed):
    rng = random.Random(seed)
    keys = {id_: f"{rng.choice('ABCD')}-{id_}" for id_ in rng.sample(range(1, 10**6), 12_000)}
    visible = {id_: key for id_, key in keys.items() if not key.startswith("D")}
    summary = older.summary(visible)
    assert len(summary) < 5000
    assert older.appeared(summary, keys) == keys.keys() - visible.keys()
    for count in 10, 500, 8000:
        gone = set(rng.sample(sorted(visible), count))
        assert older.appeared(summary, {id_: key for id_, key in visible.items() if id_ not in gone}) == set()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("earlier_starts", "start", "typed"),
    [([300, 100], 300, 50), ([300, 100], 100, 250), ([100], 300, 50), ([300], 100, 250), ([300], 100, 50)],
)
def test_the_window_is_whole_when_a_bookmark_is_typed_after_a_change_of_start_date(serve, earlier_starts, start, typed):
    pipeline = serve(20)
    site = pipeline.site
    for days in earlier_starts:
        pipeline.sync(start_date=f"{days} days ago")
    Administrator(site).import_old("WEB", 200)
    pipeline.state = typed_state(site.now() - typed * DAY)
    for _ in range(2):
        pipeline.sync(start_date=f"{start} days ago")
    staged = Staged(pipeline.data)
    covered_from = staged.coverage()[0]
    assert covered_from <= site.now() - typed * DAY
    assert {issue.id for issue in site.issues.values() if issue.updated >= covered_from} <= staged.ids()


def test_a_clock_that_was_ahead_is_noticed_even_after_it_has_caught_up(serve, monkeypatch):
    pipeline = serve(12)
    site = pipeline.site
    monkeypatch.setattr(run, "machine_now", lambda: datetime.fromtimestamp((site.now() - 2 * DAY) / 1000, timezone.utc))
    site.edit(20_001, summary="Too early")
    pipeline.sync()
    site.put(replace(site.issues[20_001], summary="True", updated=site.now() - DAY))
    site.clock_offset += HOUR
    monkeypatch.setattr(run, "machine_now", lambda: datetime.fromtimestamp(site.now() / 1000, timezone.utc))
    pipeline.sync()
    assert Staged(pipeline.data).column("select summary from jira_issues where id = '20001'") == ["True"]


def test_a_projects_new_key_reaches_its_issues_though_a_filter_keeps_keys_out_of_the_listing(serve):
    pipeline = serve(12)
    pipeline.settings["stream_maps"] = {"issues": {"__filter__": "priority != 'None'"}}
    pipeline.sync()
    Administrator(pipeline.site).rename_project("PAY", "BILL")
    pipeline.sync(reconcile_interval_hours=0)
    keys = Staged(pipeline.data).column("select key from jira_issues")
    assert set(keys) == {issue.key for issue in pipeline.site.issues.values()}

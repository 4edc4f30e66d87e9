"""Open epics and versions have all their issues, and the true times at which those came and went."""

from dataclasses import replace

import pytest
from harness import frozen_site, iso
from stores import Staged

from tap_jira_flow.jira import whole_histories
from tap_jira_flow.simulator import server
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.site import DAY, HOUR
from tap_jira_flow.sync import members, run
from tap_jira_flow.sync.inventory import BUCKETS, Inventory


@pytest.fixture
def pipeline(serve, is_cloud):
    return serve(site=frozen_site(5), is_cloud=is_cloud)


def status(site, category):
    return next(each for each in site.statuses if each.category == category)


def finished(site, days_ago, **fields):
    issue = site.create("PAY", **fields)
    at = site.now() - days_ago * DAY
    site.put(replace(issue, created=at - DAY, updated=at, resolved=at, status=status(site, "done"), history=()))
    return issue.id


def read(pipeline, hours_later=1, **settings):
    pipeline.site.clock_offset += hours_later * HOUR
    return {int(row["id"]) for row in pipeline.sync(**settings).records()}


@pytest.mark.slow
def test_old_issues_are_read_while_their_epic_or_version_is_open(pipeline):
    site = pipeline.site
    pipeline.settings["refresh_days"] = 0
    epic = site.create("PAY", type="Epic").id
    closed_epic = finished(site, 500, type="Epic")
    version = site.add_version("PAY", "9.0")
    in_epic = finished(site, 500, parent=epic)
    in_version = finished(site, 500, versions=(version,))
    in_closed_epic = finished(site, 500, parent=closed_epic)
    alone = finished(site, 500)
    old = {in_epic, in_version, in_closed_epic, alone}
    assert read(pipeline) & old == {in_epic, in_version}
    assert read(pipeline, 25) == set()

    asked = len(pipeline.jira.requests)
    assert read(pipeline) == set()
    assert "statusCategory" not in str(pipeline.jira.requests[asked:])

    site.edit(closed_epic, status=status(site, "new"))
    assert read(pipeline) == {closed_epic, in_closed_epic}
    Administrator(site).edit_silently(alone, versions=(version,))
    assert read(pipeline, 25) & old == {alone}

    Administrator(site).delete_epic(epic)
    assert read(pipeline, 25) & old == {in_epic}
    assert Staged(pipeline.data).column(f"select parent_key from jira_issues where id = '{in_epic}'") == [None]


@pytest.mark.slow
def test_old_issues_are_refreshed_and_outlast_a_later_start(pipeline):
    site = pipeline.site
    epic = site.create("WEB", type="Epic").id
    site.create("PAY", parent=epic)
    oldest = finished(site, 500, parent=epic)
    newer = finished(site, 200, parent=epic)
    alone = finished(site, 200)
    pipeline.settings["project_keys"] = ["PAY"]  # The epic itself is outside.
    assert {oldest, newer, alone} <= read(pipeline)
    start = site.now() // 1000 * 1000 - 100 * DAY
    pipeline.settings["start_date"] = iso(start)
    read(pipeline)
    assert {oldest, newer} <= read(pipeline, 30 * 24)
    staged = Staged(pipeline.data)
    assert staged.ids() & {oldest, newer, alone} == {oldest, newer}
    assert staged.coverage()[0] == start


def test_more_epics_than_the_state_remembers_lose_nothing_in_a_crash(pipeline, monkeypatch):
    monkeypatch.setattr(members, "MOST_REMEMBERED", 2)
    monkeypatch.setattr(run, "MOST_WAITING", 3)
    site = pipeline.site
    old = {finished(site, 500, parent=site.create("PAY", type="Epic").id) for _ in range(6)}
    site.clock_offset += HOUR
    pipeline.jira.interfere = lambda request, answer: (
        server.dead_token(request) if any(words in str(request) for words in ("parent in", "Epic Link")) else answer
    )
    before_the_crash = read(pipeline, may_fail=True)
    assert before_the_crash
    assert not before_the_crash & old
    pipeline.jira.interfere = None
    assert old <= read(pipeline)
    assert old <= read(pipeline, 30 * 24)


@pytest.mark.slow
def test_issues_join_and_leave_an_epic_when_they_did_whatever_its_key_was(pipeline, monkeypatch):
    monkeypatch.setattr(whole_histories, "_LATEST_FINISHED", 1)
    site = pipeline.site
    site.parent_items = ["parent", "parent_link"]
    epic = site.create("PAY", type="Epic").id
    stays, leaves, leaves_and_ends = (site.create("PAY").id for _ in range(3))
    times = []
    for ids, parent in ([stays, leaves, leaves_and_ends], epic), ([leaves, leaves_and_ends], None):
        site.clock_offset += DAY
        times.append(site.now() // 1000)
        for id_ in ids:
            site.edit(id_, parent=parent)
    site.edit(leaves_and_ends, status=status(site, "done"))
    site.edit(site.create("PAY").id, status=status(site, "done"))  # So only the epic's history leads to the one before.
    site.edit(epic, project="WEB")
    read(pipeline)
    pipeline.transform()
    seconds = "epoch_ms(added_at) // 1000, epoch_ms(removed_at) // 1000"
    key = site.issues[epic].key
    assert pipeline.rows(f"select scope_id, issue_id::int, {seconds} from fct_scope order by 2") == [
        (key, stays, times[0], None),
        (key, leaves, *times),
        (key, leaves_and_ends, *times),
    ]


def test_the_inventory_tells_which_ids_have_moved_even_two_to_a_bucket():
    moved = {5, 5 + BUCKETS, 9}
    others = moved | {5 + 2 * BUCKETS, 9 + BUCKETS, 11}
    assert Inventory({1, 2, *moved}).moved_to(others, listed={1, 2}) == moved

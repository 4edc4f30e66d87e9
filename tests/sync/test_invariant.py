"""After any sequence of events and one clean run, the tables equal a fresh extract, or the transform refuses.

It may refuse only if something really was lost, and a full refresh must then cure it.
SEQUENCES sets how many seeded sequences each deployment gets. A seed always gives the same sequence.
"""

import os
import random

import pytest
from chance import remove_chance
from harness import Pipeline, frozen_site, iso
from stores import Staged
from world import IN_JIRA, RARE, USUAL, World, content_of

from tap_jira_flow.errors import FlowError
from tap_jira_flow.model.schemas import PART_COUNTS
from tap_jira_flow.simulator.site import DAY

# These show another issue or a sprint as it was, and change with no change to `updated`.
EMBEDDED = "other_issue_key", "other_status_category", "sprint"


@pytest.fixture
def make_world(serve, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # No power is cut here, and it takes a third of the time.

    def make(seed, is_cloud, home=""):
        pipeline = serve(site=frozen_site(60, seed=seed), is_cloud=is_cloud, home=home)
        rng = random.Random(f"{seed} {is_cloud}")
        remove_chance(monkeypatch, pipeline.jira, rng)
        return World(pipeline, rng)

    return make


def test_a_seed_gives_the_same_requests_and_rows_each_time(make_world):
    def life(home):
        world = make_world(1, is_cloud=True, home=home)
        assert not world.upserter
        world.sync_amid_edits_and_faults()
        world.crash_the_tap()
        world.sync()
        world.lose_a_file()
        jira = world.pipeline.jira
        stored = str([content_of(path) for path in world.files()])
        return jira.requests, stored.replace(jira.url, "")

    assert life("first") == life("second")


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", "4"))))
def test_the_tables_equal_a_fresh_extract_or_are_refused(make_world, is_cloud, seed):
    world = make_world(seed, is_cloud)
    print("upserting" if world.upserter else "appending")
    for action in world.rng.choices(IN_JIRA + USUAL * 2 + RARE, k=22):
        print(action.__name__)
        action(world.users if action in IN_JIRA else world)
        # On both sides of the margins that a sync keeps for an edit of a moment ago.
        world.site.clock_offset += world.rng.choice([0, 0, 3000, 15_000])
    assert_crashes_cause_no_refusal(world)
    world.site.reindex()
    world.reconcile()
    assert_equal_to_a_fresh_extract(world, staged_after_any_cure(world))


def assert_crashes_cause_no_refusal(world):
    has_finished = any(world.pipeline.home.glob("data/runs/**/*.parquet"))
    if has_finished and not (world.upserter or world.has_lost_rows or world.has_other_scope):
        world.staged()


def staged_after_any_cure(world):
    try:
        return world.staged()
    except FlowError as error:
        refusal = str(error)
    print(f"REFUSED: {refusal}")
    if "Two regular syncs" in refusal:
        assert world.has_other_scope
        world.sync()
        return staged_after_any_cure(world)
    # A loader that replaces rows destroys the old ones, and a run under other settings does not write them again.
    has_overwritten = world.upserter and world.has_torn_rows and world.has_changed_settings
    assert world.has_lost_rows or has_overwritten
    assert "--full-refresh" in refusal
    world.forget_the_state()
    world.sync()
    return world.staged()


def fresh_extract(world, name, **settings):
    pipeline = Pipeline(world.pipeline.jira, world.pipeline.home / name)
    pipeline.settings = world.pipeline.settings | settings | {"archive_responses": False}
    pipeline.sync(catalog=world.catalog)
    return Staged(pipeline.data)


def assert_equal_to_a_fresh_extract(world, staged):
    """Finished issues from before start_date may be there too, since a backfill or an earlier run took them."""
    fresh = fresh_extract(world, "fresh")
    everything = fresh
    covered_from, covered_to = staged.coverage()
    assert covered_to > world.site.now() - DAY
    if staged.ids() != fresh.ids() or covered_from != fresh.coverage()[0]:
        everything = fresh_extract(world, "everything", start_date=iso(world.today - 400 * DAY))
    updated = {id_: world.site.issues[id_].updated for id_ in everything.ids()}
    covered = {id_ for id_ in updated if updated[id_] >= covered_from} - world.users.ever_hidden
    # A rewind takes it on trust that what was finished before the typed instant is stored.
    assert all(updated[id_] < world.rewound_to for id_ in fresh.ids() - staged.ids())
    assert world.was_restored or covered <= staged.ids()
    ids = set(map(str, staged.ids()))
    for stream in "issues", *PART_COUNTS:
        expected = [row for row in everything.table(stream, EMBEDDED) if row[0] in ids]
        assert sorted(staged.table(stream, EMBEDDED), key=str) == sorted(expected, key=str), stream
    for stream in "projects", "versions", "components":
        assert set(staged.table(stream)) == set(fresh.table(stream)), stream
    for stream in "boards", "board_columns", "sprints", "users":
        assert world.rewound_to or set(fresh.table(stream)) <= set(staged.table(stream)), stream

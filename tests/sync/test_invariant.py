"""After any sequence of events, one clean run makes the tables true, and a month of runs equal to a fresh extract.

The transform may refuse only if something really was lost, and a full refresh must then cure it.
SEQUENCES sets how many seeded sequences each deployment gets. A seed always gives the same sequence, and a failure
prints its steps. With SHRINK=1 it first drops every step that it can fail without.
"""

import itertools
import logging
import os
import random
import traceback

import pytest
from chance import remove_chance
from harness import Pipeline, frozen_site, iso, quick_first
from stores import Staged
from truth import assert_true
from world import ACTIONS, World, content_of

from tap_jira_flow.errors import FlowError
from tap_jira_flow.model.schemas import PART_COUNTS

STEPS = 22
NEWEST_NAMES = "team", "assignee"


@pytest.fixture
def make_world(serve, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # No power is cut here, and it takes a third of the time.
    homes = itertools.count()

    def make(seed, is_cloud):
        pipeline = serve(site=frozen_site(60, seed=seed), is_cloud=is_cloud, home=str(next(homes)))
        rng = random.Random(f"{seed} {is_cloud}")
        return World(pipeline, rng, remove_chance(monkeypatch, pipeline.jira, rng))

    logging.disable()  # Its thousands of lines would bury the steps.
    yield make
    logging.disable(logging.NOTSET)


def test_a_seed_gives_the_same_requests_and_rows_each_time(make_world):
    def life():
        world = make_world(1, is_cloud=True)
        assert not world.upserter
        world.sync_amid_edits_and_faults()
        world.crash_the_tap()
        world.sync()
        world.lose_a_file()
        jira = world.pipeline.jira
        stored = str([content_of(path) for path in world.files()])
        return jira.requests, stored.replace(jira.url, "")

    assert life() == life()


@pytest.mark.parametrize("seed", quick_first(range(int(os.environ.get("SEQUENCES", "2")))))
def test_the_tables_are_true_and_equal_a_fresh_extract_or_are_refused(make_world, is_cloud, seed):
    rng = random.Random(f"steps {seed} {is_cloud}")
    steps = [(rng.choice(ACTIONS), rng.random()) for _ in range(STEPS)]
    world = make_world(seed, is_cloud)
    try:
        live(world, steps)
    except Exception as error:
        diary = world.diary
        if os.environ.get("SHRINK"):
            diary = shortest_diary(lambda: make_world(seed, is_cloud), steps, error) or diary
        print("\n".join(diary))
        raise


def shortest_diary(make_world, steps, error):
    """Of a sequence that fails on the same line."""
    diary = None
    for step in steps[::-1]:
        fewer = [each for each in steps if each is not step]
        world = make_world()
        try:
            live(world, fewer)
        except Exception as other:  # noqa: BLE001
            if traceback.extract_tb(other.__traceback__)[-1] == traceback.extract_tb(error.__traceback__)[-1]:
                steps = fewer
                diary = [*world.diary, str(other)]
    return diary


def live(world, steps):
    for action, seed in steps:
        world.do(action, seed)
    assert_crashes_cause_no_refusal(world)
    world.do(World.repair_jira_and_reconcile, 0)
    staged = staged_after_any_cure(world)
    # The state knows nothing of what only a backfill or an earlier state has read.
    older = {id_ for id_, issue in world.site.issues.items() if world.is_older(issue)}
    issues = world.site.issues
    orphans = {id_ for id_, issue in issues.items() if issue.parent and issue.parent not in issues}
    world.unannounced.fields |= (world.named_what_has_gone | orphans) & older
    assert_true(world, staged)
    fresh = fresh_extract(world, staged)
    assert_equal(world, staged, fresh)
    if world.unannounced:
        world.do(World.let_a_month_pass, 0)
        world.unannounced.keep_only({id_ for id_ in staged.ids() if world.is_older(world.site.issues[id_])})
        staged = world.staged()
        assert_true(world, staged)
        assert_equal(world, staged, fresh)


def assert_crashes_cause_no_refusal(world):
    has_finished = any(world.pipeline.home.glob("data/runs/**/*.parquet"))
    if has_finished and not (world.upserter or world.has_lost_rows or world.has_other_scope):
        world.staged()


def staged_after_any_cure(world):
    try:
        return world.staged()
    except FlowError as error:
        refusal = str(error)
    world.diary.append(f"Refused: {refusal}")
    if "Two regular syncs" in refusal:
        assert world.has_other_scope
        world.sync()
        return staged_after_any_cure(world)
    # A loader that replaces rows destroys the old ones, and a run under other settings does not write them again.
    has_overwritten = world.upserter and world.has_torn_rows and world.has_changed_settings
    assert world.has_lost_rows or has_overwritten, refusal
    assert "--full-refresh" in refusal
    world.forget_the_state()
    world.sync()
    return world.staged()


def fresh_extract(world, staged):
    """From early enough for the finished issues that a backfill or an earlier run took."""
    earliest = min((world.site.issues[id_].updated for id_ in staged.ids()), default=world.start())
    pipeline = Pipeline(world.pipeline.jira, world.pipeline.home / "fresh")
    own = {"raw_path": pipeline.settings["raw_path"], "archive_responses": False}
    scope = {"project_keys": world.keys_in_scope(), "start_date": iso(min(earliest - 1000, world.start()))}
    pipeline.settings = world.pipeline.settings | own | scope
    pipeline.sync(catalog=world.catalog)
    return Staged(pipeline.data)


def assert_equal(world, staged, fresh):
    unannounced = world.unannounced
    ids = set(map(str, staged.ids() - unannounced.fields - unannounced.histories))
    # A change's position counts the other items of its entry, which Cloud's filter leaves out.
    without = ("position", *(NEWEST_NAMES if unannounced.renames else ()))
    for stream in "issues", *PART_COUNTS:
        found, expected = ([row for row in each.table(stream, without) if row[0] in ids] for each in (staged, fresh))
        assert set(found) ^ set(expected) == set(), stream
        assert len(found) == len(expected), stream
    if world.keys_in_scope():  # A jql alone has those of every project that it has met.
        for stream in "projects", "versions", "components":
            assert set(staged.table(stream)) ^ set(fresh.table(stream)) == set(), stream
    if staged.ids() == fresh.ids():
        for stream in "projects", "boards", "board_columns", "sprints", *([] if unannounced else ["users"]):
            assert set(fresh.table(stream)) - set(staged.table(stream)) == set(), stream

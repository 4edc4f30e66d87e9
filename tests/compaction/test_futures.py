"""A compaction changes no table later either, whatever follows it.

Every file of a site's life goes into three folders: one is left alone, one is compacted and one is erased from.
FUTURES sets how many lives.
"""

import importlib
import os
import random
import shutil
from contextlib import nullcontext

import pytest
from aging import erase, merge, replayed, tables
from harness import ROOT, frozen_site

from tap_jira_flow.errors import SettingError

pytestmark = pytest.mark.slow


@pytest.fixture
def life(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/sync")
    return importlib.import_module("world")


def deliver(home, copies, delivered):
    for path in sorted({*home.rglob("*.parquet"), *home.rglob("*.gz")} - delivered):
        delivered.add(path)
        for copy in copies:
            target = copy / path.relative_to(home)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, target)


def is_refused(found):
    return any(found[f"check_{name}"] for name in ("chain", "alternating_scopes", "clock", "many_unread"))


def refused_if(has_cause):
    return pytest.raises(SettingError) if has_cause else nullcontext()


@pytest.mark.parametrize("seed", range(int(os.environ.get("FUTURES", "8"))))
def test_compacted_files_give_what_untouched_ones_do(serve, life, seed, tmp_path, monkeypatch):
    rng = random.Random(seed)
    pipeline = serve(site=frozen_site(60, seed=seed), is_cloud=seed % 2 == 0, home="untouched")
    load = pipeline.load
    world = life.World(pipeline, rng, importlib.import_module("chance").remove_chance(monkeypatch, pipeline.jira, rng))
    world.upserter = None
    pipeline.load = load
    pipeline.settings["archive_responses"] = True
    merged = tmp_path / "merged"
    erased = tmp_path / "erased"
    delivered = set()
    left_out = "lose", "replay", "compact", "erase"
    rare = [action for action in life.RARE if not action.__name__.startswith(left_out)]
    world.sync()
    for _ in range(4):
        for action in rng.choices([*life.BY_USERS, *life.BY_ADMINISTRATORS, *life.USUAL * 4, *rare * 2], k=6):
            print(action.__name__)
            world.do(action, rng.random())
        deliver(pipeline.home, [merged, erased], delivered)
        print("Compacting.")
        expected = tables(pipeline.data)
        with refused_if(is_refused(expected)):
            merge(merged)
        found = tables(merged / "data")
        assert found == expected or (is_refused(found) and is_refused(expected))
        before = tables(erased / "data")
        with refused_if(is_refused(before) or before["check_backfills"]):
            erase(erased)
        assert tables(erased / "data") == before
    world.repair_jira_and_reconcile()
    deliver(pipeline.home, [merged, erased], delivered)
    expected = tables(pipeline.data)
    found = tables(merged / "data")
    assert found == expected or (is_refused(found) and is_refused(expected))
    # A replay applies today's stream maps to every row, so it is compared with a replay.
    pairs = (tables(erased / "data"), expected), (replayed(pipeline, erased), replayed(pipeline))
    for found, expected in pairs:
        if is_refused(found):
            assert world.has_other_scope
        else:
            assert_has_all_that_it_covers(found, expected)


def assert_has_all_that_it_covers(found, expected):
    covered_from = max(row["covered_from"] for row in found["stg_coverage"])
    versions = {(issue["id"], issue["updated"]) for issue in found["jira_issues"]}
    assert versions <= {(issue["id"], issue["updated"]) for issue in expected["jira_issues"]}
    assert versions >= {(i["id"], i["updated"]) for i in expected["jira_issues"] if i["updated"] >= covered_from}

"""After any sequence of edits, faults, crashes and reruns, one clean run makes the tables equal to a fresh extract.

SEQUENCES sets how many seeded sequences each deployment gets.
"""

import itertools
import os
import random
import threading
from dataclasses import replace
from unittest import mock

import pytest
from harness import DATA_ROUTES, frozen_site, iso, typed_state

from tap_jira_flow.errors import FlowError
from tap_jira_flow.loaders import base
from tap_jira_flow.loaders.parquet import TargetParquet
from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.site import DAY, HOUR


class World:
    def __init__(self, pipeline, rng):
        self.pipeline, self.site, self.rng = pipeline, pipeline.site, rng
        self.start, self.lock, self.new_ids = (
            self.site.now() // 1000 * 1000 - 250 * DAY,
            threading.Lock(),
            itertools.count(30_000),
        )
        self.lag = 0
        api = pipeline.jira.api
        api.ids_per_page, api.issues_per_page, api.result_window = 20, 12, 30
        pipeline.settings |= {
            "start_date": iso(self.start),
            "project_keys": ["PAY", "WEB", "APP"],
            "archive_responses": False,
        }

    def any_id(self):
        return self.rng.choice(sorted(self.site.issues))

    def edit(self, **options):
        change = self.rng.choice(
            [{"status": self.rng.choice(dataset.STATUSES)}, {"priority": self.rng.choice(["Low", "High"])}]
        )
        self.site.edit(self.any_id(), **change, **options)

    def edit_with_index_lag(self):
        self.edit(indexed=False)

    def create(self):
        model, now = self.site.issues[self.any_id()], self.site.now()
        fresh = {
            "id": next(self.new_ids),
            "number": self.site.next_number(model.project),
            "created": now,
            "updated": now,
        }
        self.site.put(replace(model, **fresh, history=(), resolved=None), indexed=self.rng.random() < 0.5)

    def move(self):
        self.site.edit(
            self.any_id(), project=self.rng.choice(list(self.site.projects)), indexed=self.rng.random() < 0.7
        )

    def delete(self):
        if len(self.site.issues) > 5:
            self.site.delete(self.any_id())

    def let_time_pass(self):
        hours = self.rng.choice([1, 5, 11, 40])
        if (lag := self.lag + hours) >= 12:  # The index never lags by more than lookback_hours.
            self.site.reindex()
            lag = 0
        self.site.clock_offset += hours * HOUR
        self.lag = lag

    def change_scope(self):
        keys = self.rng.sample(list(self.site.projects), self.rng.randint(1, 4))
        self.pipeline.settings |= self.rng.choice(
            [{"project_keys": keys}, {"jql": self.rng.choice([None, "priority != Low"])}]
        )

    def sync(self):
        self.pipeline.sync()

    def sync_amid_edits_and_faults(self):
        dies_at, calls = self.rng.randrange(5, 40), itertools.count()

        def interfere(request, answer):
            with self.lock:
                if next(calls) > dies_at:
                    return server.dead_token(request)
                if request.route in DATA_ROUTES and self.rng.random() < 0.4:
                    self.rng.choice([self.edit, self.create, self.move, self.delete])()
                return self.rng.choice([*server.PASSING_FAULTS.values()])(answer) if self.rng.random() < 0.2 else answer

        self.pipeline.jira.interfere = interfere
        self.pipeline.sync(may_fail=True)
        with self.lock:  # A request that the failed run left in flight must edit nothing more.
            self.pipeline.jira.interfere, dies_at = None, -1

    def crash_the_tap(self):
        text = self.pipeline.extract().text
        self.pipeline.load(text[: self.rng.randrange(len(text))])

    def crash_the_loader(self):
        files, store = itertools.count(self.rng.randrange(12), -1), TargetParquet.store

        def store_until_killed(*args):
            if next(files) <= 0:
                raise FlowError("Killed.")
            store(*args)

        with (
            mock.patch.object(TargetParquet, "store", store_until_killed),
            mock.patch.object(base, "RELEASE_INTERVAL_SECONDS", 0),
        ):
            self.pipeline.load(self.pipeline.extract().text)

    def backfill(self):
        since = self.start + self.rng.randrange(200) * DAY
        self.pipeline.sync_apart(start_date=iso(since), end_date=iso(since + 40 * DAY))

    def rewind(self):
        self.sync()
        self.pipeline.state = typed_state(self.site.now() - self.rng.randint(1, 200) * DAY)
        self.sync()

    def is_in_a_fresh_extract(self, issue):
        settings = self.pipeline.settings
        is_in_scope = issue.project in settings["project_keys"] and not (
            settings.get("jql") and issue.priority == "Low"
        )
        return is_in_scope and (issue.updated >= self.start or issue.status.category != "done")


ACTIONS = [
    *[World.edit, World.edit_with_index_lag, World.create, World.move, World.delete, World.let_time_pass] * 2,
    *[World.sync, World.sync_amid_edits_and_faults, World.crash_the_tap, World.crash_the_loader] * 2,
    *[World.change_scope, World.change_scope, World.backfill, World.rewind],
]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQUENCES", "10"))))
def test_one_clean_run_makes_the_tables_right(serve, is_cloud, seed):
    rng = random.Random(f"{seed} {is_cloud}")
    world = World(serve(site=frozen_site(60, seed=seed), is_cloud=is_cloud), rng)
    for action in rng.choices(ACTIONS, k=16):
        print(action.__name__)
        action(world)
    world.site.reindex()
    world.pipeline.sync(reconcile_interval_hours=0)
    world.pipeline.assert_exact(world.is_in_a_fresh_extract)

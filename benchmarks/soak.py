"""Runs the collector through one fault after another, then counts what a consumer gets. It fails if an event is lost.

It needs what tests/kafka needs. Most edits go to an issue of their own, so that each must give an event. The rest go to
a few busy issues, whose events must come in order and end in the last version.
"""

from __future__ import annotations

import itertools
import os
import random
import subprocess
import sys
import sysconfig
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import click
import requests

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))

from kafka import brokers, collecting, servers
from kafka.scenario import noise

from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.api import Answer
from tap_jira_flow.simulator.server import PASSING_FAULTS, DemoJira, Interference

JIRA_FLOW = Path(sysconfig.get_path("scripts"), "jira-flow")
EDITS_PER_SECOND = 10
BUSY_ISSUES = range(900_000, 900_020)
ROOMY_TOPIC_BYTES = 1 << 20


class Soak:
    def __init__(self, stack: ExitStack, folder: Path, seed: int) -> None:
        self.random = random.Random(seed)
        self.jira = stack.enter_context(DemoJira(dataset.generate(1)))
        self.redis = stack.enter_context(servers.Redis(folder / "redis"))
        self.kafka = stack.enter_context(brokers.Cluster(folder, 3))
        self.topic = self.kafka.create_topic(replicas=[[1, 2, 3], [2, 3, 1], [3, 1, 2]], min_insync_replicas=2)
        self.health_port = servers.reserved_port()
        self.last_edits: dict[int, int] = {}
        self.edit_count = 0
        self.done_editing = threading.Event()
        collecting.point_at(self.jira, self.kafka.servers)
        os.environ["REDIS_URL"] = self.redis.url
        collecting.configure(kafka={"topic": self.topic}, poll_interval_seconds=2, health_port=self.health_port)
        self.collector = servers.Server([JIRA_FLOW, "collect"], folder)
        stack.callback(self.collector.kill)
        self.collector.start()
        self.await_cursor()

    def keep_editing(self) -> None:
        site = self.jira.site
        template = next(iter(site.issues.values()))
        site.put(*(replace(template, id=id_, number=id_) for id_ in BUSY_ISSUES))
        for number in itertools.count():
            if self.done_editing.wait(1 / EDITS_PER_SECOND):
                return
            id_ = BUSY_ISSUES[number // 4 % len(BUSY_ISSUES)] if number % 4 == 0 else 100_000 + number
            if id_ not in site.issues:
                site.put(replace(template, id=id_, number=id_))
            site.edit(id_, summary=noise(5000 if number % 25 == 0 else 200, number))
            self.last_edits[id_] = site.issues[id_].updated
            self.edit_count += 1

    def faults(self) -> dict[str, Callable[[], None]]:
        redirect = Answer("<html>Back soon</html>", 302, {"Location": "/maintenance"})
        return {
            "a broker killed": lambda: self.kill_brokers(1, seconds=15),
            "two brokers killed": lambda: self.kill_brokers(2, seconds=40),
            "a broker frozen": self.freeze_broker,
            "a topic limit below some events": lambda: self.limit_topic(2500),
            "a topic limit below all events": lambda: self.limit_topic(200),
            "Redis restarted empty": self.restart_redis,
            "the collector killed": self.kill_collector,
            "Jira redirecting": lambda: self.disturb_jira(lambda *_: redirect),
            "Jira failing now and then": lambda: self.disturb_jira(self.passing_fault),
        }

    def kill_brokers(self, count: int, seconds: float) -> None:
        for broker in self.random.sample(list(self.kafka.brokers.values()), count):
            broker.kill()
        time.sleep(seconds)
        self.kafka.revive()

    def freeze_broker(self) -> None:
        with self.random.choice(list(self.kafka.brokers.values())).frozen():
            time.sleep(20)

    def limit_topic(self, most_bytes: int) -> None:
        self.kafka.set_topic_limit(self.topic, most_bytes)
        time.sleep(12)
        self.kafka.set_topic_limit(self.topic, ROOMY_TOPIC_BYTES)
        time.sleep(3)
        self.resend()

    def restart_redis(self) -> None:
        self.redis.kill()
        time.sleep(8)
        self.redis.start()
        self.await_cursor()

    def kill_collector(self) -> None:
        self.collector.kill()
        time.sleep(3)
        self.collector.start()
        time.sleep(9)  # The dead one's lock lapses.

    def disturb_jira(self, interference: Interference) -> None:
        self.jira.interfere = interference
        time.sleep(12)
        self.jira.interfere = None

    def passing_fault(self, _: object, answer: Answer) -> Answer:
        is_hit = random.random() < 0.2
        return random.choice(list(PASSING_FAULTS.values()))(answer) if is_hit else answer

    def await_cursor(self) -> None:
        servers.eventually(lambda: self.redis.client.get(collecting.KEY))

    def resend(self) -> bool:
        result = subprocess.run([JIRA_FLOW, "resend"], capture_output=True, timeout=servers.PATIENCE_SECONDS)
        return result.returncode == 0

    def catch_up(self) -> None:
        edits_ended = time.monotonic()

        def is_past_the_last_edit() -> bool:
            health = requests.get(f"http://{servers.HOST}:{self.health_port}/health", timeout=30).json()
            lag = health["cursor_lag_seconds"]
            return lag is not None and lag < time.monotonic() - edits_ended - 2

        servers.eventually(is_past_the_last_edit, requests.ConnectionError)
        servers.eventually(self.resend)

    def counts(self) -> dict[str, int]:
        messages = self.kafka.messages(self.topic)
        versions = collecting.versions_by_issue(messages)
        pairs = [pair for each in versions.values() for pair in itertools.pairwise(each)]
        log = self.collector.log.read_text()
        return {
            "edits": self.edit_count,
            "issues edited": len(self.last_edits),
            "events consumed": len(messages),
            "repeats": len(messages) - len({event["dedup_key"] for _, event in messages}),
            "good polls": log.count(" Published "),
            "failed polls": log.count("at the next interval"),
            "refusals of a single event": log.count("Dead-lettered the event"),
            "lost": sum(updated not in versions[id_] for id_, updated in self.last_edits.items()),
            "out of order": sum(later < earlier for earlier, later in pairs),
            "dead letters left": len(collecting.letters()),
        }


def run_faults(soak: Soak, minutes: float) -> Counter[str]:
    """Goes through all the faults, in a new order each round."""
    end = time.monotonic() + 60 * minutes
    faults = soak.faults()
    rounds = (soak.random.sample(list(faults), len(faults)) for _ in itertools.count())
    done = Counter[str]()
    for name in itertools.chain.from_iterable(rounds):
        if time.monotonic() >= end:
            break
        click.echo(name, err=True)
        faults[name]()
        done[name] += 1
        time.sleep(soak.random.uniform(2, 6))
        if not soak.collector.is_running:
            raise click.ClickException(f"The collector has ended:\n{soak.collector.log.read_text()[-3000:]}")
    return done


@click.command(help=__doc__)
@click.option("--minutes", type=click.FloatRange(0, 600), default=10, show_default=True)
@click.option("--seed", type=int, default=1, show_default=True, help="Picks the order of the faults.")
@click.option("--log", type=click.File("w", lazy=False), help="Gets the collector's log.")
def main(minutes: float, seed: int, log: TextIO | None) -> None:
    if not brokers.is_installed():
        raise click.ClickException(brokers.MISSING)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        stack.callback(os.chdir, Path.cwd())
        os.chdir(folder)
        soak = Soak(stack, folder, seed)
        if log:
            stack.callback(lambda: log.write(soak.collector.log.read_text()))
        editor = threading.Thread(target=soak.keep_editing, daemon=True)
        editor.start()
        faults = run_faults(soak, minutes)
        soak.done_editing.set()
        editor.join()
        soak.catch_up()
        counts = soak.counts()
    for name, count in [("faults", faults.total()), *faults.items(), *counts.items()]:
        click.echo(f"{count:8}  {name}")
    sys.exit(1 if counts["lost"] or counts["out of order"] or counts["dead letters left"] else 0)


if __name__ == "__main__":
    main()

"""A simulated Jira, a topic of a real cluster, and the collector between them."""

import base64
import random
from dataclasses import replace
from pathlib import Path

import pytest
from kafka.collecting import configure, letters, point_at, poll, versions_by_issue
from kafka.servers import PATIENCE_SECONDS, eventually

from tap_jira_flow.errors import FlowError

CURSOR = Path("output/cursor.json")
PATIENT = {"delivery.timeout.ms": PATIENCE_SECONDS * 1000}


def noise(length, seed):
    """Text that does not compress."""
    return base64.b64encode(random.Random(seed).randbytes(length))[:length].decode()


class Scenario:
    """It starts with a cursor, and nothing published."""

    def __init__(self, jira, cluster, topic, issue_count):
        self.site = jira.site
        self.cluster = cluster
        self.topic = topic
        self.ids = list(range(30_000, 30_000 + issue_count))
        self.changed = {}
        template = self.site.issues[20_000]
        self.site.put(*(replace(template, id=id_, number=id_) for id_ in self.ids))
        point_at(jira, cluster.servers)
        self.connect()
        poll()

    def connect(self, servers=None, **client):
        configure(kafka={"topic": self.topic, "bootstrap_servers": servers, "producer_config": PATIENT | client})

    def edit(self, ids=None, length=20):
        for id_ in ids or self.ids:
            self.site.edit(id_, summary=noise(length, id_))
            self.changed[id_] = self.site.issues[id_].updated

    def assert_poll_fails(self, cause):
        """Gives the error's text."""
        before = CURSOR.read_text()
        with pytest.raises(FlowError, match=cause) as raised:
            poll()
        assert CURSOR.read_text() == before
        return str(raised.value)

    def poll_until_it_succeeds(self):
        """A change takes a moment to reach every broker. Until then a poll fails, and the cursor stays."""
        before = CURSOR.read_text()

        def attempt():
            assert CURSOR.read_text() == before
            poll()
            return True

        eventually(attempt, FlowError)

    def versions(self):
        return versions_by_issue(self.cluster.messages(self.topic))

    def assert_all_delivered(self, but=()):
        """A consumer gets the last version of every changed issue, and no version after a newer one."""
        versions = self.versions()
        assert all(each == sorted(each) for each in versions.values())
        latest = {id_: each[-1] for id_, each in versions.items()}
        assert latest == {id_: updated for id_, updated in self.changed.items() if id_ not in but}
        assert sorted(int(letter["key"]) for letter in letters()) == sorted(but)

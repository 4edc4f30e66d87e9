"""Replication, on Apache Kafka. Broker 1 is the controller, and is left alone."""

import itertools
from contextlib import suppress

import pytest
from kafka.collecting import poll
from kafka.scenario import CURSOR, Scenario
from kafka.servers import eventually

from tap_jira_flow.errors import FlowError
from tap_jira_flow.events.kafka.publisher import Publisher

pytestmark = pytest.mark.slow


@pytest.fixture
def begin(serve, three_brokers):
    def scenario(issue_count, replicas, in_sync):
        three_brokers.revive()
        topic = three_brokers.create_topic(replicas=replicas, min_insync_replicas=in_sync)
        await_in_sync(three_brokers, topic, 3)
        return Scenario(serve(1).jira, three_brokers, topic, issue_count)

    return scenario


def await_in_sync(cluster, topic, count):
    eventually(lambda: all(len(partition.isrs) == count for partition in cluster.partitions(topic)))


def test_a_leader_killed_in_mid_poll_loses_nothing(begin, three_brokers, monkeypatch):
    scenario = begin(3000, replicas=[[2, 3, 1], [2, 1, 3], [3, 2, 1]], in_sync=2)
    scenario.edit(scenario.ids[:100])
    scenario.poll_until_it_succeeds()
    scenario.edit()
    leader = three_brokers.brokers[2]
    published = itertools.count()
    publish = Publisher.publish

    def publish_and_kill(publisher, event):
        publish(publisher, event)
        if next(published) == 2500:  # More than can be in flight, so some are acknowledged and some are not.
            leader.kill()

    monkeypatch.setattr(Publisher, "publish", publish_and_kill)
    before = CURSOR.read_text()
    with suppress(FlowError):
        poll()
    if CURSOR.read_text() == before:
        scenario.poll_until_it_succeeds()
    assert not leader.is_running
    assert 2 not in [partition.leader for partition in three_brokers.partitions(scenario.topic)]
    scenario.assert_all_delivered()


def test_too_few_replicas_in_sync_fail_the_poll_until_they_are_back(begin, three_brokers):
    scenario = begin(50, replicas=[[1, 2, 3]], in_sync=3)
    follower = three_brokers.brokers[3].process
    follower.terminate()  # It takes its leave of the controller, which then need not wait for it.
    await_in_sync(three_brokers, scenario.topic, 2)
    three_brokers.brokers[3].kill()
    scenario.connect(**{"retry.backoff.ms": 10, "retry.backoff.max.ms": 50})
    scenario.edit()
    scenario.assert_poll_fails("min.insync.replicas")
    three_brokers.revive()
    scenario.edit(scenario.ids[:10])
    await_in_sync(three_brokers, scenario.topic, 3)
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()

"""Security, missing topics and size limits, on Apache Kafka."""

import json
import os
import uuid
from pathlib import Path

import pytest
import trustme
from harness import assert_refused, run
from kafka.brokers import PASSWORD, USER
from kafka.collecting import ONCE, SERVICE, letters, poll, versions_by_issue
from kafka.scenario import CURSOR, PATIENT, Scenario, noise
from kafka.servers import eventually

from tap_jira_flow.events.collector.loop import Collector
from tap_jira_flow.events.kafka.message import Message
from tap_jira_flow.events.kafka.publisher import Publisher
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.settings.kafka import KafkaSettings

pytestmark = pytest.mark.slow

NEW_YEAR_MS = 1_767_225_600_000
THREE_PARTITIONS = [[1], [1], [1]]


@pytest.fixture
def begin(serve, one_broker):
    def scenario(issue_count=20, topic=None, **config):
        topic = topic or one_broker.create_topic(replicas=THREE_PARTITIONS, **config)
        return Scenario(serve(1).jira, one_broker, topic, issue_count)

    return scenario


def sign_in(scenario, **changes):
    os.environ["KAFKA_PASSWORD"] = PASSWORD
    client = scenario.cluster.client_settings() | {"sasl.password": "${KAFKA_PASSWORD}"} | changes
    scenario.connect(scenario.cluster.secure_servers, **client)


def publisher_for(cluster, topic, **client):
    settings = {"bootstrap_servers": cluster.servers, "topic": topic, "producer_config": PATIENT | client}
    return Publisher(KafkaSettings.load(settings))


@pytest.mark.parametrize("mechanism", ["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"])
def test_sasl_over_tls_takes_the_right_password_and_names_a_wrong_one(begin, one_broker, mechanism, caplog):
    scenario = begin()
    if mechanism != "PLAIN":
        one_broker.add_scram_user(mechanism)
    one_broker.allow(scenario.topic, "write")
    scenario.edit()
    sign_in(scenario, **{"sasl.mechanism": mechanism})
    os.environ["KAFKA_PASSWORD"] = "hunter2"
    error = scenario.assert_poll_fails("Authentication failed.*sasl")
    assert "hunter2" not in error + caplog.text + json.dumps(letters())
    assert scenario.versions() == {}
    os.environ["KAFKA_PASSWORD"] = PASSWORD
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()


def test_a_password_that_never_worked_ends_the_service_and_one_that_did_does_not(begin, one_broker):
    scenario = begin(1)
    one_broker.allow(scenario.topic, "write")
    sign_in(scenario)
    os.environ["KAFKA_PASSWORD"] = "hunter2"
    scenario.edit()
    assert_refused(run(*SERVICE, check=False), "Authentication failed")
    collector = Collector(load_config(None))
    collector.health.events.published = 1
    collector.poll_as_service()
    collector.cursor.release()
    assert collector.health.figures()["failures_in_a_row"] == 1


def test_a_client_certificate_is_taken_and_a_missing_one_is_named(begin, one_broker):
    scenario = begin()
    one_broker.allow(scenario.topic, "write")
    scenario.edit()
    client = {"security_protocol": "SSL", "ssl_ca_location": str(one_broker.ca_file)}
    scenario.connect(one_broker.certificate_servers, **client, **{"delivery.timeout.ms": 20_000})
    scenario.assert_poll_fails("ssl.certificate.location")
    certificate = one_broker.authority.issue_cert("client.example", common_name=USER)
    certificate.private_key_and_cert_chain_pem.write_to_path("client.pem")
    client |= {"ssl_certificate_location": "client.pem", "ssl_key_location": "client.pem"}
    scenario.connect(one_broker.certificate_servers, **client)
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()


def test_a_broker_whose_certificate_is_not_trusted_gets_nothing(begin, one_broker):
    scenario = begin()
    one_broker.allow(scenario.topic, "write")
    scenario.edit()
    trustme.CA().cert_pem.write_to_path("other.pem")
    sign_in(scenario, **{"ssl.ca.location": "other.pem"})
    scenario.assert_poll_fails("certificate verify failed.*ssl.ca.location")
    assert scenario.versions() == {}


@pytest.mark.parametrize("allowed", [None, "describe"])
def test_a_denied_acl_fails_the_poll_until_it_is_granted(begin, one_broker, allowed):
    scenario = begin()
    if allowed:
        one_broker.allow(scenario.topic, allowed)
        one_broker.await_acls()
    sign_in(scenario)
    scenario.edit()
    scenario.assert_poll_fails("ACL that allows Write")
    one_broker.allow(scenario.topic, "write")
    scenario.edit(scenario.ids[:5])
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()


def test_a_missing_topic_fails_the_poll_until_it_is_created(begin, one_broker):
    scenario = begin(topic=f"missing-{uuid.uuid4().hex}")
    scenario.connect(**{"topic.metadata.propagation.max.ms": 500})
    scenario.edit()
    scenario.assert_poll_fails("Create the topic")
    one_broker.create_topic(scenario.topic)
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()


def test_a_batch_over_the_topics_limit_is_not_blamed_on_its_events(begin, one_broker):
    scenario = begin(1000, max_message_bytes=32 * 1024)
    oversized = scenario.ids[::400]
    scenario.edit(length=1000)
    scenario.edit(oversized, length=50_000)
    run(*ONCE)
    scenario.assert_all_delivered(but=oversized)
    assert_refused(run("jira-flow", "resend", check=False), "max.message.bytes")
    one_broker.set_topic_limit(scenario.topic, 1 << 20)
    eventually(lambda: run("jira-flow", "resend", check=False).returncode == 0)
    scenario.assert_all_delivered()


@pytest.mark.parametrize("issue_count", [1, 50])
def test_a_poll_in_which_the_broker_refuses_everything_fails(begin, one_broker, issue_count):
    scenario = begin(issue_count, max_message_bytes=200)
    scenario.edit()
    for _ in range(2):
        scenario.assert_poll_fails("refused every event")
    one_broker.set_topic_limit(scenario.topic, 1 << 20)
    scenario.poll_until_it_succeeds()
    scenario.assert_all_delivered()


def test_one_oversized_event_on_a_quiet_site_does_not_hold_the_cursor(begin):
    scenario = begin(1, max_message_bytes=32 * 1024)
    before = CURSOR.read_text()
    scenario.edit(length=50_000)
    poll()
    assert CURSOR.read_text() != before
    scenario.assert_all_delivered(but=scenario.ids)


def event(issue_id, second, length):
    tags = {"jira_id": str(issue_id)} if issue_id else {}
    content = {"timestamp": f"2026-01-01T00:00:{second:02}Z", "message": noise(length, f"{issue_id}-{second}")}
    return json.dumps(content | {"tags": tags}).encode()


def test_events_that_are_sent_again_keep_their_order_within_each_issue(one_broker):
    topic = one_broker.create_topic(max_message_bytes=8000)
    with publisher_for(one_broker, topic, batch_num_messages=20) as publisher:
        # The batches of the first versions are refused, and those of the second are not.
        for second, length in enumerate([1000, 10]):
            for issue_id in range(1, 101):
                publisher.publish(event(issue_id, second, length))
        publisher.settle()
    in_order = [NEW_YEAR_MS, NEW_YEAR_MS + 1000]
    assert versions_by_issue(one_broker.messages(topic)) == dict.fromkeys(range(1, 101), in_order)


def test_an_invalid_event_does_not_take_its_batch_with_it(one_broker):
    topic = one_broker.create_topic(cleanup_policy="compact")  # It takes no event without a key.
    with publisher_for(one_broker, topic, linger_ms=200) as publisher:
        for issue_id in 1, 2, None, 3:
            publisher.publish(event(issue_id, 0, length=10))
        publisher.settle()
    assert sorted(key for key, _ in one_broker.messages(topic)) == ["1", "2", "3"]
    assert [letter["key"] for letter in letters()] == [None]


@pytest.mark.parametrize("may_read", [True, False])
def test_resend_asks_the_topic_about_versions_that_were_published_from_elsewhere(one_broker, may_read):
    topic = one_broker.create_topic(replicas=THREE_PARTITIONS)
    one_broker.allow(topic, "write")
    if may_read:
        one_broker.allow(topic, "read")
    one_broker.await_acls()
    with publisher_for(one_broker, topic) as publisher:
        publisher.publish(event(1, 2, length=10))
        publisher.publish(event(2, 0, length=10))
        publisher.settle()
        for issue_id in 1, 2:
            publisher.dead_letters.add(Message.of(topic, event(issue_id, 1, length=10)), "Refused")
    config = {"bootstrap_servers": one_broker.secure_servers, "producer_config": one_broker.client_settings()}
    Path("loader.json").write_text(json.dumps(config))
    result = run("jira-flow", "resend", "--config", "loader.json")
    versions = versions_by_issue(one_broker.messages(topic))
    assert versions[2] == [NEW_YEAR_MS, NEW_YEAR_MS + 1000]
    if may_read:
        assert versions[1] == [NEW_YEAR_MS + 2000]
    assert ("may not read" in result.stderr, letters()) == (not may_read, [])

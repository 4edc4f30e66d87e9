"""The broker takes nothing without SASL and TLS, so an event that arrives shows that every setting did."""

import json
import os
import shutil
from pathlib import Path

import pytest
from harness import ROOT, run
from kafka.brokers import PASSWORD

from tap_jira_flow.events.kafka.dead_letters import DeadLetters
from tap_jira_flow.events.kafka.message import Message
from tap_jira_flow.simulator import server

pytestmark = pytest.mark.slow

KAFKA = Path("plugins/jira-flow/kafka.yml")


def config_set(*words):
    run("meltano", "config", "set", "target-kafka", *words)


def as_one_object(client):
    config_set("producer_config", json.dumps(client))


def with_the_password_by_itself(client):
    config_set("producer_config", "sasl.password", client.pop("sasl.password"))
    config_set("producer_config.security.protocol", client.pop("security.protocol"))
    config_set("producer_config", json.dumps(client))


def as_variables(client):
    for name, value in client.items():
        os.environ[f"TARGET_KAFKA_PRODUCER_CONFIG_{name.replace('.', '_').upper()}"] = value


def in_the_file_with_a_variable(client):
    os.environ["KAFKA_PASSWORD"] = client["sasl.password"]
    config = json.dumps({"producer_config": client | {"sasl.password": "${KAFKA_PASSWORD}"}})
    KAFKA.write_text(
        KAFKA.read_text().replace("- name: target-kafka\n", f"- name: target-kafka\n    config: {config}\n")
    )


def as_one_object_in_the_project_file_of_0_1_0(client):
    shutil.copy(ROOT / "tests/setup/meltano-0.1.0.yml", "meltano.yml")
    as_one_object(client)


@pytest.mark.parametrize(
    "give",
    [
        as_one_object,
        with_the_password_by_itself,
        as_variables,
        in_the_file_with_a_variable,
        as_one_object_in_the_project_file_of_0_1_0,
    ],
)
def test_security_settings_get_through_meltano_and_leave_no_password_in_its_file(serve, one_broker, give):
    jira = serve(5).jira
    jira.site.edit(20_001, summary="a")
    topic = one_broker.create_topic()
    one_broker.allow(topic, "write")
    one_broker.await_acls()
    run("jira-flow", "init", ".")
    run("jira-flow", "plugins", "--kafka")
    os.environ["JIRA_BASE_URL"] = jira.url
    os.environ["JIRA_API_TOKEN"] = server.TOKEN
    os.environ["TAP_JIRA_FLOW_PROJECT_KEYS"] = ",".join(jira.site.projects)
    os.environ["KAFKA_BOOTSTRAP_SERVERS"] = one_broker.secure_servers
    os.environ["TARGET_KAFKA_TOPIC"] = topic
    give(one_broker.client_settings())
    output = run("meltano", "run", "events")
    letters = DeadLetters("output/dead_letters")
    letters.add(Message.of(topic, b'{"message": "resent"}'), "Refused")
    letters.close()
    run("jira-flow", "resend")
    assert {"a", "resent"} <= {event["message"] for _, event in one_broker.messages(topic)}
    assert PASSWORD not in Path("meltano.yml").read_text() + KAFKA.read_text() + output.stderr


def test_no_spelling_of_a_secret_lands_in_meltanos_file():
    run("jira-flow", "init", ".")
    run("jira-flow", "plugins", "--kafka")
    for name in "producer_config.sasl_password", "ssl.key.password", r"producer_config.ssl\.keystore\.password":
        config_set(name, PASSWORD)
    assert PASSWORD not in Path("meltano.yml").read_text() + KAFKA.read_text()
    assert Path(".env").read_text().count(PASSWORD) == 3

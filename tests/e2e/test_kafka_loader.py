import json

import pytest
from harness import assert_refused, catalog_of, run
from kafka.collecting import letters

IMPATIENT = {"message": {"timeout": {"ms": 500}}}


@pytest.fixture
def pipeline(serve):
    return serve(30)


@pytest.fixture
def config(pipeline, kafka):
    return lambda **client: pipeline.save("kafka", {"bootstrap_servers": kafka.servers, "producer_config": client})


def load(config, text, **options):
    return run("target-jira-flow-kafka", "--config", config, stdin=text.decode(), **options)


def test_the_bare_event_is_the_value_and_the_issue_is_the_key(pipeline, kafka, config):
    output = pipeline.extract(catalog_of("raw_events"))
    released = load(config(), output.text).stdout
    assert dict(kafka.messages()) == {event["tags"]["jira_id"]: event for event in output.records("raw_events")}
    assert json.loads(released) == output.messages("STATE")[-1]["value"]


@pytest.mark.slow
def test_an_oversized_event_is_dead_lettered_and_can_be_sent_again(pipeline, kafka, config):
    long = "x" * 5000
    pipeline.site.edit(20_001, summary=long)
    small = config(message_max_bytes=3000)
    assert load(small, pipeline.extract(catalog_of("raw_events")).text).stdout
    assert len(kafka.messages()) == 29
    assert_refused(run("jira-flow", "resend", "--config", small, check=False), "1 remain", "message.max.bytes")
    assert [(letter["key"], letter["event"]["message"]) for letter in letters()] == [("20001", long)]
    assert "Sent 1 " in run("jira-flow", "resend", "--config", config()).stdout
    assert (kafka.summaries().count(long), letters()) == (1, [])


@pytest.mark.slow
def test_an_outage_fails_the_load_and_holds_the_state(pipeline, kafka, config):
    text = pipeline.extract(catalog_of("raw_events")).text
    with kafka.outage():
        result = load(config(**IMPATIENT), text, check=False)
    assert_refused(result, "Kafka is not taking events")
    assert (result.stdout, len(letters())) == ("", 30)
    assert load(config(), text).stdout
    assert (len(dict(kafka.messages())), letters()) == (30, [])


@pytest.mark.slow
def test_other_streams_and_unknown_client_settings_are_refused(pipeline, config):
    assert_refused(load(config(), pipeline.extract().text, check=False), "Select raw_events")
    result = load(config(security_protocol="hunter2"), pipeline.extract(catalog_of("raw_events")).text, check=False)
    assert_refused(result, "producer_config", "security.protocol")
    assert "hunter2" not in result.stderr


@pytest.mark.slow
def test_meltanos_test_record_reaches_the_cluster_but_not_the_topic(kafka, config):
    schema = {"type": "SCHEMA", "stream": "meltano_test_stream", "schema": {"properties": {"id": {"type": "integer"}}}}
    record = {"type": "RECORD", "stream": "meltano_test_stream", "record": {"id": 1}}
    load(config(), f"{json.dumps(schema)}\n{json.dumps(record)}\n".encode())
    assert kafka.messages() == []

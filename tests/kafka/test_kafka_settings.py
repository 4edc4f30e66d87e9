"""No way of giving the client's settings drops or changes one."""

import json
import os
from pathlib import Path

import pytest

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.settings.kafka import load_loader_settings

SECURE = {"security.protocol": "SASL_SSL", "sasl.password": "pa$SW0rd"}


@pytest.fixture(autouse=True)
def _addresses(_isolated):
    os.environ["JIRA_BASE_URL"] = "x.atlassian.net"
    os.environ["KAFKA_BOOTSTRAP_SERVERS"] = "127.0.0.1:1"


@pytest.mark.parametrize("is_nested", [False, True])
def test_a_secret_from_a_variable_is_expanded_once(is_nested):
    os.environ["SECRET"] = "pa$SW0rd${HOME}"
    content = {
        "jira": {"api_token": "${SECRET}"},
        "kafka": {"producer_config": SECURE | {"sasl.password": "${SECRET}"}},
    }
    Path("sources.yaml").write_text(json.dumps({"sources": content} if is_nested else content))
    config = load_config(None)
    assert config.jira.api_token == config.kafka.producer_config["sasl.password"] == "pa$SW0rd${HOME}"


def test_a_password_typed_with_a_dollar_sign_stays_as_typed():
    Path("sources.yaml").write_text(json.dumps({"kafka": {"producer_config": SECURE}}))
    assert load_config(None).kafka.producer_config == SECURE


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("kafka: {security_protocol: SASL_SSL}", "go in producer_config"),
        ("kafka: {sasl: {password: hunter2}}", "go in producer_config"),
        ("kafka: {client: {ssl.ca.location: ca.pem}}", "go in producer_config"),
        ("kafka:\n  producer_config:\n  sasl_password: hunter2", "go in producer_config"),
        ("kafka:\nproducer_config: {security_protocol: SSL}", "says kafka:"),
        ("jira: {kafka: {producer_config: {security_protocol: SSL}}}", "says kafka:"),
        ("kafka:\ntopic: elsewhere", "says kafka:"),
        ("jira: {topic: elsewhere}", "says kafka:"),
        ("kafak: {producer_config: {security_protocol: SSL}}", "Did you mean kafka"),
        ("jria: {jql: project = WEB}", "Did you mean jira"),
        ("source: {jira: {jql: project = WEB}}", "Did you mean sources"),
        ("sources: [{name: jira, jql: project = WEB}]", "not a list"),
        ("kafka:\nsecurity_protocol: SSL", "producer_config"),
        ("kafka: {producer_config: {sasl_password: hunter2}}", "without security.protocol"),
        ("kafka: {producer_config: {security_protocol: '${UNSET}', ssl_ca_location: a}}", "without security.protocol"),
        ("kafka: {producer_config: {sasl_password: hunter2, sasl.password: other}}", "given twice"),
        ("kafka: {producer_config: {request_required_acks: 1}}", "acks must be all"),
    ],
)
def test_a_setting_that_would_have_no_effect_is_refused(content, cause):
    Path("sources.yaml").write_text(content)
    with pytest.raises(SettingError, match=cause) as raised:
        load_config(None)
    assert "hunter2" not in str(raised.value)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("jql: ${UNSET}", "not set"),
        ("Project Keys: $UNSET", "not set"),
        ("jql: project = WEB AND updated >= -10m", "The cursor does that"),
        ("jql: updatedDate > startOfDay()", "The cursor does that"),
    ],
)
def test_a_scope_that_would_publish_everything_or_lose_an_outages_changes_is_refused(line, cause):
    Path("sources.yaml").write_text(f"jira:\n  {line}")
    with pytest.raises(SettingError, match=cause):
        load_config(None)


def test_from_a_folder_below_the_project_the_settings_are_still_its_own(tmp_path, monkeypatch):
    """The cursor is the project's too, so a poll without them would publish every project."""
    Path("sources.yaml").write_text("jira: {jql: project = WEB}\ngithub: {topic: theirs}")
    os.environ["MELTANO_PROJECT_ROOT"] = str(tmp_path)
    Path("below").mkdir()
    monkeypatch.chdir("below")
    assert load_config(None).jira.jql == "project = WEB"


@pytest.mark.parametrize("variable", ["MELTANO_LOAD_PRODUCER_CONFIG", "TARGET_KAFKA_PRODUCER_CONFIG"])
def test_the_loader_adds_what_meltano_left_out_of_its_config_file(variable):
    os.environ[variable] = json.dumps(SECURE)
    settings = load_loader_settings({"producer_config": {"linger": {"ms": 1}}})
    assert settings.producer_config == SECURE | {"linger.ms": "1"}
    with pytest.raises(SettingError, match=r"security\.protocol is given twice"):
        load_loader_settings({"producer_config": {"security": {"protocol": "PLAINTEXT"}}})

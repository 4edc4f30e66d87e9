from datetime import date, datetime, timezone
from decimal import Decimal

import pytest

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import project
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.kafka import KafkaSettings
from tap_jira_flow.settings.tap import Settings

NOW = datetime(2026, 6, 11, tzinfo=timezone.utc)


def settings(**typed):
    return Settings.load({"base_url": "x.atlassian.net", **typed})


@pytest.mark.parametrize(
    "typed", ["web,ops", " Web; OPS ,", ["WEB", "ops", "web", ""], '["WEB", "OPS"]', "['WEB', 'OPS']"]
)
def test_project_keys_in_any_case_and_list_form(typed):
    assert settings(project_keys=typed).project_keys == ("OPS", "WEB")


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" Acme.atlassian.net/ ", "https://acme.atlassian.net"),
        ("https://acme.atlassian.net/jira/software/c/projects/WEB/boards/3?x=1", "https://acme.atlassian.net"),
        ("https://work.example/jira/software/projects/WEB/boards/3", "https://work.example"),
        ("https://host:8443/jira/secure/RapidBoard.jspa?rapidView=3", "https://host:8443/jira"),
        ("host/jira/projects/WEB/issues/WEB-1", "https://host/jira"),
        ("https://host/issues/browse/WEB-1", "https://host/issues"),
        ("https://host/jira/issues/?jql=a", "https://host/jira"),
        ("https://api.atlassian.com/ex/jira/1-2/rest/api/3/", "https://api.atlassian.com/ex/jira/1-2"),
    ],
)
def test_a_site_as_a_host_or_any_page(typed, url):
    assert settings(base_url=typed).base_url == url


@pytest.mark.parametrize(
    "typed",
    ["2026-06-01", "2026/6/1", "20260601", "1 June 2026", "Jun 1, 2026", "2026-06-01 02:00+0200",
     "2026-06-01t00:00:00z", "2026-06-01 00:00 UTC", date(2026, 6, 1), "10 Days ago", "1/Jun/26 12:00 AM"],
)  # fmt: skip
def test_dates_with_or_without_a_time_or_offset(typed):
    assert settings(start_date=typed).start_date.at(NOW) == datetime(2026, 6, 1, tzinfo=timezone.utc)


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("type = Bug order  by created DESC", "type = Bug"),
        ('summary ~ "order by (" ORDER BY rank', 'summary ~ "order by ("'),
        ("ORDER BY key", ""),
        ("team\xa0=\xa0'A\xa0B'", "team = 'A\xa0B'"),
        (r"summary ~ 'it\'s'", r"summary ~ 'it\'s'"),
    ],
)
def test_jql_loses_only_its_own_order_by(typed, kept):
    assert settings(jql=typed).jql == kept


def test_numbers_names_and_secrets_as_typed(monkeypatch):
    monkeypatch.setenv("JIRA_API_TOKEN", "secret-token\r\n")
    found = settings(**{"api_token": "", "Max-Concurrency": "4", "lookback_hours": Decimal("0.5")})
    assert (found.api_token, found.max_concurrency, found.lookback_hours) == ("secret-token", 4, 0.5)
    assert "secret-token" not in repr(found)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ({"start_date": "01/06/2026"}, "start_date.*ambiguous"),
        ({"start_date": "June"}, "start_date.*ambiguous"),
        ({"start_date": "26-10-01"}, "start_date.*ambiguous"),
        ({"start_date": "24-28 August 2026"}, "start_date.*not one date"),
        ({"start_date": "2026-08-03 -"}, "start_date.*not one date"),
        ({"start_date": "6 months ago"}, "start_date.*90 days ago"),
        ({"end_date": "2026-06-01 10:00 IST"}, "end_date"),
        ({"end_date": "2026-02-30"}, "end_date"),
        ({"end_date": f"2026-06-01T09:{'9' * 30}"}, "end_date"),
        ({"jql": "a = 1) OR (b = 2"}, "jql.*brackets"),
        ({"jql": 'a = "1'}, "jql.*quote"),
        ({"jql": "ORDER BY updated DESC AND updated >= -10m"}, "jql.*follows"),
        ({"project_keys": "WEB-123"}, "project_keys"),
        ({"project_keys": [f"P{n}" for n in range(1001)]}, "project_keys.*1000"),
        ({"project_key": "WEB"}, "Did you mean project_keys"),
        ({"max_concurrency": 0}, "max_concurrency"),
        ({"lookback_hours": "nan"}, "lookback_hours"),
        ({"extra_fields": ["Due date", "due-date"]}, "extra_fields.*in use"),
        ({"email": "a@example.com"}, "api_token"),
        ({"client_id": "x"}, "client_secret"),
        ({"base_url": "https://me:hunter2@host"}, "base_url.*credentials"),
        ({"api_token": "hunter2\nmore"}, "api_token.*line break"),
        ({"proxy_url": "ftp://me:hunter2@host"}, "proxy_url"),
        ({"base_url": " "}, "JIRA_BASE_URL"),
    ],
)
def test_a_mistake_names_its_setting_and_no_secret(typed, cause):
    with pytest.raises(SettingError, match=cause) as raised:
        settings(**typed)
    assert "hunter2" not in str(raised.value)


def test_definitions_as_typed():
    typed = {"timezone": "america/new york", "working_days": "sun - Thu", "min_started_coverage": "75%"}
    found = Definitions.load(typed | {"holidays": ["2026-12-25, 2026-12-26", "Jan 1, 2027"], "started": [3, "A, b"]})
    assert (found.timezone.key, found.working_days, found.min_started_coverage) == (
        "America/New_York",
        (1, 2, 3, 4, 7),
        0.75,
    )
    assert found.holidays == (date(2026, 12, 25), date(2026, 12, 26), date(2027, 1, 1))
    assert found.started == ("3", "A, b")


@pytest.mark.parametrize("typed", [{"timezone": "EST"}, {"working_days": "T"}, {"min_started_coverage": 80}])
def test_a_doubtful_definition_is_refused(typed):
    with pytest.raises(SettingError, match=next(iter(typed))):
        Definitions.load(typed)


def test_kafka_client_settings_in_any_spelling_but_never_weaker():
    typed = {"sasl": {"username": "me"}, "SECURITY_PROTOCOL": "SSL", "enable.idempotence": True}
    found = KafkaSettings.load({"bootstrap_servers": "a:1, b:2", "producer_config": typed})
    assert found.producer_config == {"sasl.username": "me", "security.protocol": "SSL", "enable.idempotence": "true"}
    with pytest.raises(SettingError, match="acks must be all"):
        KafkaSettings.load({"bootstrap_servers": "a:1", "producer_config": {"acks": 1}})


def test_meltano_yml_is_read_as_meltano_ranks_it(tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("ZONE=Asia/Tokyo\n")
    (tmp_path / "meltano.yml").write_text(
        "default_environment: prod\n"
        "plugins: {utilities: [{name: jira-flow,"
        " config: {data: a, database: a, holiday_country: NO, timezone: $ZONE}}]}\n"
        "environments: [{name: prod,"
        " config: {plugins: {utilities: [{name: jira-flow, config: {data: b, database: b}}]}}}]"
    )
    monkeypatch.setenv("JIRA_FLOW_DATA", "c")
    found = project.plugin_config("jira-flow", Definitions.options())
    assert found == {"data": "c", "database": "b", "holiday_country": "NO", "timezone": "Asia/Tokyo"}


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("timezone: UTC", "jql: a = 1", "jql is a setting of tap-jira-flow"),
        ("timezone: UTC", "holiday_calendar: DE", "no setting holiday_calendar. Did you mean holiday_country"),
        ("timezone: UTC", "tz: Asia/Tokyo", "no setting tz"),
        ("project_keys: []", "Holiday country: DE", "holiday_country is a setting of jira-flow"),
        ("  project_keys: []", "  raw_path: a\n    timezone: UTC", "timezone is a setting of jira-flow"),
        ("default_environment:", "window_start: 2026-01-01\ndefault_environment:", "window_start is a setting of"),
    ],
)
def test_a_setting_in_the_wrong_place_is_refused(tmp_path, old, new, cause):
    text = project.project_files()["meltano.yml"].replace("      # jql:", "#")
    (tmp_path / "meltano.yml").write_text(text.replace(old, new))
    with pytest.raises(SettingError, match=cause):
        project.read_plugin("jira-flow", Definitions.options())


def test_a_misspelt_variable_is_refused_and_another_plugins_is_not(tmp_path):
    dotenv = "JIRA_FLOW_PORT=1\nTAP_JIRA_FLOW_EVENTS_RECONCILE_INTERVAL_HOURS=1\nTAP_JIRA_FLOW_STREAM_MAPS_A=1\n"
    (tmp_path / ".env").write_text(dotenv)
    assert project.read_plugin("jira-flow", Definitions.options()).config == {}
    (tmp_path / ".env").write_text("JIRA_FLOW_TIME_ZONE=Asia/Tokyo")
    with pytest.raises(SettingError, match="Did you mean JIRA_FLOW_TIMEZONE"):
        project.read_plugin("jira-flow", Definitions.options())


@pytest.fixture
def sources(tmp_path, monkeypatch):
    monkeypatch.setenv("JIRA_BASE_URL", "x.atlassian.net")
    monkeypatch.setenv("KAFKA_BOOTSTRAP_SERVERS", "a:1")
    return tmp_path / "sources.yaml"


def test_a_dotenv_that_is_not_utf_8_is_named(sources):
    sources.with_name(".env").write_text("JIRA_EMAIL=a", "utf-16")
    with pytest.raises(SettingError, match="Save it as UTF-8"):
        load_config(None)


def test_sources_yaml_is_optional_and_may_hold_other_sources(sources):
    assert load_config(None).collector.poll_interval_seconds == 600
    sources.write_bytes(b'\xef\xbb\xbfgithub: {x: 1}\r\nJira:\r\n  poll_interval_seconds: "30"\r\n  JQL: a = 1\r\n')
    config = load_config(None)
    assert (config.collector.poll_interval_seconds, config.jira.jql, config.jira.archive_responses) == (
        30,
        "a = 1",
        False,
    )


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("jira:\njql: a = 1", "indent jql"),
        ("jira:\n  poll_interval_second: 5", "Did you mean"),
        ("jira:\n  poll_interval_seconds: soon", "poll_interval_seconds"),
        ("jira:\n\tapi_token: hunter2", "line 2"),
        ("jira: [1]", "must hold settings"),
    ],
)
def test_a_mistake_in_sources_yaml_is_named(sources, content, cause):
    sources.write_text(content)
    with pytest.raises(SettingError, match=cause) as raised:
        load_config(None)
    assert "hunter2" not in str(raised.value)

import uuid

import pytest

from tap_jira_flow.model import events
from tap_jira_flow.model.issue import Issue

DATES = {"created": "2026-01-15T10:00:00Z", "updated": "2026-01-15T10:30:00Z"}


def severity(name, priority_id, icon=None, configured=None):
    priority = {"id": priority_id, "name": name}
    if icon:
        priority["iconUrl"] = f"https://major.example/images/icons/priorities/{icon}"
    issue = Issue.read("1", "A-1", DATES | {"priority": priority}, [])
    return events.to_event(issue, "site", "test", configured or {})["severity"]


@pytest.mark.parametrize(
    ("name", "priority_id", "icon", "expected"),
    [
        ("Höchste", "1", "highest.svg", "CRITICAL"),
        ("Hoch", "2", "high.svg", "ERROR"),
        ("Mittel", "3", "medium_new.svg", "WARNING"),
        ("Mittel", "3", None, "WARNING"),
        ("Niedrig", "4", "low.svg", "INFO"),
        ("Kritisch", "2", "critical.svg", "CRITICAL"),
        ("Schwer", "3", "major.png", "ERROR"),
        ("Low", "1", "highest.svg", "INFO"),
        ("High", "2", "critical.svg", "ERROR"),
    ],
)
def test_a_built_in_priority_is_known_by_its_id_unless_its_name_says_more(name, priority_id, icon, expected, caplog):
    assert severity(name, priority_id, icon) == expected
    assert not caplog.records


def test_a_configured_severity_holds_under_either_name():
    assert severity("Hoch", "2", configured={"hoch": "INFO"}) == "INFO"
    assert severity("Hoch", "2", configured={"high": "CRITICAL"}) == "CRITICAL"


def test_a_priority_that_maps_to_nothing_is_warned_of_once(caplog):
    name = f"P{uuid.uuid4()}"
    assert [severity(name, "10001"), severity(name, "10001")] == ["INFO", "INFO"]
    (warning,) = caplog.messages
    assert name in warning
    assert "severity_by_priority" in warning

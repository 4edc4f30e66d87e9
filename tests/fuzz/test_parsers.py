"""Whatever a user types or a field holds, the outcome is a value or a short error."""

import json

import pytest
from damage import assert_no_crash, mutated, odd_text, odd_value

from tap_jira_flow.model import text, values
from tap_jira_flow.settings.collector import CollectorSettings
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.jql import user_filter
from tap_jira_flow.settings.kafka import KafkaSettings
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.simulator import company

SOUND = {
    Settings: {
        "base_url": "https://jira.example/jira/browse/A-1",
        "project_keys": ["PAY"],
        "start_date": "2026-06-01T09:30+02:00",
        "end_date": "3 days ago",
        "jql": 'labels = "a b" order by rank',
        "headers": {"X-Gate": "open"},
        "extra_fields": ["Labels"],
    },
    Definitions: {**company.DEFINITIONS, "holidays": ["2026-12-25"], "window_start": "1 June 2026"},
    KafkaSettings: {"bootstrap_servers": "broker.example:9092", "producer_config": {"linger.ms": 5}},
    CollectorSettings: {"poll_interval_seconds": 60},
}


@pytest.mark.parametrize("kind", SOUND)
def test_settings(kind):
    def load(rng):
        typed = mutated(rng, SOUND[kind]) if rng.random() < 0.5 else None
        if not isinstance(typed, dict):
            typed = SOUND[kind] | {rng.choice(list(kind.options())): odd_value(rng)}
        kind.load(typed)

    assert_no_crash(100 if kind is Definitions else 500, load)


def test_a_jql_filter_never_reaches_outside_its_brackets():
    words = ["a = b", " AND ", " OR ", "(", ")", '"', "'", "\\", '"x)"', " ORDER BY ", "rank", "\xa0", "\n"]

    def check(rng):
        try:
            kept = user_filter("".join(rng.choices(words, k=rng.randrange(9))))
        except ValueError:
            return
        assert stays_inside(kept), kept

    assert_no_crash(5000, check)


def stays_inside(query):
    """Reads `(query)` one character at a time: the last bracket, and no other, must close the first."""
    depth = 1
    quote = None
    is_escaped = False
    for character in query:
        if is_escaped or character == "\\":
            is_escaped = not is_escaped
        elif quote:
            quote = None if character == quote else quote
        elif character in "\"'":
            quote = character
        else:
            depth += {"(": 1, ")": -1}.get(character, 0)
        if depth == 0:
            return False
    return depth == 1 and not quote and not is_escaped


DOCUMENT = {
    "type": "doc",
    "content": [{"type": "paragraph", "content": [{"type": "date", "attrs": {"timestamp": "1790852400000"}}]}],
}
SPRINTS = [{"id": 7, "name": "One", "state": "closed"}, "Sprint@1f[id=8,state=ACTIVE,name=Two,startDate=2026-06-01]"]


@pytest.mark.parametrize("read", [values.label, values.team, values.story_points, text.plain_text])
def test_field_values(read):
    def check(rng):
        value = rng.choice([odd_value(rng), odd_text(rng), mutated(rng, DOCUMENT), mutated(rng, SPRINTS)])
        result = read(value)
        assert result is None or isinstance(result, str | float)
        json.dumps(result, allow_nan=False)

    assert_no_crash(1000, check)

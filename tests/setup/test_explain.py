import pytest
from builders import Status, flag, issue, listed, through, transform
from click.testing import CliRunner
from extracts import store

from tap_jira_flow.commands import explain
from tap_jira_flow.errors import SettingError


def explained(key):
    result = CliRunner().invoke(explain.command, [key, "--database", "flow.duckdb"], catch_exceptions=False)
    return " ".join(result.output.split())


def test_each_clock_comes_with_its_span_or_with_why_there_is_none():
    flagged = [flag("03-10 00:00", True), flag("03-10 12:00", False)]
    store(
        listed(Status("9", "Cancelled", "done")),
        through("WEB-1", closed="03-11 12:00", changes=flagged, summary="Clear\x1b[2Jthe screen"),
        through("OPS-1", closed="03-08 00:00"),
        issue("WEB-2", "03-02 00:00", "03-03 00:00", "Done", closed="03-03 00:00", resolution="Duplicate"),
        issue("WEB-3", "03-02 00:00", "03-03 00:00", "Doing", "03-04 00:00", "Done"),
        issue("WEB-4", "03-02 00:00", "03-03 00:00", "Done", "03-17 00:00", "Doing", closed="03-03 00:00"),
        through("WEB-5", issue_level="subtask"),
    )
    ops = {"projects": ["OPS"], "timezone": "Asia/Tokyo", "working_days": ["Sun-Thu"], "finished_by": "status"}
    transform(holidays=["2026-03-09"], exclude_resolutions=["Duplicate"], exclude_statuses=["9"], overrides=[ops])
    expected = {
        "web-1": [
            "Clear [2Jthe screen",
            "Tue 2026-03-03 00:00 Doing 8.50 cycle starts",
            "Lead time 6.50 Mon 2026-03-02 00:00 to Wed 2026-03-11 12:00, or 9.50 calendar days",
            "Cycle time 5.50",
            "0.50 Tue 2026-03-10 00:00 to Tue 2026-03-10 12:00, flagged",
            "Cycle time Weekends: 2026-03-07, 2026-03-08. Holidays: 2026-03-09.",
            "exclude_statuses 9",
            "In the cohort",
        ],
        "https://jira.example/browse/OPS-1?x=1": [
            "from override 1 (OPS)",
            "Cycle time 3.00 Tue 2026-03-03 09:00 to Sun 2026-03-08 09:00",
            "Weekends: 2026-03-06, 2026-03-07.",
        ],
        "WEB-2": ["Cycle time none It never entered a Started status", "exclude_resolutions has Duplicate"],
        "WEB-3": ["Lead time none It is done, but has no resolution date", "Set finished_by to status for WEB"],
        "WEB-4": ["Lead time none It is open again", "Age 1.00", "2026-03-03 00:00, is not used", "In WIP"],
        "#web 5": ["In no figure: issue_levels"],
    }
    for key, phrases in expected.items():
        text = explained(key)
        assert [phrase for phrase in phrases if phrase not in text] == [], text
    with pytest.raises(SettingError, match="has no issue WEB-9' OR"):
        explained("WEB-9' or ''='")

import pytest
from builders import Status, flag, issue, listed, through, transform
from click.testing import CliRunner
from extracts import store
from linked_sites import link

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


@pytest.mark.slow
def test_office_hours_targets_and_waits_are_shown():
    moves = "03-02 10:00", "Doing", "03-02 11:00", "Review", "03-02 13:00", "Doing", "03-03 12:00", "Done"
    store(
        issue("A-1", "03-02 08:00", *moves, closed="03-03 12:00", links=[link("A-2", "03-16 09:00")]),
        issue("A-2", "03-17 15:00", links=[link("A-3", "03-17 16:00")]),
        issue("A-3", "03-02 08:00", "03-02 09:00", "Doing"),
    )
    limits = {"lead": "1d", "cycle": "10h", "start": "4h"}
    targets = [
        {"name": f"By {key}", "clock": key, "within": time, "paused_in": "Review"} for key, time in limits.items()
    ]
    summary = " ".join(transform(working_hours="9-17", targets=targets).summary.split())
    assert "Lead time 1 1.4 - - - -" in summary  # One issue has a mean, but no percentiles.
    expected = {
        "A-1": [
            "working_hours 09:00-17:00, so a business day is 8 hours",
            "By lead: lead clock, within 8.00. Missed by 1.00.",
            "9.00 taken, Mon 2026-03-02 08:00 to Tue 2026-03-03 12:00, less 2.00 paused",
            "By cycle: cycle clock, within 10.00. Met.",
            "A-2 none It was linked after one of the two had ended",
        ],
        "A-2": ["Running, with 6.00 left", "Not timed", "A-3 0.12 Tue 2026-03-17 16:00 to the last sync"],
        "A-3": ["Running, and over by 88.00", "Needs attention stalled"],
    }
    for key, phrases in expected.items():
        text = explained(key)
        assert [phrase for phrase in phrases if phrase not in text] == [], text

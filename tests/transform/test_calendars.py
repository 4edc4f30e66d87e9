"""Holidays as people type them."""

from datetime import date

import pytest

from tap_jira_flow.settings import calendars


@pytest.mark.parametrize(
    "typed",
    [
        "2026-12-30 to 2027-01-01",
        "2026-12-30 - 2027-01-01",
        "2026-12-30..2027-01-01",
        "30 Dec 2026 \u2013 1 Jan 2027",
        "2026-12-30, 2026-12-31 TO 2027-01-01",
    ],
)
def test_a_range_of_holidays_includes_both_ends(typed):
    assert calendars.days(typed) == (date(2026, 12, 30), date(2026, 12, 31), date(2027, 1, 1))


@pytest.mark.parametrize(
    "typed", ["2026-12-30 to 2026-01-01", "2026-12-30 to 2072-01-01", "2026-12-30..", "24 to 28 August 2026"]
)
def test_a_doubtful_range_is_refused(typed):
    with pytest.raises(ValueError, match=r"range|date|ambiguous"):
        calendars.days(typed)


def test_a_calendar_that_is_not_known_for_every_year_loads_quietly():
    assert date(2026, 1, 26) in calendars.public_holidays("IN")

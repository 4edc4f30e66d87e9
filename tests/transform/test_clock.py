import math
import random
from datetime import date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import oracle
import pytest
from builders import issue, rows, transform
from extracts import store

EVERYTHING = {"window_start": "2000-01-01", "window_end": "2040-01-01", "finished_by": "resolution"}


def clock_changes(zone):
    hours = (datetime(2025, 1, 1, tzinfo=timezone.utc) + timedelta(hours=n) for n in range(2 * 8760))
    return [
        hour
        for hour in hours
        if hour.astimezone(zone).utcoffset() != (hour - timedelta(hours=1)).astimezone(zone).utcoffset()
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("zone", "week"),
    [
        ("UTC", "Mon-Fri"),
        ("America/New_York", "Mon-Sun"),
        ("Europe/London", "Sun-Thu"),
        ("Africa/Cairo", "Mon-Fri"),  # Changes on a Friday, at midnight.
        ("Australia/Lord_Howe", "Mon-Sun"),  # By half an hour.
        ("America/Santiago", "Mon-Sun"),
    ],
)
def test_the_clock_equals_a_slow_calculation(zone, week):
    rng = random.Random(zone)
    tz = ZoneInfo(zone)
    anchors = clock_changes(tz) or [datetime(2026, 3, 7, tzinfo=timezone.utc)]
    holidays = {date(2025, 1, 1) + timedelta(days=rng.randrange(730)) for _ in range(40)}

    def near(anchor):
        return anchor + timedelta(
            milliseconds=round(rng.uniform(-1, 1) * 3_600_000 * rng.choice([0, 2, 50, 2000, 30_000]))
        )

    spans = {}
    for number in range(600):
        anchor = rng.choice(anchors)
        spans[f"A-{number}"] = near(anchor), near(anchor)
    store(*(issue(key, start, closed=end) for key, (start, end) in spans.items()))
    transform(timezone=zone, holidays=sorted(holidays), working_days=week, **EVERYTHING)
    days = {"Mon-Fri": range(1, 6), "Mon-Sun": range(1, 8), "Sun-Thu": (7, 1, 2, 3, 4)}[week]
    expected = {key: oracle.business_days(*span, tz, holidays, days) for key, span in spans.items()}
    assert dict(rows("select issue_id, lead_business_days from flow_cohort")) == pytest.approx(expected, abs=1e-9)


def test_worked_answers():
    store(
        issue("A-1", "03-06 12:00", closed="03-09 12:00"),  # Friday to Monday.
        issue("A-2", "03-07 01:00", closed="03-08 23:00"),  # A weekend.
        issue("A-3", "03-10 00:00", closed="03-09 00:00"),
        issue("A-4", "07-02 12:00", closed="07-06 18:00"),  # Over the day on which 4 July is observed.
    )
    transform(holiday_country="us", **EVERYTHING)
    assert rows("select lead_business_days from flow_cohort order by issue_id") == [(1,), (0,), (0,), (1.25,)]


def test_percentiles_are_nearest_rank_for_every_size():
    start = datetime(2026, 3, 2, tzinfo=timezone.utc)
    sizes = range(1, 101)
    store(
        *(issue(f"P{size}-{n}", start, closed=start + timedelta(minutes=n + 1)) for size in sizes for n in range(size))
    )
    transform()
    found = rows(
        "select resolved, round(columns('lead_p') * 1440) from flow_summary where breakdown = 'project' order by 1"
    )
    assert found == [(size, *(math.ceil(size * rank / 100) for rank in (50, 70, 85, 95))) for size in sizes]

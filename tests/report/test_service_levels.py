"""The Service levels page, against the SQL."""

import random
from datetime import timedelta

import pytest
from builders import at, issue, transform
from extracts import store
from reader import NONSENSE
from sites import MARKUP, tiny

from tap_jira_flow.report.render import write_report

TARGETS = [
    {"name": "Urgent", "priorities": ["High"], "clock": "lead", "within": "6h", "paused_in": ["Review"]},
    {"name": MARKUP, "clock": "start", "within": "1d"},
    {"name": "Secret deal", "projects": ["B"], "clock": "cycle", "within": "2d"},
]
SYNCED_AT = at("03-18 15:00")


def desk():
    rng = random.Random(1)
    records = []
    for number in range(300):
        moment = created = SYNCED_AT - timedelta(minutes=rng.randrange(1, rng.choice([3, 70]) * 1440))
        moves = []
        for status in ["Doing", "Review", "Doing", "Done"]:
            moment += timedelta(minutes=rng.randrange(rng.choice([200, 200, 2500])))
            moves += [moment, status] if moment < SYNCED_AT else []
        closed = moment if moment < SYNCED_AT else None
        key = f"{rng.choice('AB')}-{number}"
        records.append(issue(key, created, *moves, closed=closed, priority=rng.choice(["High", "Low"])))
    store(*records, covered=("01-14 00:00", SYNCED_AT))
    transform(working_hours="9-17", targets=TARGETS, overrides=[{"projects": ["B"], "working_hours": "7-19"}])


def test_the_page_equals_the_sql(read):
    report = read(desk, "page=targets")
    expected = report.rows("""
        select
            target, any_value(met), any_value(missed),
            count(*) filter (is_running and not is_met),
            count(*) filter (is_running and is_met is null and used_share >= 0.8)
        from flow_service_levels inner join flow_targets using (target)
        where breakdown = 'all' group by target
    """)
    titles = "Met", "Missed", "Over now", "About to miss"
    shown = [(row["Target"], *(int(row[title]) for title in titles)) for row in report.download("targets")]
    assert sorted(shown) == sorted(expected)
    met, missed = (sum(row[column] for row in expected) for column in (1, 2))
    assert report.text(".claim").startswith(f"Targets were met {met} of {met + missed} times")
    assert not NONSENSE.search(report.text())

    report.visit("page=targets&target=Urgent&target-by=week")
    running = "from flow_targets where target = 'Urgent' and is_running and is_met is null"
    left = report.rows(f"select issue_key, within_hours - taken_hours {running} order by is_paused, 2")
    shown = [(row["Key"], float(row["Time left (business hours)"])) for row in report.download("next-to-miss")]
    assert dict(shown) == pytest.approx(dict(left), abs=0.01)
    assert [hours for _, hours in shown] == pytest.approx([hours for _, hours in left], abs=0.01)
    weeks = report.rows(
        "select met, missed from flow_service_levels where target = 'Urgent' and breakdown = 'week' order by first_day"
    )
    for met, missed in weeks:
        assert f"met: {met} of {met + missed}" in report.select_mark("Share met", "ArrowRight")
    report.page.keyboard.press("Enter")
    assert len(report.download("missed")) == missed > 0


@pytest.mark.slow
def test_a_projects_report_names_only_its_own_targets(read, built, tmp_path):
    write_report(str(built(desk) / "flow.duckdb"), str(tmp_path / "a.html"), projects=["A"])
    report = read(tmp_path / "a.html", "page=targets", width=390)
    assert report.column("targets", "Target") == ["Urgent", MARKUP]
    assert report.overflow() == 0


@pytest.mark.slow
def test_the_page_is_offered_only_where_there_are_targets(read):
    assert "Service levels" in read(desk).text("nav")
    report = read(tiny)
    assert "Service levels" not in report.text("nav")
    report.visit("page=targets")
    assert report.text() == "No target applies to these issues."

"""Two periods side by side, and all that follows the dates."""

from datetime import timedelta

import pytest
from builders import at, issue, transform
from extracts import store
from reader import NONSENSE

from tap_jira_flow.report.render import write_report

pytestmark = pytest.mark.slow

MONDAY = at("02-02 00:00")


def improved():
    """Six issues a week take 4 days until 30 March, and 2 from then. One finishes unstarted, and one lingers."""
    issues = [
        issue("OLD-1", "02-02 00:00", "02-04 00:00", "Done", closed="02-04 00:00", summary="Café für Zoë"),
        issue("OLD-2", "02-02 00:00", "02-03 00:00", "Doing", "03-20 00:00", "Done", closed="03-20 00:00"),
    ]
    for number in range(6 * 16):
        week = number // 6
        closed = MONDAY + timedelta(weeks=week, days=4, hours=number % 6)
        started = closed - timedelta(days=4 if week < 8 else 2)
        issues.append(issue(f"WEB-{number}", started, started, "Doing", closed, "Done", closed=closed))
    store(*issues, covered=(MONDAY, at("05-27 12:00")))
    transform()


def test_a_date_gives_the_weeks_before_and_after_it_with_a_verdict(read):
    report = read(improved, "page=compare")
    assert report.text(".claim") == "Neither median cycle time nor throughput changed by more than noise."
    report.page.get_by_label("We changed something on").fill("2026-04-01")
    report.press("Compare before and after")
    assert "around=2026-04-01" in report.page.url
    assert report.text(".claim") == (
        "Median cycle time fell from 4.0 days to 2.0 days, which is more than noise;"
        " throughput stayed within the noise."
    )
    assert "29 Mar 2026 (8 weeks), and after is 6 Apr" in report.text(".detail")
    assert [row["Issues after"] for row in report.download("periods")] == ["42"] * 5


def test_any_two_periods_go_in_the_address_and_senseless_ones_are_refused(read):
    report = read(improved, "page=compare&from=2026-05-01&before=2026-02-01..2026-02-28&after=2026-04-01..2026-04-30")
    assert report.column("periods", "Before")[0] == "6.3 (19 issues)"
    report.page.fill("[name=after-from]", "2026-04-20")
    report.press("Compare these")
    assert "after=2026-04-20..2026-04-26" in report.page.url
    assert report.text(".claim").startswith("There are too few issues or weeks")
    for address, problem in {
        "before=2026-03-31..2026-03-01&after=2026-04-01..2026-04-30": "ends before it starts",
        "before=2026-03-01..2026-04-15&after=2026-04-01..2026-04-30": "must end before the second begins",
        "around=2031-01-01": "needs a whole week",
        "around=March": "not dates",
        "before=2026-03-01": "not dates",
        "from=2026-05-20": "fewer than two whole weeks",
    }.items():
        report.visit(f"page=compare&{address}")
        assert problem in report.text(".claim")
        assert not NONSENSE.search(report.text())


def test_findings_and_work_in_progress_follow_the_dates_and_a_search_does_not(read):
    report = read(improved, "page=about")
    assert report.column("findings", "Issues") == ["1"]
    report.visit("page=about&from=2026-03-01")
    assert "Nothing doubtful" in report.text()
    report.visit("page=compare&to=2026-03-03")
    assert report.column("compare", "In progress") == ["6", "1"]
    report.page.locator("td[data-title='In progress'] a").first.click()
    assert report.listed() == 6
    for show in "all", "finished":
        report.visit(f"page=issues&from=2026-03-01&show={show}&search=cafe+fur")
        assert report.column("issues", "Key") == ["OLD-1"]


def test_reversed_dates_are_refused_in_the_form_and_in_the_address(read):
    report = read(improved, "from=2026-04-30&to=2026-04-01")
    assert "not applied" in report.text(".filters")
    report.page.click("[data-filter='Dates']")
    report.page.fill("[name=to]", "2026-01-15")
    report.press("Apply")
    assert "2026-01-15" not in report.page.url
    report.page.fill("[name=to]", "2026-03-15")
    report.press("Apply")
    assert report.page.url.endswith("#to=2026-03-15")


def test_no_page_gives_a_percentile_of_one_issue(read):
    report = read(improved, "project=OLD&page=cycle")
    assert report.texts(".tile .figure") == ["\N{EN DASH}"] * 4
    assert "it takes 7 issues, not 1" in report.tile("85% within")
    report.visit("page=compare")
    assert report.column("compare", "85% within") == ["4.0 days", "\N{EN DASH}"]


def test_times_under_a_day_go_by_the_office_hours_unless_calendars_differ(read):
    """Each took from 10:00 to 12:00."""
    moves = "03-02 10:00", "03-02 10:00", "Doing", "03-02 12:00", "Done"
    store(*(issue(f"{key}-{n}", *moves, closed="03-02 12:00") for key in ("DESK", "WEB") for n in range(3)))
    transform(overrides=[{"projects": ["DESK"], "working_hours": "09:00-17:00"}])
    for projects, figure, bar in [
        (["DESK"], "2.0 business hours", "1 to 2 hours"),
        ([], "0.25 business days", "0.24 to 0.25 business days"),
    ]:
        path = write_report("flow.duckdb", f"report{len(projects)}.html", projects).resolve()
        report = read(path, "page=cycle&project=DESK")
        assert figure in report.tile("50% within")
        assert report.select_mark("How predictable is it?", "Home").startswith(bar)

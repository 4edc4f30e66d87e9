"""The Blocked page: who waits for whom, and what blocks an issue now."""

import pytest
from builders import flag, issue, through, transform
from extracts import store
from linked_sites import link, random_site
from reader import NONSENSE

from tap_jira_flow.report.render import write_report


def tangle():
    random_site(5)


def three_teams():
    """Web waits twice at once for Platform, once for itself, and for two issues beyond the scope."""
    doing = "03-02 00:00", "03-03 00:00", "Doing"
    lifted = [flag("03-04 00:00", True), flag("03-06 00:00", False)]
    links = [link("OPS-1", "03-09 00:00"), link("OPS-2", "03-03 00:00"), link("FAR-1", "03-17 00:00")]
    store(
        issue("WEB-1", *doing, "03-05 00:00", "Blocked", team="Web", changes=lifted, links=links),
        issue("WEB-2", *doing, team="Web", links=[link("WEB-1"), link("FAR-2", other_status_category="done")]),
        through("WEB-3", "Blocked", team="Web", links=[link("OPS-1", "03-04 00:00")]),
        issue("OPS-1", *doing, team="Platform"),
        through("OPS-2", closed="03-11 00:00", team="Platform"),
    )
    transform(blocked=["Blocked"], started=["Doing", "Blocked"])


def test_who_waits_for_whom_is_the_views_own(read):
    report = read(tangle, "page=blocked")
    for by in "team", "project":
        report.visit(f"page=blocked&waits-by={by}")
        columns = "waiter, waited_for, issues, open_waits, waited_business_days"
        expected = report.rows(f"select {columns} from flow_waits where breakdown = '{by}' order by 1, 2")
        shown = sorted(list(row.values()) for row in report.download("who-waits"))
        assert [(*row[:2], *map(float, row[2:])) for row in shown] == [pytest.approx(row) for row in expected]
    ((issues, days),) = report.rows("select issues, waited_business_days from flow_waits where breakdown = 'all'")
    assert f"For any blocker, {issues} issues waited {days:,.1f} business days" in report.text(".detail")


@pytest.mark.slow
def test_the_page_names_whom_we_wait_for_and_only_the_causes_that_hold(read):
    report = read(three_teams, "page=blocked", width=390)
    assert report.text(".claim") == "We wait most for Platform: 2 issues waited 12.0 business days in all."
    assert "The end of 1 wait is unknown" in report.text(".detail")
    assert report.column("blocked-now", "Blocked by") == ["WEB-1 (Web)", "Status, OPS-1 (Platform), FAR-1"]
    assert "2.0 business days in all" in report.tile("Time lost")
    assert "cost them 10.0 business days" in report.tile("Blocked now")
    table = report.page.locator("[data-table='blocked-now']")
    assert table.get_by_text("FAR-1").get_attribute("href") == "https://jira.example/browse/FAR-1"

    report.page.click("[data-table='who-waits'] a:text-is('2')")
    report.page.wait_for_selector("[data-table='waits']")
    assert report.column("waits", "Blocked by") == ["OPS-1", "OPS-2", "OPS-1"]
    assert not report.overflow()
    assert not NONSENSE.search(report.text())
    table.get_by_text("OPS-1").click()
    assert "About OPS-1" in report.text("dialog")

    report.visit("page=blocked&from=2026-03-02&to=2026-03-06")
    assert report.text(".claim") == "We wait most for Platform: 1 issue waited 1.0 business days."


@pytest.mark.slow
def test_a_teams_report_counts_its_waits_for_others_once_and_names_nobody(read, built, tmp_path):
    write_report(str(built(three_teams) / "flow.duckdb"), "web.html", teams=["Web"])
    report = read(tmp_path / "web.html", "page=blocked")
    assert (
        report.text(".claim") == "We wait most for work outside this report: 3 issues waited 12.0 business days in all."
    )
    assert report.column("who-waits", "For whom") == ["Outside this report", "Web"]

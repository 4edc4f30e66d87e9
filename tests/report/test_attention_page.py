"""What needs attention on the overview, and the board on a past day."""

import pytest
import sites
from reader import NONSENSE
from test_equal_to_sql import assert_same

BOARD = """async (day) => {
  const [{ site }, { sliceOf }, { boardOn }, { parseDay }, { textAt }] = await Promise.all(
    ["#main", "#facts/slice", "#measures/board", "#facts/calendar", "#facts/tables"].map((name) => import(name)));
  const board = boardOn(sliceOf(site, new URLSearchParams()), parseDay(day));
  const { key, status, age, blocked } = board.site.issues;
  return [...board.inProgress, ...board.parked].map((issue) => [textAt(key, issue), textAt(status, issue),
    board.parked.includes(issue), board.blocked.includes(issue), age[issue], blocked[issue]]);
}"""


@pytest.mark.slow
def test_the_overview_opens_with_the_worst_issues_and_folds_away_the_dormant(read):
    report = read(sites.company)
    assert report.texts("main > :not(.notice) h3")[0] == "Needs attention"
    assert len(report.column("attention", "Key")) == 5
    report.page.click("main .fold summary")
    for table, test in ("attention", "not is_dormant"), ("dormant", "is_dormant"):
        listing = (
            f"select issue_key, list(detail) from flow_attention where {test} group by 1 order by min(attention_rank)"
        )
        expected = report.rows(listing)
        shown = report.download(table)
        assert [row["Key"] for row in shown] == [key for key, _ in expected]
        for row, (_, details) in zip(shown, expected, strict=True):
            assert all(detail in row["Why"] for detail in details)
    report.visit("project=PAY")
    assert {key.split("-")[0] for key in report.column("attention", "Key")} == {"PAY"}


@pytest.mark.slow
def test_every_page_counts_as_overdue_what_sql_does_whatever_the_dates(read):
    report = read(sites.company)
    overdue = report.one("select count(*) from flow_attention where reason = 'overdue'")
    limits = report.rows("select issue_key, overdue_after_business_days from flow_aging_wip where not is_parked")
    assert len({limit for _, limit in limits}) > 2
    dormant = report.one("select count(*) from flow_attention where reason = 'overdue' and is_dormant")
    assert f" {overdue - dormant} overdue" in report.card("Needs attention").locator(".reading").inner_text()
    for dates in "", "from=2026-09-01":
        report.visit(dates)
        assert f" {overdue} overdue, including {dormant} dormant" in report.tile("In progress")
        report.visit(f"page=progress&{dates}")
        assert f" {overdue} are overdue" in report.text(".claim")
    shown = [[row["Key"], float(row["Overdue after (business days)"])] for row in report.download("in-progress")]
    assert_same(shown, limits, "limits")


@pytest.mark.slow
def test_one_age_for_all_in_view_is_named_with_what_it_rests_on(read):
    report = read(sites.rarely_started, "page=progress&project=OPS")
    assert "within which the site finishes 85% (54 cycle times)." in report.text(".detail")
    report.visit("page=progress&project=WEB")
    assert "within which the project finishes 85% (40 cycle times)." in report.text(".detail")


@pytest.mark.slow
def test_the_tiles_give_the_headlines_figures(read):
    report = read(sites.company)
    for address in "", "from=2026-03-01&to=2026-06-30&project=PAY":
        report.visit(address)
        assert report.texts(".tile .figure")[:2] == report.texts(".claim b")


def test_the_board_of_any_day_is_the_views_own(read):
    report = read(sites.company)
    columns = "issue_key, status, is_parked, is_blocked and not is_parked, age_business_days, blocked_business_days"
    rare = "select max(day)::text from flow_wip_history where {}"
    days = [report.one(rare.format(test)) for test in ("true", "is_incomplete", "is_blocked and day < '2026-06-01'")]
    for day in [*days, "2025-10-26", "2026-03-29", "2026-07-15"]:
        expected = sorted(report.rows(f"select {columns} from flow_wip_history where day = '{day}'"))
        shown = sorted(report.page.evaluate(BOARD, day))
        assert [row[:4] for row in shown] == [list(row[:4]) for row in expected] != [], day
        for row, other in zip(shown, expected, strict=True):
            assert max(abs(row[4] - other[4]), abs(row[5] - other[5])) < 1e-4, row  # The page has whole seconds.


@pytest.mark.slow
def test_a_past_day_is_chosen_in_the_address_and_said_to_be_incomplete_before_the_extracts(read):
    report = read(sites.tiny, "page=progress")
    report.page.get_by_label("At the end of").fill("2026-03-10")
    assert "on=2026-03-10" in report.page.url
    assert report.text(".claim") == "Nothing was in progress on 10 Mar 2026."
    report.press("Back to today")
    assert report.column("in-progress", "Key") == ["A-3"]
    for day in "nonsense", "2999-01-01", "0001-01-01":
        report.visit(f"page=progress&on={day}")
        assert not NONSENSE.search(report.text())

    report = read(sites.two_workflows, "page=progress&on=2026-03-08")
    assert report.column("in-progress", "Status") == ["Doing"] * 7
    assert report.column("in-progress", "Status now") == ["Resolved"] * 7
    assert report.column("in-progress", "Age") == ["12.0 hours"] * 7
    assert "incomplete" not in report.text()
    report.visit("page=progress&on=2026-03-08&list=board&of=2026-03-08&of=aged&of=0.5&of=0.5&of=Doing")
    assert report.listed() == 7
    report.visit("page=progress&on=2026-02-28")
    assert "This day's board is incomplete" in report.text()

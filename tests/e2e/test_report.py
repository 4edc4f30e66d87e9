"""The page, in headless Chromium with no network."""

import re
from contextlib import contextmanager
from dataclasses import replace
from datetime import date, timedelta

import builders
import pytest
from extracts import store
from harness import assert_refused, require, run
from playwright.sync_api import sync_playwright

from tap_jira_flow.report import queries
from tap_jira_flow.report.render import write_report
from tap_jira_flow.simulator import dataset

CHARTS = ["scatter", "cycle-distribution", "lead-distribution", "aging", "throughput", "wip", "flow", "status-hours"]
CHARTS += ["when", "how-many"]


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=require("chromium"), args=["--disable-background-networking"])


@pytest.fixture
def opened(browser, tmp_path):
    @contextmanager
    def open_report(width=1366):
        problems = []
        with browser.new_context(
            offline=True, viewport={"width": width, "height": 900}, timezone_id="America/Denver"
        ) as context:
            page = context.new_page()
            page.on("console", lambda message: message.type == "error" and problems.append(message.text))
            page.on("pageerror", lambda error: problems.append(error))
            page.on("request", lambda request: request.url.startswith("file:") or problems.append(request.url))
            page.goto(write_report("flow.duckdb", str(tmp_path / "report.html")).as_uri())
            yield page
        assert problems == []

    return open_report


def series(page, chart, axis="y"):
    return page.evaluate(f"document.getElementById('{chart}').data.map((trace) => trace.{axis})")


def test_every_chart_is_drawn_and_every_filter_shows_the_views_own_figures(serve, opened):
    pipeline = serve(1200)
    pipeline.sync()
    pipeline.transform(waiting=dataset.WAITING)

    def one(sql):
        return pipeline.rows(sql)[0][0]

    with opened() as page:
        for chart in CHARTS:
            assert page.locator(f"#{chart} .trace path").count() > 0, chart
        assert "the 85% forecast held" in page.inner_text("#back-test")
        chosen = "true"
        for name, value in ("project_key", ""), ("project_key", "PAY"), ("issue_type", "Story"), ("team", "Payments"):
            page.select_option(f"#{name}", value)
            chosen += f" and {name} = '{value}'" if value else ""
            p85 = one(f"select quantile_disc(cycle_business_days, 0.85) from flow_cohort where {chosen}")
            assert float(
                re.search(r"within ([\d.]+) business days of starting", page.inner_text("#headline"))[1]
            ) == pytest.approx(p85, abs=0.051)
            assert len(series(page, "scatter")[0]) == one(
                f"select count(cycle_business_days) from flow_cohort where {chosen}"
            )
            assert len(series(page, "aging")[0]) == one(f"select count(*) from flow_aging_wip where {chosen}")
            resolved = one(f"select count(*) from flow_cohort where {chosen}")
            assert sum(series(page, "throughput")[0]) == sum(series(page, "lead-distribution")[0]) == resolved
            wip = [
                total
                for (total,) in pipeline.rows(
                    f"select sum(wip) from flow_daily_wip where {chosen} group by day order by day"
                )
            ]
            assert series(page, "wip")[0][-200:] == wip[-200:]
            stages = f"from flow_cumulative_flow where {chosen} and day = (select last_day from int_window)"
            assert sum(band[-1] for band in series(page, "flow")) == one(f"select sum(issues) {stages}")
        page.select_option("#team", "Mobile")
        assert "No issue that matches these filters" in page.inner_text("#headline")


def test_jiras_text_stays_text_and_dots_and_rows_link_to_their_issues(serve, opened):
    pipeline, markup = serve(80), '</script><img src=x onerror="document.title=1"><a href="#">&amp;'
    site, odd = pipeline.site, dataset.IN_PROGRESS._replace(id="666", name=f"<b>{markup}")
    site.statuses.append(odd)
    site.put(*(replace(issue, summary=markup, team=markup, assignee=markup) for issue in site.issues.values()))
    oldest = next(issue for issue in site.issues.values() if issue.project == "PAY" and len(issue.history) > 8)
    site.edit(oldest.id, status=odd)
    pipeline.sync()
    pipeline.transform(started=[*dataset.STARTED, "666"])
    with opened(width=390) as page:
        assert page.title() == "Flow report"
        assert page.locator("img, .chart a").count() == 0
        assert markup in page.text_content("#attention")
        assert odd.name[:15] in page.text_content("#aging")
        assert odd.name in page.inner_text("dl")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        url = f"https://jira.example.com/browse/{oldest.key}"
        assert page.get_attribute("#attention a", "href") == url
        page.evaluate("() => { window.open = (url) => { window.opened = url; }; }")
        dot = page.locator("#aging .point").first
        dot.scroll_into_view_if_needed()
        box = dot.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] - 1, delay=50)
        assert page.evaluate("window.opened") == url


def test_forecasts_against_worked_answers(opened):
    monday = builders.at("01-05 00:00")
    days = [monday + timedelta(weeks=week, days=day, hours=12) for week in range(14) for day in range(5)]
    done = [builders.issue(f"A-{n}", monday, monday, "Doing", day, "Done", closed=day) for n, day in enumerate(days)]
    rush = [builders.issue(f"B-{n}", monday, closed="04-13 09:00") for n in range(50)]  # In a partial week.
    store(*done, *rush, covered=("01-05 00:00", "04-14 00:00"))
    builders.transform()
    with opened() as page:
        page.fill("#when-count", "12")  # One each working day from Tuesday 14 April.
        assert "85% likely by 29 Apr 2026" in page.inner_text("#when-answer").replace("\xa0", " ")
        page.fill("#how-many-date", str(date(2026, 4, 26)))
        assert "at least 9 issues" in page.inner_text("#how-many-answer")
        assert "each of 3 past Mondays for the next 4 weeks, the 85% forecast held 3 times" in page.inner_text(
            "#back-test"
        )
        # Two weeks of 0 or 10 give 0, 10, 10 or 20: more confidence means fewer issues.
        assert page.evaluate("[85, 50, 15].map((c) => Forecast.atLeast(Forecast.issuesWithin([0, 10], 2), c))") == [
            0,
            10,
            20,
        ]
        assert page.evaluate("Forecast.backTest([9, 9, 9, 9, 9, 9, 9, 9, 1, 1, 1, 1])") == {"made": 1, "held": 0}
        page.select_option("#project_key", "B")
        assert "too little history" in page.inner_text("#no-forecast")


def test_a_sample_of_dots_is_stated_and_leaves_the_figures_alone(serve, opened, monkeypatch):
    pipeline = serve(200)
    pipeline.sync()
    pipeline.transform()
    monkeypatch.setitem(queries._TABLES, "dots", queries._TABLES["dots"].replace(str(queries.MOST_DOTS), "50"))
    started = pipeline.rows("select started from flow_summary where breakdown = 'all'")[0][0]
    with opened() as page:
        assert f"a sample, 50 of {started}" in page.inner_text("#scatter-note")
        assert sum(series(page, "cycle-distribution")[0]) == started


@pytest.mark.parametrize(
    "issues", [[], [builders.issue("A-1", "03-02 00:00", "03-03 00:00", "Doing")]], ids=["none", "open"]
)
def test_an_empty_cohort_gives_a_helpful_page(opened, issues):
    store(*issues)
    builders.transform()
    with opened() as page:
        assert "No issue was resolved" in page.inner_text("#headline")
        assert "start_date" in page.inner_text("#coverage")
        assert not re.search("NaN|undefined|null|None|Invalid|1970", page.inner_text("body"))
        assert page.locator("#attention a").count() == len(issues)


def test_a_missing_or_foreign_database_is_named(tmp_path):
    assert_refused(run("jira-flow", "report", "--database", "flow.duckdb", check=False), "Run jira-flow transform")
    (tmp_path / "flow.duckdb").write_text("Not a database")
    assert_refused(run("jira-flow", "report", "--database", "flow.duckdb", check=False), "--database")

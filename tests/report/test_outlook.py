"""Will it be done by then? The answers, the chances and their back-tests, against the views and the wording."""

import re

import duckdb
import pytest
import sites
from reader import NONSENSE

from tap_jira_flow.wording.backtests import issue_conclusion, scope_conclusion
from tap_jira_flow.wording.outlook import scope_answers

TO_A_HUNDREDTH = 0.00501
DAY = "'%-d %b %Y'"


def worded(report, wording):
    with duckdb.connect(report.database, read_only=True) as database:
        return wording(database)


def shown_answers(report):
    """As lists of sentences, in the form of the command's."""
    read = """(answers) => answers.map((answer) => [...answer.children].map((part) => {
        const named = [...part.querySelectorAll("li")].map((line) => line.textContent).join("; ");
        return named ? `Least likely: ${named}.` : part.textContent;
    }))"""
    return report.page.locator(".answer").evaluate_all(read)


def test_every_epic_version_and_open_sprint_has_the_commands_answer(read):
    report = read(sites.company)
    answers = worded(report, scope_answers)
    boards = dict(report.rows("select sprint_id, board_id from flow_velocity"))
    assert {kind for kind, _ in answers} == {"epic", "version", "sprint"}
    for (kind, scope_id), answer in answers.items():
        choice = f"board={boards[scope_id]}" if kind == "sprint" else f"{kind}-shown={kind}:{scope_id}"
        report.visit(f"page={kind}s&{choice}")
        assert answer.sentences() in shown_answers(report)
        assert not NONSENSE.search(report.text())


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "due"), [("epic", "Due date"), ("version", "Release date")])
def test_the_list_is_by_risk_with_the_due_date_its_chance_and_the_dates(read, kind, due):
    report = read(sites.company, f"page={kind}s&{kind}s=all")
    expected = report.rows(f"""
        select concat_ws(' ', name, summary), due_day::text, likely_day::text, safe_day::text, chance_by_due_day
        from flow_scope_outlook where kind = '{kind}' order by risk_rank
    """)
    titles = kind.title(), due, "Likely (50%)", "Safe (85%)"
    shown = [
        (*(row[title] or None for title in titles), float(chance) if chance else None)
        for row in report.download(f"{kind}s")
        for chance in [row["Chance by then (0 to 1)"]]
    ]
    assert shown[: len(expected)] == expected
    assert any(chance for *_, chance in expected)
    assert report.texts(f"[data-table='{kind}s'] tbody tr")[0] == report.texts("tr.chosen")[0]


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["epic", "version", "sprint"])
def test_the_open_issues_are_listed_least_likely_first(read, kind):
    report = read(sites.company)
    of_kind = f"from flow_issue_outlook where kind = '{kind}'"
    scope_id = report.one(f"select scope_id {of_kind} group by 1 order by count(*) desc, 1")
    board = report.one(f"select max(board_id) from flow_velocity where sprint_id = '{scope_id}'")
    report.visit(f"page={kind}s&{kind}-shown={kind}:{scope_id}&board={board}&sprint={scope_id}")
    keys, chances, days = zip(
        *report.rows(f"""select issue_key, chance, strftime(by_day, {DAY})
            {of_kind} and scope_id = '{scope_id}' order by risk_rank"""),
        strict=True,
    )
    rows = report.download("least-likely")
    title = f"Chance by {days[0].replace(' ', chr(0xA0))} (0 to 1)"
    assert tuple(row["Key"] for row in rows) == keys
    assert [float(row[title]) for row in rows] == pytest.approx(chances, abs=TO_A_HUNDREDTH)


@pytest.mark.slow
def test_a_least_likely_issue_opens_with_its_own_chances(read):
    report = read(sites.company, "page=epics")
    link = report.page.locator(".answer a").first
    key = link.text_content()
    link.click()
    assert report.text("dialog h2").startswith(f"{key} ")
    assert re.findall(r"% within (\d+) week", report.text(".chances")) == ["1", "4", "12", "26"]
    report.visit(f"issue={report.one('select min(issue_key) from flow_cohort')}")
    report.page.wait_for_selector(".clocks")
    assert report.texts(".chances") == []


@pytest.mark.slow
def test_each_open_issue_has_the_views_chances_and_no_other_has_any(read):
    report = read(sites.company, "page=issues")
    rows = report.download("issues")
    for weeks, span in (1, "1 week"), (4, "4 weeks"), (12, "12 weeks"), (26, "26 weeks"):
        title = f"Chance in {span} (0 to 1)"
        expected = dict(report.rows(f"select issue_key, chance from flow_issue_forecast where weeks = {weeks}"))
        shown = {row["Key"]: float(row[title]) for row in rows if row[title]}
        assert shown == pytest.approx(expected, abs=TO_A_HUNDREDTH)
    report.visit("page=progress")
    chances = report.column("in-progress", "Chance in 4 weeks")
    assert {bool(re.fullmatch(r"under 5%|over 95%|\d\d?%", chance)) for chance in chances} == {True}


@pytest.mark.slow
def test_the_grid_of_dates_is_folded_but_on_paper(read):
    report = read(sites.company)
    epic = report.one("select min(scope_id) from flow_scope_outlook where kind = 'epic' and likely_day is not null")
    report.visit(f"page=epics&epic-shown=epic:{epic}")
    assert not report.page.locator("[data-table='dates']").is_visible()
    report.page.click("summary")
    days = report.rows(f"""select coalesce(strftime(fixed_scope_finish_day, {DAY}), 'Not within a year')
        from flow_scope_forecast where kind = 'epic' and scope_id = '{epic}' order by confidence""")
    assert report.column("dates", "All that is left now") == [day for (day,) in days]
    report.page.emulate_media(media="print")
    report.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert report.page.locator(".paper [data-table='dates']").first.is_visible()


@pytest.mark.slow
def test_an_epics_burn_up_marks_its_due_date(read):
    report = read(sites.neighbours, "page=epics&epic-shown=epic:OWN-900")
    assert "Due date" in report.texts("svg text")
    report.visit("page=epics&epic-shown=epic:OWN-901")
    assert "Due date" not in report.texts("svg text")


@pytest.mark.slow
def test_each_back_test_opens_with_its_conclusion(read):
    report = read(sites.company, "page=forecast")
    for title, wording in [
        ("Have the issues' chances held?", issue_conclusion),
        ("Have those of epics and versions held?", scope_conclusion),
    ]:
        assert report.card(title).locator("p").first.text_content() == worded(report, wording)
    bands = [
        (int(row["Forecasts"]), float(row["It said (0 to 1)"]), float(row["Finished (0 to 1)"]))
        for row in report.download("issue-back-test")
    ]
    assert bands == report.rows("select cases, said, happened from flow_issue_backtest order by band")
    levels = [(int(row["Forecasts"]), int(row["Held"])) for row in report.download("scope-back-test")]
    assert levels == report.rows("select trials, held from flow_scope_backtest order by confidence")


@pytest.mark.slow
def test_an_epics_summary_stays_text_in_its_answer(read):
    report = read(sites.awkward, "page=epics")
    assert sites.MARKUP in report.text(".conclusion")
    assert report.page.locator("img").count() == 0

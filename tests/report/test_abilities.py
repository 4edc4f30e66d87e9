"""What people can do in the page, in headless Chromium with no network."""

import json
import re
from urllib.parse import urlencode

import pytest
import sites
from reader import NONSENSE, PAGES

LISTS_WITH_TERMS = ["took", "aged", "wip", "band", "group", "finding", "visited"]
LISTS_WITH_TERMS += ["sprint", "sprint-day", "scope", "scope-day", "event", "others"]
TWO_PROJECTS = "project_key in ('PAY', 'WEB')"


def first_count(text):
    return int(re.search(r"([\d,]+) issues?", text)[1].replace(",", ""))


@pytest.mark.slow
def test_several_values_narrow_the_other_choices_and_reset_together(read):
    report = read(sites.company)
    report.choose("Project", "PAY", "WEB")
    teams = report.rows(f"select distinct team from int_counted_issues where {TWO_PROJECTS} order by 1")
    assert report.choices("Team") == [team for (team,) in teams]
    assert len(report.choices("Project")) == 6
    report.choose("Type", "Bug")
    bugs = report.one(f"select count(*) from flow_cohort where {TWO_PROJECTS} and issue_type = 'Bug'")
    assert first_count(report.text(".detail")) == bugs
    assert report.page.title().startswith("Project: PAY, WEB · Type: Bug · 1\xa0Oct\xa02025 \N{EN DASH} 1\xa0Oct")

    report.page.click("[data-filter='Dates']")
    report.page.fill("[name='from']", "2026-03-01")
    report.page.fill("[name='to']", "2026-03-31")
    report.press("Apply")
    march = f"from flow_cohort where {TWO_PROJECTS} and issue_type = 'Bug' and closed_month = '2026-03-01'"
    assert first_count(report.text(".detail")) == report.one(f"select count(*) {march}")

    report.press("Reset")
    assert first_count(report.text(".detail")) == report.one("select count(*) from flow_cohort")


@pytest.mark.slow
def test_choices_sort_naturally_and_take_in_extra_fields(read):
    report = read(sites.awkward, "project=A")
    assert report.choices("Team") == [f"Team {n}" for n in range(1, 13)]
    report.press("More filters")
    assert "Essay" not in report.text(".filters")
    assert report.choices("Customer") == ["[x", "Acme", "No customer"]
    report.choose("Customer", "Acme", "No customer")
    assert first_count(report.text(".detail")) == 80


@pytest.mark.slow
def test_dates_before_the_extracts_are_called_incomplete(read):
    report = read(sites.company, "from=2025-06-01")
    assert "before 1 Oct 2025 may be missing" in report.text()
    report.page.click("[data-filter='Dates']")
    report.press("Last month")
    assert report.text("h1 small") == "All issues · 1 Sep \N{EN DASH} 30 Sep 2026"
    assert "may be missing" not in report.text()


@pytest.mark.slow
def test_changing_one_date_leaves_the_other_where_the_window_has_it(read):
    report = read(sites.company)
    report.page.click("[data-filter='Dates']")
    report.page.fill("[name='to']", "2026-03-31")
    report.press("Apply")
    assert "may be missing" not in report.text()
    finished = report.one("select count(*) from flow_cohort where closed_day <= '2026-03-31'")
    assert first_count(report.text(".detail")) == finished


@pytest.mark.slow
def test_the_last_weeks_reach_the_last_sync_though_the_window_ends_before(read):
    report = read(sites.two_workflows)
    report.page.click("[data-filter='Dates']")
    report.press("Last 4 weeks")
    assert report.text(".detail") == "1 issue finished, 13 Apr \N{EN DASH} 10 May 2026."


@pytest.mark.slow
def test_each_status_shows_how_old_finished_issues_were_on_last_leaving_it(read):
    """Seven left Doing after 23 to 29 working hours, over a weekend, and one last left it after 36."""
    report = read(sites.two_workflows, "page=progress")
    assert report.select_mark("Aging work in progress", "Home").endswith(
        "now in Doing Of 8 finished issues, 85% had left it by 1.2 days"
    )
    assert report.select_mark("Aging work in progress", "End").endswith("now in Resolved")
    assert report.page.locator(".bands rect").count() == 2


@pytest.mark.slow
def test_issues_of_one_day_sort_by_their_time(read):
    report = read(sites.two_workflows, "page=issues&show=finished&project=A")
    assert report.column("issues", "Key") == [f"A-{n}" for n in range(7, 0, -1)]


@pytest.mark.slow
def test_the_address_holds_the_whole_view(read):
    report = read(sites.company, "page=cycle")
    report.choose("Project", "PAY")
    report.press("Lead time", report.page.locator(".switch"))
    report.select_mark("How predictable is it?", "Home", "ArrowRight")
    report.page.keyboard.press("Enter")
    report.press("Assignee", report.page.locator("dialog"))
    report.page.locator("dialog td.key a").first.click()
    seen = report.text("dialog.issue"), report.text("dialog.list"), report.text(), report.page.title()
    sent = read(sites.company, report.page.url.partition("#")[2])
    assert (sent.text("dialog.issue"), sent.text("dialog.list"), sent.text(), sent.page.title()) == seen


@pytest.mark.slow
def test_an_address_that_makes_no_sense_still_gives_plain_words(read):
    report = read(sites.company)
    odd = [
        "project=GONE",
        "from=2026-02-31&to=soon",
        "from=2030-01-01",
        "to=2001-01-01",
        "from=2026-05-01&to=2026-05-01",
    ]
    odd += ["clock=constructor&group=x&sprint=x&count=-1&by=x&sort.issues=x&from=2026-09-01&to=2026-08-01"]
    for address in odd:
        for name in PAGES:
            report.visit(f"page={name}&{address}")
            assert not NONSENSE.search(report.text(".screen")), (name, address)
    for name in [*LISTS_WITH_TERMS, "toString"]:
        report.visit(f"list={name}&issue=GONE-1&field.gone=1")
        assert not NONSENSE.search(report.text(".screen")), name
    assert "has no such issue" in report.text("dialog.issue")
    assert 'filters by "gone", which this report lacks' in report.text()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("page", "cards"),
    [
        ("overview", ["Is work getting faster?", "Is more getting done?"]),
        ("cycle", ["How predictable is it?"]),
        ("flow", ["Work in progress", "Cumulative flow"]),
        ("blocked", ["Blocked on each day"]),
        ("sprints&unit=issues&project=APP", ["Velocity", "Burn-up"]),
    ],
)
def test_a_mark_leads_to_as_many_issues_as_it_counts(read, page, cards):
    report = read(sites.company, f"page={page}&type=Story&type=Bug")
    for card in cards:
        tip = report.select_mark(card, "End", "ArrowLeft", "ArrowLeft")
        report.page.keyboard.press("Enter")
        assert report.listed() == first_count(tip) > 0, card
        report.page.keyboard.press("Escape")


@pytest.mark.slow
def test_a_table_sorts_downloads_and_copies_all_its_issues(read):
    report = read(sites.company, "page=cycle&project=PAY&type=Bug", permissions=["clipboard-read", "clipboard-write"])
    times = report.rows("""select issue_key, cycle_business_days from flow_cohort
        where project_key = 'PAY' and issue_type = 'Bug' and started_at is not null order by 2 desc""")
    assert [(row["Key"], float(row["Cycle time (business days)"])) for row in report.download("slowest")] == times
    report.press("Cycle time ↓")
    assert report.column("slowest", "Key")[0] == times[-1][0]
    report.press(f"Show {len(times) - 5} more")
    report.page.wait_for_selector(f"[data-table='slowest'] a:text-is('{times[0][0]}')")
    report.press("Copy keys as JQL")
    report.page.wait_for_selector("text=Copied")
    keys = ", ".join(json.dumps(key) for key, _ in reversed(times))
    assert report.page.evaluate("navigator.clipboard.readText()") == f"key in ({keys})"


def test_jiras_text_stays_text_in_the_page_and_in_a_download(read):
    report = read(sites.awkward, "page=issues")
    report.page.get_by_label("Search the issues").fill("hyperlink")
    (row,) = report.download("issues")
    assert (row["Summary"], row["Assignee"]) == (f"'{sites.FORMULA}", "'@ana")
    for name in PAGES:
        report.visit(urlencode({"page": name, "issue": "B-3", "label": [sites.MARKUP, "all"]}, doseq=True))
        assert report.page.locator("img, svg a, svg b").count() == 0
    assert sites.MARKUP in report.text("dialog h2")
    assert sites.MARKUP in report.page.title()


@pytest.mark.slow
def test_an_issues_timeline_says_where_each_clock_started_and_ended(read):
    report = read(sites.awkward, "issue=B-7")
    assert report.texts(".clocks li") == [
        "Lead time: 10.0 business days, from 2 Mar 2026, 13:00 (created) to 16 Mar 2026, 13:00 (finished).",
        "Cycle time: 9.0 business days, from 3 Mar 2026, 13:00 (started) to 16 Mar 2026, 13:00 (finished).",
        "Blocked: 8.0 business days of the time since it started.",
    ]
    rows = report.texts("dialog [aria-label='y-axis tick label'] text")
    assert rows == ["To Do", "Doing", "Blocked", "Done", "Blocked time", "Lead time", "Cycle time"]
    assert report.page.locator("dialog g[fill='var(--wash-deep)'] rect").count() >= 4
    assert report.page.get_attribute("text=Open in Jira", "href") == "https://jira.example/browse/B-7"


@pytest.mark.slow
def test_teams_stand_side_by_side_with_their_counts_and_trends(read):
    report = read(sites.company, "page=compare")
    report.page.get_by_label("Compare by").select_option("team")
    expected = report.rows(
        "select team, count(*), quantile_disc(cycle_business_days, 0.85) from flow_cohort group by 1"
    )
    rows = [row for row in report.download("compare") if row["Finished"] != "0"]
    shown = [(row["Team"], int(row["Finished"]), float(row["85% within (business days)"])) for row in rows]
    assert sorted(shown) == sorted(expected)
    assert report.page.locator(".multiples svg").count() >= 5
    report.page.locator("td[data-title='Finished'] a").first.click()
    assert report.listed() == shown[0][1]


@pytest.mark.slow
def test_the_tiles_compare_the_last_whole_weeks_and_colour_only_a_sound_change(read):
    report = read(sites.company)
    for period, wording in ("recent", "{} issues in the last 4 weeks"), ("previous", "({} issues)"):
        finished = (
            f"from flow_cohort, flow_periods where period = '{period}' and closed_day between first_day and last_day"
        )
        assert wording.format(report.one(f"select count(*) {finished}")) in report.tile("Throughput")
    few = read(sites.tiny)
    assert "level with 1.0 (1 issue)" in few.tile("Throughput")
    assert few.page.locator(".better, .worse").count() == 0


@pytest.mark.slow
@pytest.mark.parametrize("unit", ["points", "hours"])
def test_a_sprint_shows_what_was_added_removed_and_carried_over(read, unit):
    report = read(sites.company, "page=sprints")
    whole = f"from flow_velocity where state = 'closed' and not is_partial and unit = '{unit}'"
    busiest = f"{whole} order by least(added_points, removed_points) desc"
    parts = "committed_points, added_points, removed_points, completed_points, not_completed_points"
    board, name, *points = report.rows(f"select board_id, sprint, {parts} {busiest}")[0]
    report.page.get_by_label("Board", exact=True).select_option(board)
    report.page.get_by_label("Sprint", exact=True).select_option(label=name)
    (row,) = (row for row in report.download("sprints") if row["Sprint"] == name)
    titles = "Committed", "Added", "Removed", "Completed", "Not completed"
    assert [float(row[f"{title} ({unit})"]) for title in titles] == points
    members = report.download("sprint-issues")
    at_start = f"{unit.title()} at start"
    assert sum(float(row[at_start] or 0) for row in members if row["Outcome"] == "Removed") == points[2] > 0


@pytest.mark.slow
def test_a_page_with_no_data_is_left_out(read):
    assert len(read(sites.company).texts("nav a")) == len(PAGES)
    assert not {"Blocked", "Sprints", "Epics", "Versions"} & set(read(sites.tiny).texts("nav a"))


@pytest.mark.slow
def test_the_theme_follows_the_system_until_it_is_chosen(read):
    report = read(sites.tiny, color_scheme="dark")
    red = "parseInt(getComputedStyle(document.body).backgroundColor.slice(4))"
    assert report.page.evaluate(red) < 40
    report.press("Light theme")
    assert report.page.evaluate(red) > 240


@pytest.mark.slow
def test_the_keyboard_alone_filters_opens_a_mark_and_comes_back(read):
    report = read(sites.tiny, "page=cycle")
    keyboard = report.page.keyboard

    def tab_to(selector):
        for _ in range(40):
            keyboard.press("Tab")
            if report.page.locator(f"{selector}:focus").count():
                return
        raise AssertionError(f"Tab never reaches {selector}")

    tab_to("[data-filter='Type']")
    keyboard.press("Enter")
    tab_to("[type='checkbox']")
    keyboard.press("Space")
    keyboard.press("Escape")
    assert report.page.title().startswith("Type: Bug")
    assert report.page.locator("[data-filter='Type']:focus").count() == 1
    tab_to(".chart")
    keyboard.press("ArrowRight")
    assert "A-2" in report.text(".tip")
    keyboard.press("Enter")
    assert report.text("dialog h2") == "A-2 About A-2"
    keyboard.press("Escape")
    assert report.page.locator(".chart:focus").count() == 1

"""The page stays true and legible on huge, tiny and awkward sites, on a phone and on paper."""

import re

import builders
import pytest
import sites
from extracts import store
from reader import NONSENSE, PAGES

from tap_jira_flow.report.render import write_report

pytestmark = pytest.mark.slow

AXES = "svg [aria-label$='tick label'] text"


def dot_centre(report, card):
    """Of a chart with one dot."""
    dot = report.card(card).locator(".dots path")
    dot.scroll_into_view_if_needed()
    box = dot.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_back_returns_to_the_slice_with_its_own_figures(read, tmp_path):
    report = read(sites.company)
    report.choose("Project", "PAY")
    before = report.text(".column")
    report.choose("Type", "Bug")
    report.page.go_back()
    assert report.text(".column") == before
    (tmp_path / "elsewhere.html").write_text("Elsewhere")
    report.page.goto((tmp_path / "elsewhere.html").as_uri())
    report.page.go_back()
    assert report.text(".column") == before


def test_the_slowest_of_12000_issues_are_all_there(read):
    report = read(sites.crowded, "page=cycle")
    slowest = report.rows("select issue_key, cycle_business_days from flow_cohort order by 2 desc limit 10")
    assert f"The slowest took {slowest[0][1]:.1f} days" in report.text()
    assert report.column("slowest", "Key") == [key for key, _ in slowest[:5]]
    outlines = report.page.locator(".dots path").evaluate_all("(paths) => paths.map((path) => path.getAttribute('d'))")
    dots = sorted((float(y), float(x)) for x, y in re.findall(r"M([\d.]+),([\d.]+)", "".join(outlines)))
    chart = report.card("Cycle time of each finished issue").locator(".chart")
    tips = []
    for y, x in dots[:12]:
        chart.hover(position={"x": x, "y": y})
        tips += report.texts(".tip b")
    assert {key for key, _ in slowest} <= set(tips)


def test_a_small_team_keeps_its_rows_among_20000_in_progress_and_3000_findings(read):
    report = read(sites.crowded, "page=progress&team=Small")
    assert report.text(".claim") == "5 issues are in progress."
    assert report.column("in-progress", "Key") == [f"D-{n}" for n in range(5)]
    report.visit("page=progress")
    assert report.select_mark("Aging work in progress", "End").startswith("20,100 issues")
    assert report.page.locator(".outline").evaluate("(crowd) => crowd.offsetWidth") > 500
    report.visit("page=about&team=Small")
    report.page.locator("[data-table='findings'] a").first.click()
    assert report.listed() == 1
    assert report.column("list", "Key") == ["A-99999"]


def test_the_longest_bar_of_time_in_status_is_where_most_time_goes(read):
    """One issue was Blocked for far longer than any was Doing."""
    report = read(sites.awkward, "page=flow")
    stays = "from flow_time_in_status semi join flow_cohort using (issue_id) where category <> 'done'"
    expected = report.rows(
        f"select status, count(*), sum(status_hours) as hours {stays} group by 1 order by hours desc"
    )
    widths = report.page.locator("[data-table='statuses'] .bar i").evaluate_all(
        "(bars) => bars.map((i) => i.offsetWidth)"
    )
    shown = zip(widths, *(report.column("statuses", title) for title in ("Status", "Issues", "Share")), strict=True)
    total = sum(hours for *_, hours in expected)
    assert [row[1:] for row in sorted(shown, reverse=True)] == [
        (status, str(count), f"{hours / total:.0%}") for status, count, hours in expected
    ]


def test_two_done_statuses_make_one_band_which_leaves_room_for_open_work(read):
    report = read(sites.awkward, "page=flow")
    bands = report.texts(".legend [aria-pressed]")
    assert bands.count("Done") == 1
    assert "Released" not in bands
    assert report.select_mark("Cumulative flow", "Home").startswith("Done")
    heights = "(bands) => bands.map((band) => band.offsetHeight)"
    report.select_mark("Cumulative flow", "Home", "ArrowUp")
    assert report.page.locator(".outline").evaluate_all(heights)[0] > 20
    report.press("Hide backlog and Done")
    assert int(report.card("Cumulative flow").locator("[aria-label='y-axis tick label'] text").last.text_content()) < 20


def test_a_name_that_is_done_in_one_project_only_is_done_there_alone(read):
    report = read(sites.two_workflows, "page=flow")
    assert report.select_mark("Cumulative flow", "End", "ArrowDown", "ArrowDown", "ArrowDown").startswith("Done 8 ")
    report.visit("page=flow&list=band&of=Resolved&of=2026-03-12")
    assert report.column("list", "Key") == ["B-2"]
    stays = zip(*(report.column("statuses", title) for title in ("Status", "Issues")), strict=True)
    assert ("Resolved", "1") in stays


@pytest.mark.parametrize("site", [sites.company, sites.awkward])
def test_print_has_every_page_and_cuts_nothing_off(read, site):
    report = read(site, color_scheme="dark", width=703)  # A4, less the margins.
    offered = report.texts("nav a")
    report.print()
    assert report.texts(".paper h2") == [title for title in offered if title != "Issues"]
    rights = "(parts) => parts.map((part) => part.getBoundingClientRect().right)"
    assert max(report.page.locator(".paper :is(table, svg, svg text)").evaluate_all(rights)) <= 703
    assert report.page.locator(".paper .chart:not(:has(svg))").count() == 0
    assert len(report.column("in-progress", "Key")) == report.one(
        "select count(*) from flow_aging_wip where not is_parked"
    )
    assert report.page.evaluate("parseInt(getComputedStyle(document.body).color.slice(4))") < 40


@pytest.mark.parametrize("site", [sites.company, sites.awkward])
def test_every_page_fits_a_phone(read, site):
    report = read(site, width=360)
    for name in PAGES:
        report.visit(f"page={name}")
        assert report.overflow() == 0, name
        assert not NONSENSE.search(report.text()), name
    report.page.click("[data-filter='Type'], [data-filter='Team'] >> nth=-1")
    assert report.overflow() == 0


def test_a_phone_shows_assignee_and_summary_and_a_tap_shows_the_issue_first(read):
    report = read(sites.awkward, f"page=progress&team={sites.LONG} 1", width=390, has_touch=True)
    for title in "Summary", "Assignee":
        assert report.page.locator(f"td[data-title='{title}']").is_visible()
    report.page.touchscreen.tap(*dot_centre(report, "Aging work in progress"))
    assert report.text("dialog h2").startswith("B-5")
    assert len(report.page.context.pages) == 1


def test_only_a_plain_click_opens_a_mark(read):
    report = read(sites.tiny, "page=progress")
    mouse = report.page.mouse
    x, y = dot_centre(report, "Aging work in progress")
    mouse.click(x, y, button="right")
    mouse.move(x - 60, y)
    mouse.down()
    mouse.move(x, y, steps=3)
    mouse.up()
    assert report.page.locator("dialog").count() == 0
    mouse.click(x, y)
    assert report.text("dialog h2") == "A-3 About A-3"


@pytest.mark.parametrize("width", [1280, 360])
def test_long_names_that_differ_at_the_end_are_told_apart(read, width):
    report = read(sites.awkward, "page=progress", width=width)
    labels = " ".join(report.texts("svg text"))
    assert "(north)" in labels
    assert "(south)" in labels
    assert {f"{sites.LONG} 1", f"{sites.LONG} 2"} <= set(report.choices("Team"))


def test_a_few_issues_of_under_a_day_read_in_plain_words(read):
    report = read(sites.tiny)
    assert (
        report.text(".claim")
        == "Both issues finished within 5.0 hours of starting, and within 6.0 hours of being created."
    )
    for address in [f"page={name}&{only}" for name in PAGES for only in ("", "type=Story")]:
        report.visit(address)
        assert not NONSENSE.search(report.text()), address
        for tick in report.texts(AXES):
            assert re.fullmatch(r"\d{1,3}%?|\d+ [A-Z][a-z]{2}", tick), address
    report.visit("type=Story")
    assert report.text(".claim").startswith("The one issue finished within 20 minutes of starting")


def test_a_weekly_bar_covers_its_own_week(read):
    report = read(sites.tiny)
    card = report.card("Is more getting done?")
    bar = card.locator(".bars rect").nth(1).bounding_box()
    ticks = [tick.bounding_box() for tick in card.locator("[aria-label='x-axis tick'] path").all()]
    assert report.select_mark("Is more getting done?", "Home", "ArrowRight").startswith("9 Mar \N{EN DASH} 15 Mar 2026")
    assert [text.replace("\xa0", " ") for text in card.locator(AXES).all_text_contents()][-2:] == ["9 Mar", "16 Mar"]
    assert [bar["x"], bar["x"] + bar["width"]] == pytest.approx([ticks[1]["x"], ticks[2]["x"]], abs=3)


def test_a_few_issues_are_not_all_given_a_cycle_time_that_one_lacks(read):
    store(builders.through("A-1"), builders.issue("A-2", "03-02 00:00", "03-04 00:00", "Done", closed="03-04 00:00"))
    builders.transform()
    claim = read(write_report("flow.duckdb", "report.html").resolve()).text(".claim")
    assert re.fullmatch(r"Both issues finished within [\d.]+ business days of being created.", claim)


def test_a_figure_is_rounded_once(read):
    """1.04996 days would read as 1.1 if it were first rounded to four places."""
    store(builders.through("A-1", closed="03-04 01:11:57"))
    builders.transform()
    assert "within 1.0 business days of starting" in read(write_report("flow.duckdb", "report.html").resolve()).text()


@pytest.mark.parametrize(
    ("issues", "words"),
    [
        ([], "There are no issues"),
        ([builders.issue("A-1", "03-02 00:00", "03-03 00:00", "Doing")], "No issue was finished"),
    ],
    ids=["none", "open"],
)
def test_an_empty_cohort_gives_a_helpful_page(read, issues, words):
    store(*issues)
    builders.transform()
    report = read(write_report("flow.duckdb", "report.html").resolve())
    assert words in report.text("body")
    assert "start_date" in report.text("body")
    for name in PAGES:
        report.visit(f"page={name}")
        assert not NONSENSE.search(report.text("body")), name


def test_an_unfinished_first_sync_is_said_so_on_every_page(read):
    store(builders.through("A-1"), builders.issue("A-2", "03-02 00:00", "03-03 00:00", "Doing"), covered=None)
    builders.transform()
    report = read(write_report("flow.duckdb", "report.html").resolve())
    for name in PAGES:
        report.visit(f"page={name}")
        assert "No finished sync reaches the present" in report.text()
        assert not NONSENSE.search(report.text("body")), name


def test_a_timeline_greys_the_backlog_but_not_a_queue_of_the_same_category(read):
    queue = builders.Status("41", "Ready for QA", "new")
    moves = "03-03 00:00", "Doing", "03-04 00:00", queue, "03-05 00:00", "Done"
    issues = [builders.issue(f"A-{n}", "03-02 00:00", *moves, closed="03-05 00:00") for n in range(9)]
    store(builders.listed(queue), *issues)
    builders.transform()
    report = read(write_report("flow.duckdb", "report.html").resolve(), "issue=A-1")
    report.page.wait_for_selector("dialog svg")
    assert report.page.locator("dialog svg [fill='var(--queue-2)']").count() == 1
    assert report.page.locator("dialog svg [fill='var(--mark)']").count() == 2


def test_a_date_beyond_a_year_is_late_too(read):
    report = read(sites.company, "page=about")
    report.page.evaluate("async () => (await import('#main')).site.outlooks.forEach((each) => (each.safe_day = NaN))")
    report.visit("page=versions")
    assert set(report.column("versions", "Safe (85%)")) == {"Over a yearlate"}

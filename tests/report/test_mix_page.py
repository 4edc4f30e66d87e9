"""The Flow page's mix, its arrivals, its dropped work and its order of statuses."""

import re
from datetime import timedelta

import pytest
import sites
from builders import Status, at, issue, listed, transform
from extracts import store

pytestmark = pytest.mark.slow

READY = Status("41", "Ready for QA", "new")
QA = Status("42", "QA")
REOPENED = Status("43", "Reopened", "new")
MIX = "Mix of finished work"
FIGURES = """async (address) => {
  const names = ["main", "facts/slice", "facts/calendar", "measures/mix", "measures/trend", "measures/arrivals"];
  const page = Object.assign({}, ...(await Promise.all(names.map((name) => import(`#${name}`)))));
  const slice = page.sliceOf(page.site, new URLSearchParams(address));
  const mix = page.throughput(slice, "week").flatMap((week) => page.site.dimensions.flatMap((field) =>
    [...page.splitByValue(page.site, field, week.issues)].map(([value, { issues, time }]) =>
      [page.isoDay(week.firstDay), field.name, value, issues, time])));
  const arrivals = page.arrivals(slice, "week").map((week) =>
    [page.isoDay(week.firstDay), week.isPartial, week.arrived, week.finished, week.dropped, week.undated]);
  return { mix, arrivals };
}"""


def three_workflows():
    """A reviews before QA. B and C test first, but for C's bugs. One issue of A was dropped, and one has no date."""
    review_first = ["Doing", "Review", READY, QA, "Done", REOPENED, "Done"]
    qa_first = ["Doing", READY, QA, "Review", "Done"]
    kinds = [("A", "Story", 8, review_first), ("B", "Story", 7, qa_first)]
    kinds += [("C", "Story", 30, qa_first), ("C", "Bug", 6, review_first)]
    records = [listed(READY, QA, REOPENED)]
    for project, kind, count, route in kinds:
        times = [at("03-04 12:00") + timedelta(days=n) for n in range(len(route))]
        moves = [part for move in zip(times, route, strict=True) for part in move]
        for _ in range(count):
            n = len(records)
            labels = [f"l{n % 9}", "all"] if n % 4 else []
            records.append(issue(f"{project}-{n}", "03-03 00:00", *moves, closed=times[-1], kind=kind, labels=labels))
    records += [
        issue("A-101", "03-03 00:00", "03-11 00:00", "Done", closed="03-11 00:00", resolution="Duplicate"),
        issue("A-102", "03-03 00:00", "03-11 00:00", "Done"),
        *(issue(f"{key}-11{n}", "03-03 00:00", "03-04 00:00", "Doing", "03-05 00:00", status)
          for key in "AB" for n, status in enumerate([QA, "Review"])),
    ]  # fmt: skip
    store(*records)
    transform(exclude_resolutions=["Duplicate"])


@pytest.mark.parametrize("site", [sites.company, three_workflows])
def test_the_mix_and_the_arrivals_are_the_views_own(read, site):
    report = read(site)
    project = report.one("select max(project_key) from flow_cohort")
    for address, test in ("", "true"), (f"project={project}", f"project_key = '{project}'"):
        shown = report.page.evaluate(FIGURES, address)
        mix = report.rows(
            f"""select week_start::text, replace(field, 'issue_', ''), value, sum(split_resolved),
            coalesce(sum(split_cycle_business_days), 0) from flow_mix where {test} group by all"""
        )
        built_in = {tuple(row[:3]): row[3:] for row in shown["mix"] if not row[1].startswith("field.")}
        assert built_in == {row[:3]: pytest.approx(row[3:]) for row in mix}
        assert list(map(tuple, shown["arrivals"])) == report.rows(
            f"""select week_start::text, is_partial, sum(arrived), sum(resolved), sum(dropped), sum(done_without_date)
            from flow_arrivals where {test} group by all order by 1"""
        )


def test_statuses_follow_the_workflows_of_the_slice(read):
    report = read(three_workflows)
    review_first = ["To Do", "Doing", "Review", "Ready for QA", "QA", "Reopened"]
    qa_first = ["To Do", "Doing", "Ready for QA", "QA", "Review"]
    for address, expected in [
        ("project=A", review_first),
        ("project=B", qa_first),
        ("project=A&project=B", review_first),
        ("project=C&type=Bug", review_first),
        ("", [*qa_first, "Reopened"]),
    ]:
        report.visit(f"page=flow&{address}")
        assert report.column("statuses", "Status") == expected, address
        assert [band for band in report.texts(".legend [aria-pressed]") if band != "Dropped"] == [*expected, "Done"]


def test_only_the_backlog_is_grey_or_hidden_as_backlog(read):
    report = read(three_workflows, "page=flow&project=A")
    assert report.texts(".legend button:has([style*='--queue'])") == ["To Do"]
    report.press("Hide backlog and Done")
    assert report.texts(".legend [aria-pressed=false]") == ["Dropped", "To Do", "Done"]
    report.press("Without backlog")
    assert report.column("statuses", "Status") == ["Doing", "Review", "Ready for QA", "QA", "Reopened"]


def test_dropped_work_has_a_band_of_its_own(read):
    report = read(three_workflows, "page=flow&project=A")
    for status in "To Do", "Doing", "Review", "Ready for QA", "QA", "Reopened", "Dropped":
        report.press(status)
    assert report.select_mark("Cumulative flow", "End").startswith("Done 9 ")
    report.press("Dropped")
    report.press("Done")
    assert report.select_mark("Cumulative flow", "End").startswith("Dropped 1 ")
    report.page.keyboard.press("Enter")
    assert report.listed() == 1
    assert report.column("list", "Key") == ["A-101"]


def test_arrivals_say_what_became_of_the_unfinished_work_and_lead_to_their_issues(read):
    report = read(three_workflows, "page=flow&project=A")
    assert report.card("Arrivals and finishes").locator(".reading").inner_text() == (
        "Unfinished work grew by 2: 12 issues arrived, 8 were finished, 1 was dropped"
        " and 1 was done without a finish date."
    )
    assert report.select_mark("Arrivals and finishes", "Home").startswith("Arrived: 12 ")
    report.page.keyboard.press("Enter")
    assert report.listed() == 12


def test_the_mix_names_the_largest_few_and_each_mark_leads_to_its_issues(read):
    report = read(three_workflows, "page=flow&mix=label&mix-of=time&each=month")
    labels = report.column("mix", "Label")
    assert (len(labels), labels[0], *labels[-2:]) == (7, "all", "5 others", "No label")
    # Of 51 issues, 39 have this label and one other.
    assert "The largest label is all, with 38% of 51 finished issues" in report.card(MIX).inner_text()
    assert sum(float(row["Share of issues (0 to 1)"]) for row in report.download("mix")) == pytest.approx(1, abs=0.01)
    for steps in 0, 5, 6:
        report.visit("page=flow&mix=label&mix-of=time&each=month")
        tip = report.select_mark(MIX, "Home", *["ArrowDown"] * 6, *["ArrowUp"] * steps)
        assert tip.startswith(labels[steps])
        report.page.keyboard.press("Enter")
        assert report.listed() == int(re.search(r"(\d+) issues?,", tip)[1])


def test_the_mix_can_be_by_an_extra_field(read):
    report = read(sites.awkward, "page=flow")
    report.card(MIX).get_by_label("By", exact=True).select_option("Customer")
    counts = dict(zip(report.column("mix", "Customer"), report.column("mix", "Finished"), strict=True))
    assert counts == {"Acme": "40", "[x": "40", "No customer": "41"}


def test_a_tie_in_the_mix_is_not_called_a_lead(read):
    assert "Joint largest is Bug, with 50% of 2 finished issues" in read(sites.tiny, "page=flow").text()


def test_the_aging_charts_columns_follow_the_project(read):
    report = read(three_workflows)
    for project, expected in ("A", ["Review", "QA"]), ("B", ["QA", "Review"]):
        report.visit(f"page=progress&project={project}")
        assert [text for text in report.texts(".chart svg text") if text in expected] == expected

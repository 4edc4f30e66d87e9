"""A cycle time says how many issues it rests on, and gives way to lead time where most have none."""

import shutil

import pytest
import sites
from builders import issue, rows, through, transform
from extracts import store
from reader import NONSENSE, PAGES

from tap_jira_flow.commands.explain.facts import read_facts
from tap_jira_flow.commands.explain.words import Explanation
from tap_jira_flow.report import audience
from tap_jira_flow.report.render import write_report

pytestmark = pytest.mark.slow

WHY = "Lead time comes first, because only {} finished issues entered a Started status"
BASIS = "the 14 of 123 finished issues with a cycle time"
NOTES = "select severity, message from flow_messages where check_name = 'check_untimed_issues' order by message"


def project(key, timed, untimed):
    never_started = ("03-02 00:00", "03-06 00:00", "Done")
    return [
        *(through(f"{key}-{n}") for n in range(timed)),
        *(issue(f"{key}-10{n}", *never_started, closed="03-06 00:00") for n in range(untimed)),
    ]


def test_the_summary_counts_the_timed_issues_and_claims_no_full_coverage():
    store(*project("OPS", 14, 109))
    verdict = transform()
    lines = [" ".join(line.split()) for line in verdict.summary.splitlines()]
    note = (
        "Go by lead time: most issues never entered a Started status, so cycle time covers 14 of 123 finished issues."
    )
    assert lines[3].startswith("Lead time 123 ")
    assert lines[4].startswith("Cycle time 14 of 123 2.0 ")
    assert lines[6] == note
    assert lines[7] == "Started coverage: 14 of the 14 issues, finished or open, that were ever in a working status."
    assert rows(NOTES) == [("note", note)]
    assert verdict.warnings == []
    for key, among in ("OPS-1", "Among"), ("OPS-101", "Not among"):
        explained = Explanation(read_facts("flow.duckdb", key)).lines()
        assert f"  {among} the 14 of 123 finished issues of OPS with a cycle time." in explained


def test_the_notes_and_the_page_pick_out_the_same_projects(read):
    """Half is not most. The site as a whole goes by cycle time."""
    counts = {"ALL": (30, 0), "HALF": (4, 4), "MOST": (4, 5), "NONE": (0, 4), "FEW": (1, 2), "ONE": (0, 1)}
    store(*(each for key, pair in counts.items() for each in project(key, *pair)))
    summary = transform(overrides=[{"projects": ["HALF"], "waiting": ["Doing"]}]).summary
    notes = [message for _, message in rows(NOTES)]
    assert [note.split()[5] for note in notes[:3]] == ["FEW:", "MOST", "NONE:"]  # Only MOST has an 85%.
    assert notes[1].startswith("Go by lead time in MOST (85% within 4.0 business days)")
    assert notes[1].endswith("covers 4 of 9 finished issues.")
    assert notes[3].startswith("The same goes for 1 more")
    assert "\n".join(notes) in summary
    whole = "period = 'window' and coalesce(project_key, team, issue_type) is null"
    assert rows(f"select resolved, started, flow_efficiency_issues from flow_slices where {whole}") == [(55, 39, 4)]

    report = read(write_report("flow.duckdb", "report.html").resolve(), "page=compare")
    assert "Go by lead time for MOST, NONE, FEW and 1 more, where" in report.text()
    assert report.column("compare", "With a cycle time")[:3] == ["30", "4", "4"]
    for key in counts:
        report.visit(f"project={key}")
        assert ("Lead time" in report.texts("nav a")) == (key not in {"ALL", "HALF"}), key
    report.visit("")
    assert "Cycle time covers 39 of them: 16 never started." in report.text(".detail")


def test_a_slice_that_rarely_starts_its_issues_leads_with_lead_time(read):
    report = read(sites.rarely_started, "project=OPS")
    lead = report.one("select lead_p85_business_days from flow_summary where value = 'OPS'")
    assert report.text(".claim") == f"85% of issues finished within {lead:.1f} business days of being created."
    assert WHY.format("14 of 123") in report.text(".detail")
    assert report.texts(".tile h3")[:2] == ["Lead time, 85% within", "Cycle time, 85% within"]
    assert report.card("Is work getting faster?").locator(".reading").inner_text().startswith("Lead time")
    for page in "cycle", "compare":
        report.visit(f"project=OPS&page={page}")
        assert WHY.format("14 of 123") in report.text()
    assert "85% within (business days)" not in report.download("compare")[0]
    report.visit("project=WEB")
    assert "of starting" in report.text(".claim")
    assert "All have a cycle time." in report.text(".detail")


def test_all_that_is_made_from_cycle_time_says_of_how_many_issues(read):
    report = read(sites.rarely_started, "project=OPS")
    assert "For 14 of 123 issues" in report.tile("Cycle time, 85% within")
    for address, card, words in [
        ("page=progress", "Aging work in progress", BASIS),
        ("page=cycle&clock=cycle", "Cycle time of each finished issue", BASIS),
        ("page=cycle&clock=cycle", "How predictable is it?", BASIS),
        ("page=cycle&clock=cycle", "Is it changing?", BASIS),
        ("page=flow", "Time in status", "for 14 of 123 finished issues"),
    ]:
        report.visit(f"project=OPS&{address}")
        assert words in report.card(card).inner_text(), card
    report.visit("project=OPS&page=cycle&clock=cycle")
    assert report.text("h1").startswith("Cycle time")
    report.visit("project=OPS&page=blocked")
    assert BASIS in report.tile("Time lost")


@pytest.mark.parametrize("only", ["project=OPS", "type=Request"], ids=["few", "none"])
def test_pages_with_few_cycle_times_make_sense_on_a_phone(read, only):
    report = read(sites.rarely_started, width=360)
    for name in PAGES:
        report.visit(f"page={name}&{only}")
        assert report.overflow() == 0, name
        assert not NONSENSE.search(report.text()), name


def test_the_index_of_a_site_that_rarely_starts_its_issues_compares_lead_times(read, built, tmp_path, monkeypatch):
    shutil.copy(built(sites.rarely_started) / "flow.duckdb", tmp_path)
    monkeypatch.setattr(audience, "MOST_ISSUES_ON_A_PAGE", 100)
    report = read(write_report("flow.duckdb", "report.html").resolve())
    assert WHY.format("54 of 163") in report.text()
    titles = "With a cycle time", "Lead time, 50% (business days)", "Cycle time, 85% (business days)"
    shown = [tuple(float(row[title]) for title in titles) for row in report.download("projects")]
    figures = "started, lead_p50_business_days, cycle_p85_business_days"
    assert shown == report.rows(f"select {figures} from flow_summary where breakdown = 'project' order by value")

"""Figures that stand side by side add up, and a part is not taken for the whole."""

import random

import pytest
import sites
from builders import issue, through, transform
from extracts import store

from tap_jira_flow.report.render import write_report

pytestmark = pytest.mark.slow

INTAKE = {"Committed": 1, "Done at the start": 1, "Added": 1, "Removed": -1, "Estimate changes": 1}
OUTCOME = ["Completed", "Not completed", "Done throughout"]


def test_each_sprints_columns_give_its_outcome_and_the_share_met(read):
    report = read(sites.company)
    seen = set()
    for board, own_unit in report.rows("select distinct board_id, unit from flow_velocity where committed_points > 0"):
        shares = dict(report.rows(f"select sprint, met_share from flow_velocity where board_id = '{board}'"))
        for unit in own_unit, "issues":
            report.visit(f"page=sprints&board={board}&unit={unit}")
            for row in report.download("sprints"):
                sizes = {title: float(row.get(f"{title} ({unit})", 0)) for title in [*INTAKE, *OUTCOME]}
                seen |= {title for title in sizes if sizes[title]}
                intake = sum(sign * sizes[title] for title, sign in INTAKE.items())
                assert intake == pytest.approx(sum(sizes[title] for title in OUTCOME))
                if unit == own_unit and shares[row["Sprint"]] is not None:
                    assert float(row["Commitment met (0 to 1)"]) == pytest.approx(shares[row["Sprint"]])
    assert "Estimate changes" in seen


def test_a_timelines_business_days_add_up_to_the_issues_clocks(read):
    report = read(sites.company, "page=about")
    timed = report.rows("""select issue_key, lead_business_days, cycle_business_days, age_business_days
        from fct_issues where left_out_by is null and coalesce(cycle_business_days, age_business_days) > 0
        and visits <= 20 order by visits desc, issue_key""")
    in_progress = [row for row in timed if row[3]]
    for key, lead, cycle, age in timed[:5] + in_progress[:5] + random.Random(1).sample(timed, 15):
        report.visit(f"page=about&issue={key}")
        report.page.wait_for_selector("[data-table='visits']")
        so_far = [float(text) for text in report.column("visits", "Age so far" if age else "Cycle time so far") if text]
        assert so_far[-1] == pytest.approx(cycle or age, abs=0.011), key
        days = [float(text) for text in report.column("visits", "Business days") if text]
        assert lead is None or sum(days) == pytest.approx(lead, abs=0.006 * len(days)), key


def test_a_timeline_counts_no_weekend_and_nothing_after_the_finish(read):
    report = read(sites.awkward, "issue=B-7")
    assert report.column("visits", "Business days") == ["1.00", "1.00", "8.00", ""]
    assert report.column("visits", "Cycle time so far") == ["", "1.00", "9.00", ""]


def test_what_a_filter_or_a_teams_report_hides_is_not_called_done(read):
    store(
        issue("A-9", "03-02 00:00", issue_level="epic", team="Early"),
        issue("A-8", "03-02 00:00", issue_level="epic", team="Early"),
        through("A-1", team="Early", parent_key="A-9"),
        through("A-2", team="Early", parent_key="A-8"),
        issue("A-3", "03-02 00:00", team="Late", parent_key="A-9"),
    )
    transform()
    report = read(write_report("flow.duckdb", "report.html").resolve(), "page=epics&team=Early")
    assert report.column("epics", "Remaining") == ["0 +1 filtered out"]
    assert "1 of 1 issue done. The filters hide 1 open issue." in report.text()
    assert "Nothing remains" not in report.text()
    report.visit("page=epics&team=Early&epic-shown=epic:A-8")
    assert "Nothing remains" in report.text()

    own = read(write_report("flow.duckdb", "own.html", teams=["Early"]).resolve(), "page=epics&epic-shown=epic:A-9")
    assert sorted(own.column("epics", "Remaining")) == ["0", "0 in this report"]
    assert "1 of 1 issue done. More may remain outside this report." in own.text()
    assert "Nothing remains" not in own.text()

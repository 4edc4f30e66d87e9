"""The Forecast page: one slice, several together, and an epic or a version."""

import itertools
import random
from datetime import timedelta
from urllib.parse import urlencode

import pytest
import sites
from builders import at, issue, transform
from extracts import store
from reader import NONSENSE

from tap_jira_flow.report.render import write_report
from tap_jira_flow.warehouse.together import Slice, basis_together, forecast_together
from tap_jira_flow.wording.backtests import slice_conclusion

pytestmark = pytest.mark.slow

FORECAST = """async (address) => {
    const [{ site }, { sliceOf }, { forecastFor }] = await Promise.all(
        ["#main", "#facts/slice", "#measures/forecast"].map((name) => import(name)),
    );
    const { finished, reason, curves } = forecastFor(sliceOf(site, new URLSearchParams(address)));
    return [finished, reason, curves.flatMap((curve) => curve.atLeast)];
}"""
WEEKLY = {
    "BUSY": [9, 14, 3, 8] * 5,
    "SLOW": [2, 0, 1] * 9,
    "NEW": [12, 9],
    "FEW": [1, 1, 1, 1],
    "DORMANT": [6] * 4 + [0] * 14,
    "OLD": [3] + [0] * 60,
}
CHOICES = {"project": [*WEEKLY, "IDLE"], "team": ["Haifa", "Leeds", "O'Neill"], "type": ["Story", "Bug", "Task"]}
PAY = "project_key = 'PAY' and team is null and issue_type is null"


def uneven():
    """Projects with too little history, in every way, beside two with enough. One team has its own calendar."""
    chance = random.Random(1)
    records = [issue("IDLE-1", "10-01 09:00", team="Leeds")]
    for project, weekly in WEEKLY.items():
        for weeks_ago, count in enumerate(reversed(weekly), 1):
            closed = at("12-08 12:00") - timedelta(weeks=weeks_ago)
            moves = closed - timedelta(hours=2), closed - timedelta(hours=1), "Doing", closed, "Done"
            for _ in range(count):
                fields = {"team": chance.choice(CHOICES["team"]), "kind": chance.choice(CHOICES["type"])}
                records.append(issue(f"{project}-{len(records)}", *moves, closed=closed, **fields))
    store(*records, covered=("01-05 00:00", "12-07 06:00"))
    transform(overrides=[{"teams": ["Haifa"], "timezone": "Asia/Jerusalem", "working_days": ["Sun-Thu"]}])


def assert_equal_to_sql(report, filters, **audience):
    chosen = audience | filters
    slices = [Slice(*values) for values in itertools.product(*(chosen.get(name, [None]) for name in CHOICES))]
    [(finished, reason)] = report.rows(f"select finished, reason from ({basis_together(slices)})")
    days = f"select at_least from ({forecast_together(slices)}) where day is not null order by confidence, day"
    expected = [finished, reason, [count for (count,) in report.rows(days)]]
    assert report.page.evaluate(FORECAST, urlencode(filters, doseq=True)) == expected, filters
    return reason


def test_any_choice_of_projects_teams_and_types_gets_the_forecast_of_the_sql(read):
    report = read(uneven)
    chance = random.Random(2)
    choices = [{}, {"project": CHOICES["project"]}, {"project": ["NEW", "FEW"]}, {"project": ["DORMANT", "FEW"]}]
    choices += [{"project": [project]} for project in ("IDLE", "OLD", "NEW", "NOPE")]
    for _ in range(16):
        names = chance.sample(sorted(CHOICES), chance.randint(1, 3))
        choices.append({name: chance.sample(CHOICES[name], chance.randint(1, 3)) for name in names})
    reasons = [assert_equal_to_sql(report, filters) for filters in choices]
    assert reasons.count(None) > 10
    assert len(set(reasons)) > 4


def test_a_report_for_two_projects_forecasts_them_together(read, built, tmp_path):
    (tmp_path / "flow.duckdb").write_bytes((built(uneven) / "flow.duckdb").read_bytes())
    write_report("flow.duckdb", "two.html", projects=["BUSY", "SLOW"])
    report = read(tmp_path / "two.html", "page=forecast")
    assert report.text(".claim").startswith("For BUSY and SLOW, about ")
    for filters in {}, {"team": ["Haifa"]}, {"type": ["Bug", "Task"]}:
        assert assert_equal_to_sql(report, filters, project=["BUSY", "SLOW"]) is None


def test_it_opens_with_one_sentence_and_answers_both_questions(read):
    report = read(sites.company, "page=forecast&project=PAY")
    report.page.get_by_label("Issues", exact=True).fill("12")
    report.page.get_by_label("By", exact=True).fill("2026-12-24")
    curve = f"from flow_forecast_days where {PAY} and confidence"
    day = report.one(f"select strftime(min(day), '%-d %b %Y') {curve} = 85 and at_least >= 12")
    likely, safe = (report.one(f"select at_least {curve} = {each} and day = '2026-12-24'") for each in (50, 85))
    assert report.texts(".usual dd") == [f"by {day}", f"at least {safe} issues"]
    assert report.text(".claim") == (
        f"For PAY, about {likely} issues should be finished by 24 Dec 2026, and {safe} are safe to promise (85%)."
    )


def test_the_back_test_opens_with_its_conclusion_and_several_projects_show_each_ones(read):
    report = read(sites.company, "page=forecast&project=PAY")
    columns = ("confidence", "trials", "held", "verdict")
    tests = report.rows(f"select {', '.join(columns)} from flow_forecast_backtest where {PAY} order by confidence")
    conclusion = slice_conclusion(dict(zip(columns, test, strict=True)) for test in tests)
    assert report.card("Has it kept its word?").locator("p").first.inner_text() == conclusion
    report.visit("page=forecast&project=PAY&project=WEB&priority=High")
    assert report.text(".claim").startswith("For PAY and WEB together, about ")
    assert "does not follow your choice of priority" in report.text()
    assert report.column("part-back-tests", "Part") == ["PAY", "WEB"]
    assert report.column("part-back-tests", "Its own forecasts")[0] == conclusion


def test_too_little_history_is_said_in_the_first_sentence(read):
    report = read(uneven, "page=forecast&project=NEW")
    assert report.text(".claim") == "There is no forecast for NEW."
    assert "3 whole weeks" in report.text(".detail")
    for filters in "project=NEW&project=OLD&project=SLOW", "project=SLOW&type=Bug&by=2026-12-07":
        report.visit(f"page=forecast&{filters}")
        assert not NONSENSE.search(report.text()), filters


def test_under_epics_or_a_version_each_gets_its_own_answer_and_not_the_sites(read):
    report = read(sites.company)
    epics = report.rows("select epic_key from flow_epics where remaining > 0 order by finished desc, 1 limit 3")
    keys = [key for (key,) in epics]
    report.visit("page=forecast&" + urlencode({"epic": keys[:2]}, doseq=True))
    assert [key in report.text() for key in keys] == [True, True, False]
    assert "How many by a date?" not in report.text()

    [(name, project)] = report.rows(
        "select version, project_key from flow_versions where remaining > 0 order by 1, 2 limit 1"
    )
    report.visit("page=forecast&" + urlencode({"version": name, "project": project}))
    assert name in report.text()
    assert report.text().count("For the whole version") == 1
    assert "How many by a date?" not in report.text()

    report.visit("page=forecast&epic=")
    assert "does not follow your choice of epic" in report.text()

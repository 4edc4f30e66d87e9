"""`report --project` and `--team`, and the page for each project of a large site."""

import base64
import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
import sites
from harness import assert_refused, query, run
from reader import NONSENSE, PAGES

from tap_jira_flow.errors import SettingError
from tap_jira_flow.report import audience, facts
from tap_jira_flow.report.render import write_report


def contents(path):
    """The context and the header of the facts, which between them have all the text that came from the site."""
    text = Path(path).read_text("utf-8")
    context, packed = (re.search(f'<script id="{name}"[^>]*>(.*?)</script>', text)[1] for name in ("context", "facts"))
    return json.loads(context), json.loads(gzip.decompress(base64.b64decode(packed.split()[0])))


def words(tables, table, column):
    return set(tables[table]["columns"][column]["words"])


def copy_of(built, site):
    shutil.copy(built(site) / "flow.duckdb", ".")


def test_a_teams_report_holds_nothing_of_its_neighbours(built, read, tmp_path):
    copy_of(built, sites.neighbours)
    whole = json.dumps(contents(built(sites.neighbours) / "report.html"))
    secrets = [
        "Zebra sprint",
        "Zebra review",
        "Zebra type",
        "Zebra 1",
        "ZEBRA-1",
        "ZEBRA-9",
        "Harare",
        "OWN-30",
    ]
    assert [secret for secret in secrets if secret not in whole] == []

    run("jira-flow", "report", "--database", "flow.duckdb", "--output", "ours.html", "--team", " ours, TOO")
    context, tables = contents("ours.html")
    assert not re.search("zebra|harare|OWN-[34][0-9]", json.dumps([context, tables]), re.IGNORECASE)
    assert tables["issues"]["length"] == 14
    for table in "outlooks", "outlooks_issues", "scope_forecasts":
        assert words(tables, table, "scope") == {"epic:OWN-901"}
    assert context["backTests"] is None

    report = read(tmp_path / "ours.html", "page=sprints")
    assert report.page.title().startswith("Team: Ours, too · ")
    assert "The transform warned" in report.text()
    assert report.column("sprints", "Committed") == ["38"]
    assert "outside this report" in report.card("Will Both be done?").text_content()
    report.visit("page=blocked")
    assert report.column("blocked-now", "Blocked by") == ["an issue outside this report"] * 2
    report.visit("page=epics")
    assert report.texts(".answer li") == ["OWN-21, blocked by another issue"]
    assert [row["Due date"] for row in report.download("epics")] == ["", ""]
    assert read(sites.neighbours, "page=epics").column("epics", "Due date").count("30 Apr 2026") == 1
    report.visit("page=epics&epic-shown=epic:OWN-900")
    assert "12 of 13 issues done" in report.text()
    assert "outside this report" in report.text()


@pytest.mark.slow
def test_a_projects_report_has_only_forecasts_that_rest_on_its_own_issues(built, read, tmp_path):
    copy_of(built, sites.company)
    write_report("flow.duckdb", "pay.html", projects=["pay"])
    context, tables = contents("pay.html")
    assert not re.search(r"\b(WEB|APP|DATA|OPS)\b|Storefront|Mobile|Jerusalem", json.dumps([context, tables]))
    report = read(tmp_path / "pay.html", "page=forecast")
    basis = "from flow_forecast_basis where project_key = 'PAY' and team is null and issue_type is null"
    assert f"rests on {report.one(f'select finished {basis}')} issues" in report.text()
    assert "PAY" in report.text(".claim")
    for name in PAGES:
        report.visit(f"page={name}")
        assert not NONSENSE.search(report.text()), name

    write_report("flow.duckdb", "two.html", projects=["PAY, WEB"])
    assert words(contents("two.html")[1], "issues", "project") == {"PAY", "WEB"}


def test_an_unknown_project_or_team_is_named_and_nothing_is_written(built):
    copy_of(built, sites.neighbours)
    with pytest.raises(SettingError, match=r'project "NOPE" \(--project\). There are: OWN, ZEBRA.'):
        write_report("flow.duckdb", "report.html", projects=["OWN", "NOPE"])
    with pytest.raises(SettingError, match="--team"):
        write_report("flow.duckdb", "report.html", teams=[""])
    with pytest.raises(SettingError, match="both that --project and that --team"):
        write_report("flow.duckdb", "report.html", projects=["ZEBRA"], teams=["Ours, too"])
    assert not Path("report.html").exists()


@pytest.mark.slow
def test_a_large_site_gets_a_page_for_each_project_and_an_index(built, read, tmp_path, monkeypatch):
    copy_of(built, sites.company)
    folder = tmp_path / "all #1-projects"
    with monkeypatch.context() as patch:
        patch.setattr(audience, "MOST_ISSUES_ON_A_PAGE", 100)
        write_report("flow.duckdb", "all #1.html")
    summary = "select value, resolved, cycle_p85_business_days from flow_summary where breakdown = 'project' order by 1"
    expected = query("flow.duckdb", summary)
    for project, *_ in expected:
        assert words(contents(folder / f"{project}.html")[1], "issues", "project") == {project}
        assert contents(folder / f"{project}.html")[0]["backTests"] is None

    report = read(tmp_path / "all #1.html")
    assert len(report.texts(".conclusion")) == 2
    rows = report.download("projects")
    assert [
        (row["Project"], int(row["Finished"]), float(row["85% within (business days)"])) for row in rows
    ] == expected
    report.page.click("a:text-is('WEB')")
    assert f"{expected[-1][1]} issues finished" in report.text(".detail")
    report.page.click("text=All projects")
    assert "6 projects" in report.text(".index h1")

    (folder / "mine.html").write_text("Not the report's.")
    write_report("flow.duckdb", "all #1.html")
    assert [path.name for path in folder.iterdir()] == ["mine.html"]


@pytest.mark.slow
def test_a_projects_page_has_the_rows_of_its_own_report(built, monkeypatch):
    def sizes(path):
        return {name: table["length"] for name, table in contents(path)[1].items()}

    copy_of(built, sites.company)
    write_report("flow.duckdb", "own.html", projects=["WEB"])
    monkeypatch.setattr(audience, "MOST_ISSUES_ON_A_PAGE", 100)
    monkeypatch.setattr(facts, "_ROWS_AT_ONCE", 70)
    write_report("flow.duckdb", "all.html")
    assert sizes("all-projects/WEB.html") == sizes("own.html")


def test_a_missing_or_foreign_database_or_a_bad_output_is_named(built, tmp_path):
    assert_refused(run("jira-flow", "report", "--database", "flow.duckdb", check=False), "Run jira-flow sync")
    (tmp_path / "flow.duckdb").write_text("Not a database")
    assert_refused(run("jira-flow", "report", "--database", "flow.duckdb", check=False), "--database")
    with pytest.raises(SettingError, match="the database itself"):
        write_report("flow.duckdb", "flow.duckdb")

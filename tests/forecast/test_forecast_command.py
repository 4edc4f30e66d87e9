"""`jira-flow forecast` says what the relations hold, for what a user names."""

import re
from datetime import date, timedelta

import pytest
from builders import at, flag, issue, transform
from click.testing import CliRunner
from extracts import store
from forecast_site import COVERED, finished, noon
from harness import assert_refused, query, run

from tap_jira_flow.commands import explain, forecast
from tap_jira_flow.errors import SettingError
from tap_jira_flow.wording.issues import chance_sentence
from tap_jira_flow.wording.phrases import percent


def planned_work():
    """A release, an epic and a sprint, due too soon for the issues that are stuck in them."""
    release = {"fix_version_ids": ["1"], "fix_versions": ["2.0"], "team": "Search, Maps"}
    link = {"link_type": "Blocks", "direction": "inward", "description": "is blocked by", "other_issue_id": "WEB-2"}
    yield from finished("WEB", [3] * 12, **release)
    yield from finished("OPS", [3] * 12, team="Search")
    yield issue("WEB-1", noon(20), issue_level="epic", summary="Clear\x1b[2Jit")
    yield issue("WEB-2", noon(20), due_date="2026-12-24", **release)
    yield issue("WEB-3", noon(20), noon(10), "Review", **release)
    yield issue("WEB-4", noon(20), noon(10), "Doing", changes=[flag(noon(1), True)], is_flagged=True, **release)
    yield issue("WEB-5", noon(20), links=[link], parent_key="WEB-1", sprint_ids=["1"])
    yield issue("WEB-6", noon(20), noon(10), "Doing", noon(2), "To Do", parent_key="WEB-1")
    yield issue("WEB-7", noon(20), updated=noon(1), sprint_ids=["1"])
    yield issue("WEB-8", noon(20), noon(1, 2), "Doing", noon(1, 3), "Done", closed=noon(1, 3), sprint_ids=["1"])
    yield issue("WEB-9", noon(20), issue_level="subtask")
    yield issue("OPS-1", noon(20), sprint_ids=["2"], team="Search")
    yield issue("OPS-2", noon(40), parent_key="OPS-99")
    yield issue("OPS-3", noon(1), fix_version_ids=["2"], fix_versions=["1.0"])
    sprint = {"state": "active", "board_id": "1", "started_at": noon(1), "planned_end_at": at("12-08 17:00")}
    yield {
        "versions": [
            {"id": "1", "project_id": "WEB", "name": "2.0", "release_date": "2026-12-09"},
            {"id": "2", "project_id": "OPS", "name": "1.0", "is_released": True},
        ],
        "sprints": [{"id": "1", "name": "Web 4", **sprint}, {"id": "2", "name": "Ops 9", **sprint}],
    }


@pytest.fixture(scope="module")
def plans(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plans")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(*planned_work(), covered=COVERED)
        transform()
    return folder / "flow.duckdb"


@pytest.fixture
def say(plans):
    def invoke(*arguments, command=forecast.command):
        result = CliRunner().invoke(command, ["--database", str(plans), *arguments], catch_exceptions=False)
        return result.output.splitlines()

    return invoke


def test_a_version_gets_one_plain_answer_and_no_grid(say, plans):
    [(chance,)] = query(plans, "select chance_by_due_day from flow_scope_outlook where name = '2.0'")
    _, headline, least_likely, dates = say("--version", "2.0")
    assert headline.startswith("2.0 is due on 9 December. Of its 39 issues, 36 are done")
    assert headline.endswith(f"The chance of all 39 is {percent(chance)}.")
    assert set(least_likely.removeprefix("Least likely: ").removesuffix(".").split("; ")) == {
        "WEB-2, not started and untouched for 139 days",
        "WEB-3, in Review for 69 days",
        "WEB-4, blocked for 6 days",
    }
    assert "likely date" in dates


@pytest.mark.parametrize(
    ("key", "standing"),
    [("WEB-5", "blocked by another issue"), ("WEB-6", "back in To Do for 13 days"), ("WEB-7", "not started")],
)
def test_an_issue_is_said_to_stand_where_it_does(say, key, standing):
    assert say("--issue", key)[2] == f"Where it stands: {standing}."


def test_an_open_issue_has_its_own_chance_in_both_commands(say, plans):
    found = query(plans, "select weeks, chance from flow_issue_forecast where issue_key = 'WEB-2'")
    chances = {weeks: percent(chance) for weeks, chance in found}
    lines = say("--issue", "web 2", "--by", "2026-12-14")
    assert lines[1] == chance_sentence(dict(found))
    assert lines[3:] == [
        f"It is due on 24 December. The chance is {chances[2]} by 21 December and {chances[3]} by 28 December.",
        f"The chance is {chances[1]} by 14 December.",
    ]
    assert lines[1] in say("WEB-2", command=explain.command)
    assert not any("chance" in line for line in say("WEB-8", command=explain.command))


@pytest.mark.parametrize(("key", "why"), [("WEB-8", "no longer open"), ("WEB-9", "no figure"), ("WEB-1", "--epic")])
def test_an_issue_with_no_chance_is_told_why(say, key, why):
    assert why in say("--issue", key)[1]


def test_a_sprint_is_found_by_its_name_or_its_project(say):
    lines = say("--sprint", "web 4")
    assert lines[1].startswith("Web 4 ends on 8 December. Of its 3 issues, 1 is done")
    assert "WEB-7, not started" in lines[2]
    assert say("--sprint", "--project", "WEB")[1:] == lines[1:]
    assert {line[:5] for line in say("--sprint") if " ends on " in line} == {"Web 4", "Ops 9"}
    assert say("--sprint", "--team", "Search, Maps")[1:] == ["No sprint is open."]


def test_a_slice_lists_its_own_sprints_and_its_epics_and_versions_by_risk(say, plans):
    def listed(*arguments):
        return [line.split()[0] for line in say(*arguments) if line.startswith("  ")]

    own_rows = "from flow_scope_outlook where project_key = 'WEB' order by risk_rank"
    by_risk = query(plans, f"select if(kind = 'epic', name, 'WEB:') {own_rows}")
    assert listed("--project", "WEB") == ["Web", *(name for (name,) in by_risk)]
    # Its epic is abandoned, and its version released.
    assert listed("--project", "OPS") == ["Ops"]
    assert listed("--team", "search, maps") == ["WEB:"]
    assert listed("--team", "search, maps", "--team", "search") == ["Ops", "WEB:"]


def test_text_from_jira_does_not_steer_the_terminal(say):
    assert say("--epic", "WEB-1")[1].startswith("WEB-1 (Clear [2Jit) has no due date. None of its 2 issues is done yet")


def test_the_details_add_every_date_and_open_each_back_test_with_its_conclusion(ask, database):
    own_rows = "from flow_scope_forecast where scope_id = 'PLAN-1' order by confidence"
    days = [day for (day,) in query(database, f"select fixed_scope_finish_day {own_rows}")]
    plain = ask("--epic", "PLAN-1")
    lines = ask("--epic", "PLAN-1", "--details")
    cells = [f"{day:%a %Y-%m-%d}" if day else "not within a year" for day in days]
    assert lines[: len(plain)] == plain
    assert f"Finished, if nothing is added {' '.join(cells)}" in lines
    assert any("for this site's epics and versions" in line for line in lines)
    assert "issues" in lines[-4]
    assert lines[-3].startswith("Chance that was given")
    assert ask("--epic", "PLAN-7")[1:] == ["No work is left in it."]


def test_a_slice_opens_with_a_sentence_and_then_prints_what_the_relations_hold(ask):
    lines = ask("--project", "STEADY")
    assert lines[:3] == [
        "Forecast for project STEADY, from the last sync: Mon 2026-12-07 06:00 UTC.",
        "About 40 issues should be finished in the next 4 weeks, and 29 are safe to promise (85%).",
        "Pace: 10.0 issues a week, from 200 finished in 20 weeks since 2026-07-20.",
    ]
    assert "Issues in 12 weeks, at least 120 106 93 79" in lines
    assert lines[-4] == "There are too few past forecasts to tell whether they hold."
    assert lines[-2:] == ["Past 4-week forecasts that held" + " 4 of 4" * 4, "Verdict on those" + " too few" * 4]
    assert ask("--project", "STEADY", "--issues", "10")[1].startswith("The likely date for 10 issues is 11 December")
    assert ask("--project", "FADING")[-4].startswith("Past forecasts promised too much")


def test_a_slice_that_promises_nothing_says_so(ask):
    assert ask("--project", "IDLE")[1] == "No forecast. It has finished nothing."
    assert ask("--project", "NEW")[1].startswith("No forecast. Too little to go on")
    assert ask("--project", "RARE", "--by", "2026-12-07")[1] == "Probably no issue will be finished by 7 December."
    lines = ask("--project", "RARE", "--issues", "1,500")
    assert lines[1] == "1,500 issues will probably take more than a year."
    assert "1,500 issues by" + " not within a year" * 4 in lines


def test_several_projects_get_one_forecast(ask):
    lines = ask("--project", "STEADY,LONG")
    assert lines[1].startswith("About 60 issues should be finished in the next 4 weeks")
    assert lines[2].startswith("Pace: 15.0 issues a week, from 440 finished")


@pytest.mark.parametrize("subject", [("--project", "XMAS"), ("--team", "Haifa,Red Team"), ("--epic", "PLAN-1")])
def test_when_is_the_exact_inverse_of_how_many(ask, subject):
    def how_many(day, column):
        [line] = [line for line in ask(*subject, "--by", str(day)) if line.startswith("Issues by")]
        return int(line.split()[-4:][column])

    [line] = [line for line in ask(*subject, "--issues", "5") if line.startswith("5 issues by")]
    days = re.findall(r"\d{4}-\d\d-\d\d", line)
    for column in 0, len(days) - 1:
        day = date.fromisoformat(days[column])
        assert how_many(day - timedelta(days=1), column) < 5 <= how_many(day, column)


@pytest.mark.parametrize(
    ("typed", "title"),
    [
        (["--project", " big  plans", "--issue-type", "STORY"], "project PLAN, issue type Story"),
        (["--project", "mixed", "--team", "o'neill"], "project MIXED, team O'Neill"),
        (["--team", "red\N{NO-BREAK SPACE}team"], "team Red Team"),
        (["--project", "xmas, bulk;", "--project", "XMAS"], "projects XMAS and BULK"),
        (["--project", "xmas bulk steady"], "projects XMAS, BULK and STEADY"),
        (["--project", '["XMAS", "big plans"]'], "projects XMAS and PLAN"),
        (["--team", "red team,haifa", "--issue-type", "Story"], "teams Red Team and Haifa, issue type Story"),
        (["--epic", "https://jira.example/browse/plan-1?focus=1"], "epic PLAN-1 (Epic number 1)"),
        (["--epic", "epic number 2"], "epic PLAN-2 (Epic number 2)"),
        (["--version", "release 1.0", "--project", "plan"], "version Release 1.0 of PLAN"),
        (["--version", "7"], "version Release 1.0 of PLAN"),
    ],
)
def test_names_are_read_as_people_type_them(ask, typed, title):
    lines = ask(*typed, "--by", "24 Dec 2026")
    assert lines[0].startswith(f"Forecast for {title}, from")
    assert any(line.startswith("Issues by Thu 2026-12-24, at least") for line in lines)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        (["--project", "STEDY"], r"--project: .* The nearest of \d+ are: STEADY"),
        (["--team", "x' or true --"], "--team: .* There are: Haifa, No team, O'Neill, Red Team"),
        (["--version", "Release 1.0"], r"could be 7 \(PLAN\), 8 \(LONG\). Add --project"),
        (["--project", "XMAS,STEDY"], "--project: nothing that counts is named 'STEDY'"),
        (["--project", " , "], "--project: nothing that counts is named"),
        (["--epic", "PLAN-1", "--sprint"], "only one of --epic and --sprint"),
        (["--sprint", "Sprint 1"], "--sprint: no open sprint is named 'Sprint 1'"),
        (["--sprint", "--by", "2026-12-24"], "--sprint goes with neither"),
        (["--issue", "PLAN-99999"], "has no issue PLAN-99999"),
        (["--issue", "PLAN-1", "--team", "Haifa"], "--issue goes with no"),
        (["--epic", "PLAN-1", "--team", "Haifa"], "go only with --project"),
        (["--by", "2026-12-06"], "--by: .* 2026-12-07 to 2027-12-06"),
        (["--by", "01/02/2027"], "--by: .* ambiguous"),
        (["--issues", "0"], "--issues: "),
        (["--epic", "PLAN-1", "--issues", "13"], "--issues: it has only 12 issues left"),
    ],
)
def test_a_question_that_cannot_be_answered_is_refused(ask, typed, message):
    with pytest.raises(SettingError, match=message):
        ask(*typed)


@pytest.mark.slow
def test_the_installed_command_answers_or_refuses(database):
    assert "Forecast for all projects" in run("jira-flow", "forecast", "--database", database).stdout
    assert_refused(run("jira-flow", "forecast", check=False), "--database", "transform")

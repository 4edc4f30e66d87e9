"""From an empty folder to a report, and the files that init writes."""

import os
import stat
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from harness import ROOT, assert_refused, frozen_company, query, run
from hypothesis import example, given
from hypothesis import strategies as st
from ruamel.yaml import YAML

from tap_jira_flow.commands import check, init
from tap_jira_flow.commands._advice import meltano_yml
from tap_jira_flow.commands._advice.advice import Advice
from tap_jira_flow.commands.init import folder, prompts
from tap_jira_flow.jira.wire import Project
from tap_jira_flow.settings import project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import company, server

TEMPLATE = (ROOT / "meltano.yml").read_text("utf-8")


def sign_in(jira):
    os.environ |= {"JIRA_BASE_URL": jira.url, "JIRA_EMAIL": server.EMAIL, "JIRA_API_TOKEN": server.TOKEN}


def invoke(command, *arguments):
    return CliRunner().invoke(command.command, arguments, catch_exceptions=False).output


def test_two_commands_lead_from_three_variables_to_the_right_report(serve, tmp_path):
    pipeline = serve(site=frozen_company(1200))
    sign_in(pipeline.jira)
    assert "Warning" not in run("jira-flow", "init", "--timezone", "europe/berlin").stderr
    for name in "JIRA_BASE_URL", "JIRA_EMAIL", "JIRA_API_TOKEN":
        del os.environ[name]
    assert "Warning" not in run("jira-flow", "sync").stderr
    assert 'id="facts"' in (tmp_path / "output/report.html").read_text("utf-8")

    # Histories show a team's week, but not its zone or its office hours.
    seen = [each for each in company.DEFINITIONS["overrides"] if "working_hours" not in each]
    overrides = [{k: v for k, v in each.items() if k != "timezone"} for each in seen]
    pipeline.data = str(tmp_path / "output/data")
    pipeline.transform(**company.DEFINITIONS | {"overrides": overrides})
    facts = "select cast(columns(* exclude (override, calendar_id)) as text) from fct_issues order by issue_id"
    assert query(tmp_path / "output/flow.duckdb", facts) == pipeline.rows(facts)

    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
    for path in tmp_path.rglob("*"):
        assert path.name == ".env" or not path.is_file() or server.TOKEN.encode() not in path.read_bytes(), path


def test_with_no_site_it_writes_the_template_and_fills_that_in_later(serve, tmp_path):
    (tmp_path / ".gitignore").write_text("mine")
    assert "Kept your .gitignore" in invoke(init, ".")
    assert (tmp_path / ".gitignore").read_text() == "mine"
    assert (tmp_path / "meltano.yml").read_text() == TEMPLATE

    url = serve(40, is_cloud=False).jira.url
    (tmp_path / ".env").write_text(f"# Mine\nJIRA_BASE_URL={url}\nJIRA_API_TOKEN=\n")
    os.environ["JIRA_API_TOKEN"] = server.TOKEN
    invoke(init, ".", "--project", "web", "--timezone", "Asia/Tokyo")
    filled = (tmp_path / "meltano.yml").read_text()
    assert "project_keys: [WEB]" in filled
    assert (tmp_path / ".env").read_text() == f"# Mine\nJIRA_BASE_URL={url}\nJIRA_API_TOKEN='{server.TOKEN}'\n"
    assert (tmp_path / ".gitignore").read_text().split() == ["mine", ".env"]

    (tmp_path / ".env").chmod(0o644)
    shown = invoke(init, ".", "--project", "PAY")
    assert "project_keys: [PAY]" in shown
    assert "timezone: Asia/Tokyo" in shown
    assert "chmod 600" in shown
    assert (tmp_path / "meltano.yml").read_text() == filled


def test_a_wrong_project_writes_nothing(serve, tmp_path):
    sign_in(serve(5).jira)
    assert_refused(run("jira-flow", "init", ".", "--project", "nope", check=False), "NOPE")
    assert list(tmp_path.iterdir()) == []


def test_the_template_of_a_checkout_is_never_filled_in(tmp_path, monkeypatch):
    (tmp_path / "meltano.yml").write_text(TEMPLATE)
    monkeypatch.setattr(folder, "bundled", lambda name: tmp_path / name)
    assert not folder.write_project(tmp_path, "filled")["meltano.yml"]
    assert (tmp_path / "meltano.yml").read_text() == TEMPLATE


def test_a_token_is_not_stored_beside_another_site(tmp_path):
    (tmp_path / ".env").write_text("JIRA_BASE_URL=one\n")
    assert not folder.write_dotenv(tmp_path, {"JIRA_BASE_URL": "two", "JIRA_API_TOKEN": "secret"})
    assert (tmp_path / ".env").read_text() == "JIRA_BASE_URL=one\n"
    (tmp_path / ".gitignore").touch()
    assert folder.write_dotenv(tmp_path, {"JIRA_BASE_URL": "two"}, are_answers=True)
    assert (tmp_path / ".env").read_text() == "JIRA_BASE_URL='two'\n"


def test_the_prompts_ask_again_after_a_wrong_answer(serve, monkeypatch):
    jira = serve(40).jira
    monkeypatch.setattr("tap_jira_flow.commands.init.run._has_terminal", lambda: True)
    answers = ["no site", jira.url, server.EMAIL, "wrong", "", "", server.TOKEN, "zzz", "web, 1", "Mars", "asia/tokyo"]
    shown = CliRunner().invoke(init.command, input="\n".join(answers) + "\n", catch_exceptions=False).output
    for complaint in "expected a host", "rejected the credentials", "No project matches", "not a zone":
        assert complaint in shown
    assert server.TOKEN not in shown
    assert "project_keys: [WEB, APP]" in Path("meltano.yml").read_text()
    assert "timezone: Asia/Tokyo" in Path("meltano.yml").read_text()
    assert list(project.read_dotenv(Path(".env")).values()) == [jira.url, server.EMAIL, server.TOKEN]


def test_many_projects_are_searched_by_name():
    projects = [Project(str(number), f"P{number}", f"Team {number:03}") for number in range(1, 301)]
    with CliRunner().isolation("team 25\n250 p7\n") as (output, *_):
        assert prompts.pick_projects(projects) == ["P250", "P7"]
        assert b"260 more" in output.getvalue()
        assert b"Team 259" in output.getvalue()


AWKWARD = st.lists(st.sampled_from([*"'\"\\#$:{}[],- \n\x85é😀a1", "HOME", "${HOME}", "NO"]), min_size=1).map("".join)


@given(AWKWARD.filter(lambda text: text == text.strip()))
@example("NO")
@example("010")
@example("null")
@example("\\$HOME")
def test_a_name_comes_back_from_meltano_yml_as_it_was(name):
    own = Advice({"waiting": {name: name}}, projects=("NO",))
    lines = meltano_yml.lines_of(Advice({"started": {name: name}}, overrides=[own]))
    text = "\n".join(f"    {line}" for each in lines.values() for line in each)
    Path("meltano.yml").write_text(f"plugins:\n utilities:\n - name: jira-flow\n   config:\n{text}\n", "utf-8")
    config = project.read_plugin("jira-flow", Definitions.options()).config
    assert config == {"started": [name], "overrides": [{"projects": ["NO"], "waiting": [name]}]}
    assert YAML(typ="safe", pure=True).load(text) == yaml.safe_load(text)


@given(AWKWARD.filter(str.isprintable))
def test_a_token_comes_back_from_dotenv_as_it_was(token):
    Path(".env").unlink(missing_ok=True)
    Path(".gitignore").touch()
    variables = {"JIRA_API_TOKEN": token, "JIRA_BASE_URL": "site"}
    folder.write_dotenv(Path(), variables)
    assert project.read_dotenv(Path(".env")) == variables


def test_check_shows_workflows_and_what_the_definitions_would_miss(serve):
    pipeline = serve(site=frozen_company(600))
    sign_in(pipeline.jira)
    shown = invoke(check, "--project", "PAY", "--project", "DATA", "--started", "In Progress")
    assert "In Refinement > Selected > In Progress" in shown
    for words in "Sub-task (", "Done (", "DATA in Building", "would refuse", "finished_by":
        assert words in shown
    assert sorted(yaml.safe_load(shown.splitlines()[-1])["started"]) == ["Building", "In Progress"]


def test_check_asks_less_than_once_for_each_project(serve):
    pipeline = serve(site=frozen_company(1500, projects=30))
    shown = invoke(check, "--config", pipeline.save("tap", pipeline.settings))
    assert shown.count("Workflow") == 31
    assert len(pipeline.jira.requests) < 25
    # With the id alone, Cloud sends no key. With any other field, it sends small pages.
    assert [each.args["fields"] for each in pipeline.jira.requests if each.route == "search/jql"] == [["key"]] * 8


def test_check_counts_a_scope_that_is_only_a_jql(serve, monkeypatch):
    monkeypatch.setattr("tap_jira_flow.commands.check.run._MOST_SUGGESTED_PROJECTS", 1)
    pipeline = serve(40)
    settings = pipeline.settings | {"project_keys": [], "jql": "project in (WEB, OPS)"}
    in_scope = sum(issue.project in {"WEB", "OPS"} for issue in pipeline.site.issues.values())
    shown = invoke(check, "--config", pipeline.save("tap", settings))
    assert f"A first sync reads {in_scope} issues" in shown
    assert shown.count("Workflow") == 2


@pytest.mark.slow
def test_a_site_with_no_issues_gets_definitions_that_pass(serve):
    pipeline = serve(0)
    sign_in(pipeline.jira)
    assert "A guess" in invoke(init)
    assert "A first sync reads 0 issues" in invoke(check)
    pipeline.sync()
    config = project.read_plugin("jira-flow", Definitions.options()).config
    assert pipeline.transform(started=config["started"]).summary.startswith("0 issues")

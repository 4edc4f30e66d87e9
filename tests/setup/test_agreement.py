"""A direct command reads a project as Meltano does, and the shipped file survives Meltano."""

import json
import os
import re
from pathlib import Path

import pytest
from harness import ROOT, assert_refused, run

from tap_jira_flow.commands.init.folder import write_project
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.tap import SDK_OPTIONS, Settings

TEMPLATE = (ROOT / "meltano.yml").read_text("utf-8")
SUGGESTION = re.compile(r"^( +)# ([a-z_]+): ", re.MULTILINE)
TANGLED = r"""
include_paths: [more/*.yml]
default_environment: other
project_id: tangled
env: {TOP: top, SHELL_TOO: file}
plugins:
  utilities:
  - name: jira-flow
    namespace: jira_flow
    executable: jira-flow
    env: {OWN: own}
    config:
      started: [$TOP, $SHELL_TOO, "${OWN}", $DOTENV, 'a \$TOP', NO, 3]
      timezone: $ZONE
      holiday_country: US
      window_start: 2026-01-01
      overrides: {projects: [OPS], started: [$ZONE]}
"""
INCLUDED = r"""
plugins:
  extractors:
  - name: tap-jira-flow
    inherit_from: base
    config: {jql: "$TOP-$OWN-$LOCAL-$DOTENV-$CHAIN-$UNSET", flattening_enabled: false, stream_maps.issues.a: b}
  - name: base
    namespace: base
    executable: tap-jira-flow
    env: {OWN: parent}
    config: {team_field: parent, jql: outranked, max_concurrency: 3}
    settings: [{name: sprint_field}, {name: raw_path}]
environments:
- name: other
- name: prod
  env: {ZONE: Asia/Tokyo, CHAIN: "$TOP$DOTENV", JIRA_FLOW_WINDOW_END: "2026-06-01", JIRA_BASE_URL: $DOTENV}
  config:
    plugins:
      utilities:
      - {name: jira-flow, config: {holiday_country: null, working_days: [Sun-Thu]}}
      extractors:
      - {name: tap-jira-flow, env: {LOCAL: local}, config: {team_field: environment}}
"""


@pytest.mark.slow
def test_variables_environments_and_inheritance_resolve_as_in_meltano():
    Path("meltano.yml").write_text(TANGLED)
    Path("more").mkdir()
    Path("more/more.yml").write_text(INCLUDED)
    Path(".env").write_text("DOTENV=dotenv\nMELTANO_ENVIRONMENT=prod\nTAP_JIRA_FLOW_RAW_PATH=raw\n")
    os.environ |= {"SHELL_TOO": "shell", "BASE_SPRINT_FIELD": "sprint"}
    tap = project.read_plugin("tap-jira-flow", [*Settings.options(), *SDK_OPTIONS])
    assert tap.config == json.loads(run("meltano", "invoke", "--dump=config", "tap-jira-flow").stdout)
    assert tap.variables["JIRA_BASE_URL"] == "dotenv"

    direct = Definitions.load(project.read_plugin("jira-flow", Definitions.options()).config)
    assert (direct.timezone.key, direct.window_end) == ("Asia/Tokyo", "2026-06-01")
    # What a command sees that Meltano has started.
    Path("variables").write_text("#!/usr/bin/env python\nimport json, os\nprint(json.dumps(dict(os.environ)))\n")
    Path("variables").chmod(0o700)
    Path("meltano.yml").write_text(TANGLED.replace("executable: jira-flow", "executable: ./variables"))
    os.environ |= json.loads(run("meltano", "invoke", "jira-flow").stdout)
    assert Definitions.load(project.read_plugin("jira-flow", Definitions.options()).config) == direct


def test_an_unknown_environment_is_refused():
    Path("meltano.yml").write_text(TEMPLATE)
    os.environ["MELTANO_ENVIRONMENT"] = "prd"
    with pytest.raises(SettingError, match="no environment prd"):
        project.read_plugin("jira-flow", Definitions.options())


@pytest.mark.slow
def test_each_suggestion_can_be_uncommented_before_and_after_meltano_rewrites_the_file():
    def assert_each_takes_effect(text):
        suggestions = list(SUGGESTION.finditer(text))
        assert len(suggestions) == len(SUGGESTION.findall(TEMPLATE)) > 10
        for match in suggestions:
            Path("meltano.yml").write_text(f"{text[: match.start()]}{match[1]}{text[match.start(2) :]}")
            plugin, kind = (
                ("jira-flow", Definitions) if match[2] in Definitions.options() else ("tap-jira-flow", Settings)
            )
            config = project.read_plugin(plugin, kind.options()).config
            assert match[2] in config
            kind.load_one(match[2], config)

    assert_each_takes_effect(TEMPLATE)
    Path("meltano.yml").unlink()
    write_project(Path(), TEMPLATE)
    run("meltano", "config", "set", "tap-jira-flow", "project_keys", "WEB")
    assert_each_takes_effect(Path("meltano.yml").read_text())


@pytest.mark.slow
def test_a_setting_in_meltanos_own_database_is_refused():
    write_project(Path(), TEMPLATE)
    run("meltano", "config", "set", "tap-jira-flow", "jql", "a = 1", "--store", "db")
    assert Path("meltano.yml").read_text() == TEMPLATE
    assert_refused(run("jira-flow", "check", check=False), "jql", "own database")


def test_a_repeated_flag_that_takes_one_value_is_an_error():
    result = run("jira-flow", "transform", "--timezone", "UTC", "--started=a", "--timezone=Asia/Tokyo", check=False)
    assert_refused(result, "--timezone takes one value")
    assert_refused(run("jira-flow", "forecast", "--sprint", "--sprint", "a", check=False), "--sprint takes one value")

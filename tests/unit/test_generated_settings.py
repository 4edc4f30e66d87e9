"""The base plugins, the Hub definitions and the manual list the settings that the plugins declare."""

import json
import runpy

import yaml
from harness import ROOT, run


def hub_definition(name):
    return yaml.safe_load((ROOT / f"hub/{name}.yml").read_text())


def test_the_generated_files_are_current():
    generated = runpy.run_path(str(ROOT / "docs/generate_settings.py"))["generated_files"]()
    assert [path.name for path, text in generated.items() if path.read_text("utf-8") != text] == []


def test_the_hub_lists_what_the_tap_says_of_itself():
    definition = hub_definition("tap-jira-flow")
    about = json.loads(run("tap-jira-flow", "--about", "--format", "json").stdout)
    assert {setting["name"] for setting in definition["settings"]} == set(about["settings"]["properties"])
    assert set(definition["capabilities"]) == set(about["capabilities"])


def test_the_project_and_the_hub_name_the_same_executables():
    groups = yaml.safe_load((ROOT / "plugins/jira-flow/base.yml").read_text())["plugins"].values()
    executables = {plugin["name"].removeprefix("base-"): plugin["executable"] for group in groups for plugin in group}
    assert set(executables) == {path.stem for path in (ROOT / "hub").iterdir()}
    assert executables == {name: hub_definition(name)["executable"] for name in executables}

"""`init` in a Meltano project of the user's own, and `plugins` in one of ours."""

import os
import shutil
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner
from harness import ROOT

from tap_jira_flow.commands import init, plugins
from tap_jira_flow.commands.init import joining
from tap_jira_flow.commands.sync import job
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import meltano, project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import server

TEMPLATE = project.project_files()["meltano.yml"]
THEIRS = """# Ours.
plugins:
    loaders:
        - {name: target-parquet, config: {destination_path: output/data, database: sales}}  # Stays.
        - {name: target-kafka}
jobs:
    - {name: flow, tasks: [a b]}
"""


def invoke(command, *arguments):
    return CliRunner().invoke(command.command, arguments, catch_exceptions=False).output


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "text",
    [
        "project_id: a  # No line break",
        "# Nothing yet\n",
        "include_paths: []\nproject_id: a\n",
        "include_paths: [ 'a/*.yml' ]  # Why\n",
        "project_id: é😀\r\ninclude_paths:\r\n    # Why\r\n    -   ./a.yml\r\nenv: {}\r\n",
        "include_paths:\n- a.yml\n",
        "include_paths:  # None yet\nproject_id: a\n",
        "\ufeff---\ninclude_paths: [\n  a.yml,\n]\n",
    ],
)
def test_meltano_yml_only_gains_the_paths(text):
    Path("meltano.yml").write_bytes(text.encode())
    joining.join(Path(), TEMPLATE)
    before = yaml.safe_load(text) or {}
    paths = ["jira-flow.yml", "plugins/jira-flow/*.yml", *(before.get("include_paths") or [])]
    after = Path("meltano.yml").read_bytes().decode()
    assert yaml.safe_load(after) == before | {"include_paths": paths}
    rest = iter(after)
    assert all(character in rest for character in text)


def test_a_layout_that_cannot_be_edited_is_named_and_kept():
    Path("meltano.yml").write_text("{project_id: a}")
    with pytest.raises(SettingError, match=r"Add \S+ to include_paths"):
        joining.join(Path(), TEMPLATE)
    assert contents() == {Path("meltano.yml"): b"{project_id: a}"}


def test_clashing_names_give_way_and_the_commands_follow():
    Path("meltano.yml").write_text(THEIRS)
    joining.join(Path(), TEMPLATE)
    invoke(plugins, "--kafka")
    jobs = {each["name"]: each["tasks"][0] for file in project.meltano_files() for each in file.get("jobs", ())}
    assert jobs["flow"] == "a b"
    assert jobs["flow-jira"] == "tap-jira-flow target-jira-flow-parquet"
    assert jobs["events"] == "tap-jira-flow-events target-jira-flow-kafka"
    definitions = Definitions.load(project.read_plugin("jira-flow", Definitions.options()).config)
    assert job.make_job(definitions, None, ["WEB"], is_data_given=False).data.root.endswith("output/jira-data")


def test_a_refused_join_writes_nothing(serve):
    Path("meltano.yml").write_text(THEIRS)
    Path(".env").write_text("JIRA_API_TOKEN=another-plugins\n")
    Path("jira-flow.yml").write_text("mine")
    before = contents()
    with pytest.raises(SettingError, match="set JIRA_BASE_URL"):
        invoke(init)
    os.environ |= {"JIRA_BASE_URL": serve(5, is_cloud=False).jira.url, "JIRA_API_TOKEN": server.TOKEN}
    with pytest.raises(SettingError, match="another JIRA_API_TOKEN"):
        invoke(init)
    with pytest.raises(SettingError, match="in the way"):
        joining.join(Path(), TEMPLATE)
    assert contents() == before


def test_plugins_renews_the_base_and_keeps_every_choice():
    invoke(init)
    assert "kafka" not in Path("meltano.yml").read_text().lower()
    invoke(plugins, "--kafka")
    Path("plugins/jira-flow/kafka.yml").write_text("# Mine")
    before = contents()
    Path(project.BASE_PLUGINS).write_text("plugins: {}")
    invoke(plugins, "--kafka")
    assert contents() == before


def test_plugins_adds_no_second_plugin_of_one_name_to_an_older_project():
    shutil.copy(ROOT / "tests/setup/meltano-0.1.0.yml", "meltano.yml")
    invoke(plugins, "--kafka")
    old, base = project.meltano_files()
    assert not meltano.names_in([old]) & meltano.names_in([base])


def test_the_tables_may_come_only_from_the_database_that_the_project_builds():
    Path("meltano.yml").write_text(TEMPLATE)
    os.environ["TAP_JIRA_FLOW_TABLES_DATABASE"] = "./output/flow.duckdb"
    project.read_plugin("jira-flow", Definitions.options())
    os.environ["JIRA_FLOW_DATABASE"] = "new.duckdb"
    with pytest.raises(SettingError, match=r"would load \./output/flow\.duckdb, but jira-flow builds new\.duckdb"):
        project.read_plugin("jira-flow", Definitions.options())


def test_a_mistake_in_a_joined_project_names_the_file_that_holds_it():
    Path("meltano.yml").write_text(THEIRS)
    joining.join(Path(), TEMPLATE.replace("timezone:", "timezon:"))
    with pytest.raises(SettingError, match=r"^jira-flow\.yml: jira-flow has no setting timezon"):
        project.read_plugin("jira-flow", Definitions.options())
    with pytest.raises(SettingError, match=r"started in jira-flow\.yml"):
        Definitions.load({}).in_force()

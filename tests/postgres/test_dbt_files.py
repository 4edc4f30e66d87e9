"""What `jira-flow dbt` writes. tests/dbt runs it."""

import engines
import pytest
import yaml
from harness import assert_refused, run

from tap_jira_flow.engines.dbt import write_project
from tap_jira_flow.engines.plan import Plan
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse.descriptions import is_public


def test_every_public_relation_and_column_is_described(tmp_path):
    run("jira-flow", "dbt", "project", "--started", engines.ODD, "--extra-field", "Started at")
    models = yaml.safe_load((tmp_path / "project/models/jira_flow/_models.yml").read_text("utf-8"))["models"]
    public = [model for model in models if is_public(model["name"])]
    assert all(model["description"].startswith("One row") for model in public)
    columns = {f"{model['name']}.{each['name']}": each["description"] for model in public for each in model["columns"]}
    assert {"flow_cohort.cycle_business_days", "flow_cohort.extra_started_at"} < columns.keys()
    undescribed = [name for name, description in columns.items() if not description]
    assert undescribed == [], "Describe them in tap_jira_flow/warehouse/columns/"


@pytest.mark.slow
def test_only_its_own_files_are_replaced(tmp_path):
    plan = Plan(Definitions.load({"started": ["Doing"]}), "postgres")
    marts = tmp_path / "models/jira_flow/flow"
    (tmp_path / "dbt_project.yml").write_text("name: mine")
    write_project(plan, "tap_jira_flow", tmp_path)
    (marts / "flow_cohort.sql").rename(marts / "flow_outdated.sql")
    (marts / "flow_cohort.sql").write_text("select 1")
    with pytest.raises(SettingError, match=r"flow_cohort\.sql was not written by jira-flow dbt"):
        write_project(plan, "tap_jira_flow", tmp_path)

    (marts / "flow_cohort.sql").rename(marts / "mine.sql")
    write_project(plan, "tap_jira_flow", tmp_path)
    assert "ref('int_counted_issues')" in (marts / "flow_cohort.sql").read_text()
    assert (marts / "mine.sql").read_text() == "select 1"
    assert not (marts / "flow_outdated.sql").exists()
    assert (tmp_path / "dbt_project.yml").read_text() == "name: mine"
    assert not (tmp_path / "profiles.yml").exists()


def test_a_wrong_setting_writes_nothing(tmp_path):
    assert_refused(run("jira-flow", "dbt", "project", check=False), "started")
    assert not (tmp_path / "project").exists()

"""`sql` and `dbt` take the definitions as `transform` does."""

import os

import duckdb

from tap_jira_flow.commands._engines import read_plan


def test_a_project_of_project_keys_is_no_typing_mistake_on_another_engine():
    os.environ["TAP_JIRA_FLOW_PROJECT_KEYS"] = "WEB, OPS"
    flags = {
        "started": ["Doing"],
        "overrides": [{"projects": ["ops", "OSP"], "finished_by": "status"}],
        "targets": [{"name": "Fast", "projects": ["OPS", "OSP"], "clock": "lead", "within": "1d"}],
    }
    queries = {model.name: model.query for model in read_plan("postgres", (), "", flags).models}

    def known(relation, column):
        return duckdb.sql(f"select upper({column}) from ({queries[relation]}) where is_in_project_keys").fetchall()

    assert known("param_selectors", "project") == known("param_target_values", "value") == [("OPS",)]

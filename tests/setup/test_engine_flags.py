"""`sql` and `dbt` take the definitions as `transform` does."""

import os
import sys

import duckdb
import pytest
from harness import run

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


@pytest.mark.parametrize(("module", "library"), [("dialects", "duckdb"), ("dbt_sources", "sqlglot")])
def test_a_slow_library_is_not_imported_where_it_is_not_needed(module, library):
    imported = run(sys.executable, "-c", f"import sys, tap_jira_flow.engines.{module}; print(*sys.modules)").stdout
    assert library not in imported.split()

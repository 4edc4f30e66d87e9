"""Needs `dbt` with its DuckDB adapter on PATH: pytest tests/dbt"""

import json
import os
from pathlib import Path

import duckdb
import yaml
from builders import through, transform
from extracts import store
from harness import assert_refused, require, run

JINJA = "{{ 6 * 7 }} {% if %} {# é"
NO_DOWNLOADS = {"autoinstall_known_extensions": False, "autoload_known_extensions": False}


def dbt(*arguments):
    """Gives the exit code, and the status of each test or source."""
    quiet = {"DO_NOT_TRACK": "1", "DBT_SEND_ANONYMOUS_USAGE_STATS": "false", "DBT_VERSION_CHECK": "false"}
    result = run("dbt", *arguments, "--no-use-colors", cwd="project", env=os.environ | quiet, check=False)
    assert "deprecat" not in result.stdout.lower()
    outcomes = Path("project/target", "sources.json" if "freshness" in arguments else "run_results.json")
    assert outcomes.exists(), result.stdout[-3000:]
    statuses = {each["unique_id"].split(".")[2]: each["status"] for each in json.loads(outcomes.read_text())["results"]}
    outcomes.unlink()
    return result.returncode, statuses


def execute(database, *statements):
    with duckdb.connect(database) as connection:
        for statement in statements:
            connection.execute(statement)


def test_the_sources_pass_on_exported_tables_and_fail_on_bad_keys_and_a_stalled_sync(tmp_path):
    require("dbt")
    store(through("WEB-1"), through("WEB-2"))
    transform()
    execute("flow.duckdb", f"comment on column fct_issues.summary is '{JINJA}'")
    run("jira-flow", "export", "--all", "--output", "lake", "--database", "flow.duckdb")
    folders = list(Path("lake/builds").glob("*/*"))
    loads = [f"create table jira.{each.name} as from '{each}/*.parquet'" for each in folders]
    execute("raw.duckdb", "create schema jira", *loads, "update jira.flow_sync set synced_at = now() - interval 3 hour")

    run("jira-flow", "dbt", "project", "--sources", "--schema", "raw.jira", "--database", "flow.duckdb")
    target = {"type": "duckdb", "path": str(tmp_path / "raw.duckdb"), "config_options": NO_DOWNLOADS}
    Path("project/profiles.yml").write_text(yaml.safe_dump({"mine": {"target": "a", "outputs": {"a": target}}}))
    Path("project/dbt_project.yml").write_text("{name: mine, profile: mine}")
    code, statuses = dbt("test")
    assert (code, list(statuses.values())) == (0, ["pass"] * 2 * len(folders))
    source = json.loads(Path("project/target/manifest.json").read_text())["sources"]["source.mine.jira_flow.fct_issues"]
    assert source["description"].startswith("One row")
    assert source["columns"]["summary"]["description"] == JINJA
    assert dbt("source", "freshness") == (0, {"jira_flow": "pass"})
    assert dbt("source", "freshness", "--vars", "jira_flow_warn_hours: 2") == (0, {"jira_flow": "warn"})

    execute(
        "raw.duckdb",
        "insert into jira.flow_cohort from jira.flow_cohort limit 1",
        "update jira.jira_issues set row_key = null where id = 'WEB-1'",
        "update jira.flow_sync set synced_at = now() - interval 3 day",
    )
    code, statuses = dbt("test")
    assert code == 1
    assert {name for name, status in statuses.items() if status != "pass"} == {
        "source_unique_jira_flow_flow_cohort_row_key",
        "source_not_null_jira_flow_jira_issues_row_key",
    }
    assert dbt("source", "freshness") == (1, {"jira_flow": "error"})


def test_each_site_gets_a_file_and_a_mistake_writes_none():
    store(through("WEB-1"))
    transform()

    def write(*flags):
        return run("jira-flow", "dbt", ".", "--database", "flow.duckdb", *flags, check=False)

    write("--sources", "--source-name", "cloud", "--include", "flow_cumulative_flow")
    (source,) = yaml.safe_load(Path("models/cloud_sources.yml").read_text("utf-8"))["sources"]
    assert (source["name"], source["schema"], source.get("database")) == ("cloud", "jira_tables", None)
    assert "flow_cumulative_flow" in [table["name"] for table in source["tables"]]

    Path("models/jira_flow_sources.yml").write_text("mine")
    assert_refused(write("--sources"), "left alone")
    assert_refused(write("--sources", "--source-name", "a b"), "--source-name")
    assert_refused(write("--sources", "--schema", "raw."), "--schema")
    assert_refused(write("--sources", "--started", "Doing"), "jira-flow transform")
    assert_refused(write(), "go with --sources")
    assert Path("models/jira_flow_sources.yml").read_text() == "mine"
    assert len(list(Path("models").iterdir())) == 2

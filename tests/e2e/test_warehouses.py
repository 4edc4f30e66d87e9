"""Beyond one machine: S3, and other loaders and dialects."""

import json
import os
import re
import shutil

import pytest
from harness import ROOT, require, run

from tap_jira_flow.simulator import dataset

pytestmark = pytest.mark.slow


def test_an_untested_dialect_is_refused_with_the_way_to_that_warehouse():
    refusal = run("jira-flow", "sql", "--dialect", "Snowflake", "--started", "Doing", check=False)
    assert refusal.returncode
    assert "must be postgres or spark, not 'snowflake'" in refusal.stderr
    assert "jira-flow export" in refusal.stderr
    assert "pg_temp" in run("jira-flow", "sql", "--dialect", " PostgreSQL", "--started", "Doing").stdout


def test_the_output_loads_through_target_jsonl(serve):
    loader = require("target-jsonl")
    pipeline = serve()
    output = pipeline.extract()
    config = pipeline.save("jsonl", {"destination_path": "jsonl", "do_timestamp_file": False})
    released = run(loader, "--config", config, stdin=output.text.decode()).stdout
    assert json.loads(released) == output.messages("STATE")[-1]["value"]
    for stream in "issues", "status_segments", "runs":
        lines = (pipeline.home / "jsonl" / f"{stream}.jsonl").read_text().splitlines()
        assert list(map(json.loads, lines)) == output.records(stream)


def test_the_archive_the_files_and_the_transform_on_s3(serve, s3):
    pipeline = serve(200)
    pipeline.settings["raw_path"] = "s3://flow/raw/"
    pipeline.data = "s3://flow/data"
    pipeline.sync()
    pipeline.assert_exact()
    pipeline.data = "s3://flow/replayed"
    pipeline.sync(replay=True)
    pipeline.assert_exact()
    s3.pipe({"flow/replayed/issues/empty.parquet": b"", "flow/replayed/runs/half.parquet": b"PAR1 and no more"})
    warnings = pipeline.transform(min_started_coverage=0).warnings
    assert any("issues/empty.parquet, runs/half.parquet." in warning for warning in warnings)
    assert pipeline.rows("select count(*) from jira_issues") == [(len(pipeline.site.issues),)]
    pipeline.data = "s3://no-such-bucket/data"
    assert "destination_path" in str(pipeline.load(pipeline.extract().text))
    assert [path.name for path in pipeline.home.iterdir()] == ["flow.duckdb"]


def test_the_manuals_job_carries_on_from_s3_on_a_new_disk(serve, s3, tmp_path):
    job = re.search(r"```sh\n(#!/bin/sh.*?)```", (ROOT / "docs/deploy.md").read_text("utf-8"), re.DOTALL)[1]
    pipeline = serve(60)
    variables = {f"JIRA_{name.upper()}": pipeline.settings[name] for name in ("base_url", "email", "api_token")}
    variables |= {
        "FLOW_HOME": "s3://flow/jira",
        "TAP_JIRA_FLOW_PROJECT_KEYS": json.dumps(pipeline.settings["project_keys"]),
        "JIRA_FLOW_STARTED": json.dumps(dataset.STARTED),
    }

    def run_on_new_disk(name):
        (tmp_path / name).mkdir()
        shutil.copy(ROOT / "meltano.yml", tmp_path / name)
        printed = run("sh", "-c", job, cwd=tmp_path / name, env=os.environ | variables).stdout
        assert "Report: s3://flow/jira/report.html" in printed

    run_on_new_disk("first")
    pipeline.site.edit(20_030, summary="Edited between the runs")
    run_on_new_disk("second")
    s3.get("flow/jira/flow.duckdb", pipeline.database)
    by_run = "select count(*), bool_or(summary like 'Edited %') from jira_issues group by run_id order by run_id"
    assert pipeline.rows(by_run) == [(59, False), (1, True)]
    assert s3.info("flow/jira/report.html")["ContentType"] == "text/html; charset=utf-8"
    assert not (tmp_path / "second/output/report.html").exists()
    assert s3.exists("flow/jira/raw")

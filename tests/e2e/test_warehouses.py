"""Beyond one machine: S3, and other loaders and dialects."""

import json
import subprocess

import requests
from harness import assert_refused, free_port, require, run, wait_for


def test_other_dialects_are_marked_untested():
    assert "UNTESTED" in run("jira-flow", "sql", "--dialect", "Snowflake", "--started", "Doing").stdout
    assert "UNTESTED" not in run("jira-flow", "sql", "--dialect", "postgresql", "--started", "Doing").stdout
    assert_refused(run("jira-flow", "sql", "--dialect", "cobol", "--started", "Doing", check=False), "cobol")


def test_the_output_loads_through_target_jsonl(serve):
    loader, pipeline = require("target-jsonl"), serve()
    output = pipeline.extract()
    config = pipeline.save("jsonl", {"destination_path": "jsonl", "do_timestamp_file": False})
    released = run(loader, "--config", config, stdin=output.text.decode()).stdout
    assert json.loads(released) == output.messages("STATE")[-1]["value"]
    for stream in "issues", "status_segments", "runs":
        lines = (pipeline.home / "jsonl" / f"{stream}.jsonl").read_text().splitlines()
        assert list(map(json.loads, lines)) == output.records(stream)


def test_the_archive_the_files_and_the_transform_on_s3(serve, monkeypatch):
    port, pipeline = free_port(), serve(200)
    endpoint = f"http://127.0.0.1:{port}"
    variables = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "x", "AWS_SECRET_ACCESS_KEY": "x"}
    for name, value in (variables | {"AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    with subprocess.Popen(["moto_server", "-H", "127.0.0.1", "-p", str(port)], stderr=subprocess.DEVNULL) as s3:
        try:
            wait_for(lambda: requests.put(f"{endpoint}/flow", timeout=5).ok, requests.ConnectionError)
            pipeline.settings["raw_path"] = "s3://flow/raw/"
            pipeline.data = "s3://flow/data"
            pipeline.sync()
            pipeline.assert_exact()
            pipeline.data = "s3://flow/replayed"
            pipeline.sync(replay=True)
            pipeline.assert_exact()
            pipeline.data = "s3://no-such-bucket/data"
            assert "destination_path" in str(pipeline.load(pipeline.extract().text))
        finally:
            s3.kill()
    assert [path.name for path in pipeline.home.iterdir()] == ["flow.duckdb"]

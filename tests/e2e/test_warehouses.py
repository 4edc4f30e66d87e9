"""Beyond one machine: PostgreSQL, S3, and other loaders."""

import glob
import json
import os
import shutil
import subprocess
import tempfile

import engines
import psycopg
import pytest
import requests
from harness import assert_refused, free_port, require, run, wait_for


@pytest.fixture
def postgres():
    """The port of a new server. PostgreSQL will not run as root."""
    path = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])  # noqa: PTH207
    initdb, server = require("initdb", path), require("postgres", path)
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        run(initdb, "-D", folder, "-U", "flow", "-A", "trust", "-E", "UTF8", "--no-sync", user=user, cwd=folder)
        options = ["-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", str(port := free_port()), "-F"]
        with subprocess.Popen([server, *options], user=user, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                wait_for(lambda: connect(port), psycopg.OperationalError).close()
                yield port
            finally:
                process.send_signal(2)


def connect(port):
    return psycopg.connect(f"host=127.0.0.1 port={port} user=flow dbname=postgres", autocommit=True)


def load_and_transform(pipeline, messages, port, database, zone):
    config = {"host": "127.0.0.1", "port": port, "user": "flow", "password": "x", "database": "postgres"}
    path = pipeline.save("postgres", config | {"default_target_schema": "tap_jira_flow"})
    run(require("target-postgres"), "--config", path, stdin=messages.decode(), env=os.environ | {"PGTZ": zone})
    for statement in engines.statements(pipeline, "postgres"):
        database.execute(statement)


def test_postgres_matches_duckdb_row_for_row(serve, postgres):
    pipeline = serve(3000)
    with connect(postgres) as database:
        database.execute("set timezone = 'Asia/Tokyo'; set statement_timeout = '60s'")
        for messages in engines.syncs(pipeline):
            load_and_transform(pipeline, messages, postgres, database, "UTC")
            database.execute("create or replace view users_own as select * from flow_cohort")
        assert database.execute("select count(*) from public.flow_cohort").fetchone()[0] > 2000
        engines.assert_same_as_duckdb(pipeline, lambda sql: database.execute(sql).fetchall())


def test_times_that_the_loader_stored_in_a_local_zone_are_refused(serve, postgres):
    pipeline = serve(200)
    with connect(postgres) as database, pytest.raises(psycopg.errors.RaiseException, match="PGTZ=UTC"):
        load_and_transform(pipeline, pipeline.extract().text, postgres, database, "Europe/London")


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

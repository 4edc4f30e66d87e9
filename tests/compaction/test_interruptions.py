"""A compaction that is killed, or that runs beside a transform or another compaction.

KILL_EVERY=1 lands a kill at every step, which takes minutes.
"""

import itertools
import os
import signal
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from pathlib import Path

import pytest
import requests
import s3fs
from aging import copy_of, erase, files_with, merge, replayed, stored_rows, tables
from filelock import FileLock
from harness import free_port, query, run, wait_for

from tap_jira_flow.commands.compact import run as compact
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import dataset
from tap_jira_flow.store.compaction import compaction, rewriting
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.warehouse import database

pytestmark = pytest.mark.slow

KILL_EVERY = int(os.environ.get("KILL_EVERY", "0"))


@pytest.mark.parametrize(
    ("flags", "usual_step"), [([], 20), (["--erase", "--raw-path", "raw"], 52)], ids=["merge", "erase"]
)
def test_a_kill_changes_no_table_and_the_next_run_finishes_the_job(aged, tmp_path, flags, usual_step):
    for step in itertools.count(1, KILL_EVERY) if KILL_EVERY else [usual_step]:
        home = copy_of(aged.home, tmp_path / str(step))
        command = [sys.executable, Path(__file__).with_name("killed.py"), step, "compact", "--data", "data", *flags]
        result = run(*command, cwd=home, check=False)
        if result.returncode == 0 and KILL_EVERY and step > 1:
            print(f"The last kill was at step {step - KILL_EVERY}.")
            break
        assert result.returncode == -signal.SIGKILL, result.stderr
        assert tables(home / "data") == aged.tables
        if flags:
            assert replayed(aged, home) == aged.tables
            assert erase(home).warnings == []
            assert files_with("A secret plan", home) == []
            assert replayed(aged, home) == aged.tables
        else:
            merge(home)
            for stream in "issues", "status_segments":
                assert stored_rows(home, stream) == stored_rows(aged.home, stream)
        assert tables(home / "data") == aged.tables


def test_a_transform_starts_again_if_its_files_go(aged, home, monkeypatch):
    attempts = []

    def add_sources_and_compact(*arguments, add_sources=database.add_sources):
        add_sources(*arguments)
        attempts.append(attempts or merge(home))

    monkeypatch.setattr(database, "add_sources", add_sources_and_compact)
    settings = {
        "data": str(home / "data"),
        "database": "flow.duckdb",
        "started": dataset.STARTED,
        "min_started_coverage": 0,
    }
    database.build(Definitions.load(settings))
    assert len(attempts) == 2
    assert query("flow.duckdb", "select count(*) from jira_issues") == [(len(aged.tables["jira_issues"]),)]


def test_a_listing_that_a_compaction_cuts_through_is_not_believed(aged, home, monkeypatch):
    def find_nothing_once(data, folder, suffix, find=Folder.find):
        if folder == "field_changes":
            monkeypatch.setattr(Folder, "find", find)
            return []
        return find(data, folder, suffix)

    monkeypatch.setattr(Folder, "find", find_nothing_once)
    assert tables(home / "data") == aged.tables


def test_two_compactions_that_cannot_see_each_others_lock_lose_nothing(aged, home, monkeypatch):
    def let_another_overtake(data, rewrites, publish=rewriting.publish):
        monkeypatch.setattr(rewriting, "publish", publish)
        (home / "elsewhere").mkdir()
        monkeypatch.setattr(compaction, "workspace", lambda _: nullcontext(home / "elsewhere"))
        merge(home)
        return publish(data, rewrites)

    monkeypatch.setattr(rewriting, "publish", let_another_overtake)
    merge(home)
    assert len(list(home.glob("data/issues/*/*/compacted-*"))) == 2
    assert tables(home / "data") == aged.tables


def test_the_command_waits_for_another_on_the_same_machine(home):
    (home / "meltano.yml").write_text("plugins: {utilities: [{name: jira-flow, config: {data: data}}]}")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    lock = FileLock(home / "data/.compaction/lock")
    lock.acquire()
    with subprocess.Popen(["jira-flow", "compact"], cwd=home / "raw", **pipes) as waiting:  # Below the project's root.
        try:
            assert "Waiting for another compaction" in waiting.stderr.readline()
            assert not list(home.glob("data/*/*/*/compacted-*"))
        finally:
            lock.release()
        assert waiting.communicate()[0].startswith("Merged")


def test_on_s3(aged, tmp_path, monkeypatch):
    endpoint = f"http://127.0.0.1:{free_port()}"
    variables = {"AWS_ENDPOINT_URL": endpoint, "AWS_ACCESS_KEY_ID": "x", "AWS_SECRET_ACCESS_KEY": "x"}
    variables |= {"AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(s3fs.S3FileSystem, "cachable", False)  # Another test's client has another endpoint.
    server = ["moto_server", "-H", "127.0.0.1", "-p", endpoint.rpartition(":")[2]]
    with subprocess.Popen(server, stderr=subprocess.DEVNULL) as s3:
        try:
            wait_for(lambda: requests.put(f"{endpoint}/aged", timeout=5).ok, requests.ConnectionError)
            store = s3fs.S3FileSystem(use_listings_cache=False)
            store.put(f"{aged.home}/", "aged", recursive=True)
            data = Folder("s3://aged/data", "--data")
            compact.compact(data)
            assert len(store.find("aged/data/issues")) == 2
            compact.erase(data, Folder("s3://aged/raw", "raw_path"))
            store.get("aged/", f"{tmp_path}/", recursive=True)
        finally:
            s3.kill()
    assert files_with("A secret plan", tmp_path) == []
    assert tables(tmp_path / "data") == aged.tables == replayed(aged, tmp_path)

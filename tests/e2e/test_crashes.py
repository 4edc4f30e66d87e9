import gzip
import signal
import subprocess
import sys

import pyarrow.parquet as pq
import pytest
from harness import run, wait_for

from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.server import Latency


def start(tap_command, loader_command):
    tap = subprocess.Popen(tap_command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    loader = subprocess.Popen(loader_command, stdin=tap.stdout, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    tap.stdout.close()
    return {"tap": tap, "loader": loader}


def finish(pipeline, processes):
    pipeline.keep_state(processes["loader"].communicate(timeout=120)[0])
    return {name: process.wait(120) for name, process in processes.items()}


# Runs an executable that is killed when half of its nth file has been written.
DIES_IN_A_WRITE = """
import itertools, os, pathlib, signal, sys
from tap_jira_flow import executables

executable, fatal_write = sys.argv.pop(1), int(sys.argv.pop(1))
writes, write_bytes = itertools.count(1), pathlib.Path.write_bytes

def write_or_die(path, content):
    if next(writes) == fatal_write:
        write_bytes(path, content[: len(content) // 2])
        os.kill(os.getpid(), signal.SIGKILL)
    return write_bytes(path, content)

pathlib.Path.write_bytes = write_or_die
getattr(executables, executable)()
"""


def assert_no_torn_file(home):
    assert all(gzip.decompress(path.read_bytes()) for path in home.glob("raw/**/*.gz"))
    assert all(pq.ParquetFile(path).read() for path in home.glob("data/**/*.parquet"))


def killed_in_a_write(executable, number, command, stdin=""):
    result = run(sys.executable, "-c", DIES_IN_A_WRITE, executable, number, *command[1:], stdin=stdin, check=False)
    assert result.returncode == -signal.SIGKILL
    return result.stdout.encode()


def test_a_kill_inside_a_write_tears_no_file_and_releases_no_state(serve):
    pipeline = serve(30)
    killed_in_a_write("tap", 2, pipeline.tap_command(max_concurrency=1))
    messages = pipeline.extract().text.decode()
    assert killed_in_a_write("parquet_loader", 3, pipeline.loader_command(), messages) == b""
    assert len(list(pipeline.home.glob("data/**/*.parquet"))) == 2
    assert all(list(pipeline.home.glob(f"{folder}/**/.*.tmp")) for folder in ("raw", "data"))
    assert_no_torn_file(pipeline.home)
    pipeline.sync()
    pipeline.sync(replay=True)
    pipeline.assert_exact()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("victim", "how"), [("tap", signal.SIGKILL), ("loader", signal.SIGKILL), ("tap", signal.SIGTERM)]
)
def test_a_killed_run_is_no_success_and_the_next_makes_it_whole(serve, victim, how):
    pipeline = serve(1500)
    pipeline.jira.api.ids_per_page = 50
    pipeline.jira.latency = Latency(request=0.03)
    processes = start(pipeline.tap_command(), pipeline.loader_command())
    wait_for(lambda: len(pipeline.jira.requests) > 40)
    processes[victim].send_signal(how)
    assert finish(pipeline, processes)["tap"] != 0
    assert_no_torn_file(pipeline.home)
    pipeline.jira.latency = Latency()
    pipeline.sync()
    pipeline.assert_exact()


@pytest.mark.slow
def test_two_runs_at_once_share_their_folders_safely(serve):
    pipeline = serve(800)
    commands = pipeline.tap_command(), pipeline.loader_command()
    runs = [start(*commands), start(*commands)]
    wait_for(lambda: "issue/bulkfetch" in pipeline.routes())
    pipeline.site.edit(20_001, status=dataset.BLOCKED)
    assert [finish(pipeline, each) for each in runs] == [{"tap": 0, "loader": 0}] * 2
    assert_no_torn_file(pipeline.home)
    pipeline.sync()
    pipeline.assert_exact()

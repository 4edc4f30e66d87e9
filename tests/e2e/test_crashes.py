import gzip
import signal
import subprocess

import pyarrow.parquet as pq
import pytest
from harness import wait_for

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


def assert_no_torn_file(home):
    assert all(gzip.decompress(path.read_bytes()) for path in home.glob("raw/**/*.gz"))
    assert all(pq.ParquetFile(path).read() for path in home.glob("data/**/*.parquet"))


@pytest.mark.parametrize(
    ("victim", "how"), [("tap", signal.SIGKILL), ("loader", signal.SIGKILL), ("tap", signal.SIGTERM)]
)
def test_a_killed_run_is_no_success_and_the_next_makes_it_whole(serve, victim, how):
    pipeline = serve(1500)
    pipeline.jira.api.ids_per_page, pipeline.jira.latency = 50, Latency(request=0.03)
    processes = start(pipeline.tap_command(), pipeline.loader_command())
    wait_for(lambda: len(pipeline.jira.requests) > 40)
    processes[victim].send_signal(how)
    assert finish(pipeline, processes)["tap"] != 0
    assert_no_torn_file(pipeline.home)
    pipeline.jira.latency = Latency()
    pipeline.sync()
    pipeline.assert_exact()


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

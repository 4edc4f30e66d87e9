"""A simulated site with a folder to work in, and the means to time commands against it."""

from __future__ import annotations

import gc
import json
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import psutil

from tap_jira_flow.commands.demo.run import meltano_environment
from tap_jira_flow.simulator import company, dataset, server
from tap_jira_flow.simulator.exchange import Answer, Request
from tap_jira_flow.simulator.site import SimulatedSite

LATENCY = server.Latency(request=0.2, issue=0.001, history=0.0001)
CONNECTIONS = 8
TAP = "tap-jira-flow --config tap.json"
LOADER = "target-jira-flow-parquet --config loader.json"
PIPE = f"{TAP} | {LOADER}"
REPORT = "jira-flow report --database flow.duckdb --output report.html"


@dataclass
class Timing:
    seconds: float
    requests: int
    megabytes: int  # The peak resident memory of all its processes together.
    needed_seconds: float  # What the latency of its requests comes to, if every connection is always busy.


class Bench:
    def __init__(self, jira: server.DemoJira, home: Path) -> None:
        self.jira = jira
        self.home = home
        self._latencies: list[float] = []
        jira.interfere = self._note_latency
        self.environment = meltano_environment(jira)
        start_date = f"{company.DAYS + 10} days ago"  # So that every issue is in scope.
        self.environment["TAP_JIRA_FLOW_START_DATE"] = start_date
        scope = {"project_keys": list(jira.site.projects), "start_date": start_date}
        self.save("tap.json", scope | {"raw_path": "raw"})
        self.save("loader.json", {"destination_path": "data"})

    def save(self, name: str, value: object) -> None:
        (self.home / name).write_text(json.dumps(value))

    def time(self, command: str, **variables: str) -> Timing:
        """Runs a shell command, with its output in the file `out`."""
        self.jira.requests.clear()
        self._latencies.clear()
        with (self.home / "out").open("wb") as out, (self.home / "log").open("wb") as log:
            options = {"cwd": self.home, "env": self.environment | variables, "stdout": out, "stderr": log}
            with ThreadPoolExecutor(1) as watcher:
                began = time.monotonic()
                shell = subprocess.Popen(["bash", "-o", "pipefail", "-c", f"{command} && true"], **options)
                megabytes = watcher.submit(_peak_megabytes, shell)
                shell.wait()
                seconds = time.monotonic() - began
        if shell.returncode:
            raise subprocess.SubprocessError((self.home / "log").read_text()[-2000:])
        return Timing(seconds, len(self.jira.requests), megabytes.result(), sum(self._latencies) / CONNECTIONS)

    def _note_latency(self, _: Request, answer: Answer) -> Answer:
        self._latencies.append(self.jira.latency.of(answer))
        return answer

    def output(self) -> str:
        """What the last command printed."""
        return (self.home / "out").read_text()

    def incomplete(self, changes_seen: Mapping[str, int]) -> int:
        """How many issues have lost or gained a status change."""
        count = 0
        for issue in self.jira.site.issues.values():
            status_changes = [change for change in issue.history if change.new]
            count += changes_seen.get(str(issue.id), 0) != len(status_changes)
        return count

    def changes_loaded(self) -> dict[str, int]:
        segments = f"{self.home}/data/status_segments/**/*.parquet"
        query = "select issue_id, max(segment_index) from read_parquet(?) group by issue_id"
        return dict(duckdb.execute(query, [segments]).fetchall())


def _peak_megabytes(shell: subprocess.Popen[bytes]) -> int:
    """Looking takes a share of the two cores, so it grows rarer as the command goes on."""
    peak_bytes = 0
    pause_seconds = 0.02
    while shell.returncode is None:
        with suppress(psutil.Error):
            processes = psutil.Process(shell.pid).children(recursive=True)
            peak_bytes = max(peak_bytes, sum(process.memory_info().rss for process in processes))
        time.sleep(pause_seconds)
        pause_seconds = min(pause_seconds * 1.2, 0.25)
    return peak_bytes >> 20


@contextmanager
def plain_bench(issues: int, seed: int, *, latency: bool, **options: Any) -> Iterator[Bench]:
    """Four projects with long histories, for comparing clients."""
    with _serving(dataset.generate(issues, seed=seed), latency=latency, **options) as bench:
        yield bench


@contextmanager
def company_bench(issues: int, seed: int, *, latency: bool, projects: int) -> Iterator[Bench]:
    """The demo's company, with sprints, epics and field histories, and its definitions in the environment."""
    gc.disable()  # Else the simulator spends most of its time looking through a million issues for garbage.
    site = company.generate(issues, seed=seed, projects=projects)
    gc.freeze()
    gc.enable()
    with _serving(site, latency=latency) as bench:
        for name, value in company.definitions(company.scope(site)).items():
            bench.environment[f"JIRA_FLOW_{name.upper()}"] = value if isinstance(value, str) else json.dumps(value)
        yield bench
    gc.unfreeze()


@contextmanager
def _serving(site: SimulatedSite, *, latency: bool, **options: Any) -> Iterator[Bench]:
    with server.DemoJira(site, **options) as jira, tempfile.TemporaryDirectory() as home:
        jira.latency = LATENCY if latency else server.Latency()
        yield Bench(jira, Path(home))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))

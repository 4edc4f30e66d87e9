"""A simulated site with a folder to work in, and the means to time commands against it."""

from __future__ import annotations

import gc
import json
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import psutil

from tap_jira_flow.demo import meltano_environment
from tap_jira_flow.simulator import company, dataset, server
from tap_jira_flow.simulator.site import Site

LATENCY = server.Latency(request=0.2, issue=0.001, history=0.0001)
TAP = "tap-jira-flow --config tap.json"
LOADER = "target-jira-flow-parquet --config loader.json"
PIPE = f"{TAP} | {LOADER}"
TRANSFORM = "jira-flow transform --data data --database flow.duckdb"
REPORT = "jira-flow report --database flow.duckdb --output report.html"


@dataclass
class Timing:
    seconds: float
    requests: int
    megabytes: dict[str, int]  # The peak resident memory of each program.


class Bench:
    def __init__(self, jira: server.DemoJira, home: Path) -> None:
        self.jira = jira
        self.home = home
        self.environment = meltano_environment(jira)
        scope = {"project_keys": list(jira.site.projects), "start_date": f"{company.DAYS + 10} days ago"}
        self.save("tap.json", scope | {"raw_path": "raw"})
        self.save("loader.json", {"destination_path": "data"})

    def save(self, name: str, value: object) -> None:
        (self.home / name).write_text(json.dumps(value))

    def time(self, command: str, **variables: str) -> Timing:
        """Runs a shell command, with its output in the file `out`."""
        self.jira.requests.clear()
        peaks = Counter[str]()
        with (self.home / "out").open("wb") as out, (self.home / "log").open("wb") as log:
            options = {"cwd": self.home, "env": self.environment | variables, "stdout": out, "stderr": log}
            began = time.monotonic()
            shell = psutil.Popen(["bash", "-o", "pipefail", "-c", f"{command} && true"], **options)
            watched = []
            looked_at = began - 1
            while shell.poll() is None:
                with suppress(psutil.Error):
                    if time.monotonic() > looked_at + (1 if watched else 0.05):
                        watched = shell.children()
                        looked_at = time.monotonic()
                    for child in watched:
                        peaks[child.name()] = max(peaks[child.name()], child.memory_info().rss >> 20)
                time.sleep(0.01)
        if shell.returncode:
            raise subprocess.SubprocessError((self.home / "log").read_text()[-2000:])
        return Timing(time.monotonic() - began, len(self.jira.requests), dict(peaks))

    def incomplete(self, changes_seen: Mapping[str, int]) -> int:
        """How many issues have lost or gained a status change."""
        issues = self.jira.site.issues.values()
        return sum(changes_seen.get(str(i.id), 0) != sum(bool(change.new) for change in i.history) for i in issues)

    def changes_loaded(self) -> dict[str, int]:
        segments = f"{self.home}/data/status_segments/**/*.parquet"
        return dict(
            duckdb.execute("select issue_id, max(segment_index) from read_parquet(?) group by 1", [segments]).fetchall()
        )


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
def _serving(site: Site, *, latency: bool, **options: Any) -> Iterator[Bench]:
    with server.DemoJira(site, **options) as jira, tempfile.TemporaryDirectory() as home:
        jira.latency = LATENCY if latency else server.Latency()
        yield Bench(jira, Path(home))


def row(*cells: object) -> None:
    print("|", " | ".join(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in cells), "|", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    row(*["---"] * len(columns))

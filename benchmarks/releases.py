"""Times `sync` with nothing new beside another release's, on one simulated site."""

from __future__ import annotations

import json
import os
import shlex
import statistics
import sysconfig
from pathlib import Path

from bench import Bench, Timing, company_bench, heading, row


def compare(other: Path, issues: int, rounds: int, seed: int) -> None:
    """`other` is the folder of that release's executables. The two take turns, so that a busy minute slows both."""
    releases = {"other": other.absolute(), "this": Path(sysconfig.get_path("scripts"))}
    projects = 200 if issues >= 100_000 else 5
    with company_bench(issues, seed, latency=False, projects=projects) as site:
        _leave_out_service_levels(site)
        title = f"`sync` with nothing new, {len(site.jira.site.issues):,} issues in {projects} projects"
        heading(title, "Release", "Run", "Seconds", "Requests", "Peak memory, MB")
        for name, executables in releases.items():
            (site.home / name).mkdir()
            _sync(site, name, executables)
        timings: dict[str, list[Timing]] = {name: [] for name in releases}
        for number in range(1, rounds + 1):
            for name, executables in releases.items():
                timing = _sync(site, name, executables)
                timings[name].append(timing)
                row(name, number, timing.seconds, timing.requests, timing.megabytes)
    seconds = {name: statistics.median(each.seconds for each in runs) for name, runs in timings.items()}
    megabytes = {name: max(each.megabytes for each in runs) for name, runs in timings.items()}
    row("this / other", "median, peak", seconds["this"] / seconds["other"], "", megabytes["this"] / megabytes["other"])


def _leave_out_service_levels(site: Bench) -> None:
    """Both get the same definitions, and 0.2.0 knows neither targets nor working hours."""
    del site.environment["JIRA_FLOW_TARGETS"]
    overrides = json.loads(site.environment["JIRA_FLOW_OVERRIDES"])
    site.environment["JIRA_FLOW_OVERRIDES"] = json.dumps([each for each in overrides if "working_hours" not in each])


def _sync(site: Bench, folder: str, executables: Path) -> Timing:
    jira_flow = shlex.quote(str(executables / "jira-flow"))
    path = os.pathsep.join([str(executables), site.environment["PATH"]])
    return site.time(f"cd {folder} && {jira_flow} sync --config ../tap.json", PATH=path)

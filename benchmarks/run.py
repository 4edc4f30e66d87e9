"""Times tap-jira-flow on the simulated Jira, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import shutil
from pathlib import Path

import commands
import hourly
import peers
import releases
import report

SECTIONS = {
    "peers": peers.cloud,
    "datacenter": peers.data_center,
    "processing": peers.processing,
    "commands": commands.with_latency,
    "small": commands.small,
    "scale": commands.scale,
    "million": commands.million,
    "report": report.section,
    "age": lambda seed: hourly.main(["--seed", str(seed)]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section alone; repeatable")
    parser.add_argument("--seed", type=int, default=7)
    beside = parser.add_argument_group("in place of the sections: a sync with nothing new, beside another release's")
    beside.add_argument("--against", type=Path, metavar="BIN", help="the folder with that release's jira-flow")
    beside.add_argument("--issues", type=int, default=100_000)
    beside.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if not arguments.against:
        for name in arguments.only or SECTIONS:
            SECTIONS[name](arguments.seed)
    elif shutil.which("jira-flow", path=arguments.against):
        releases.compare(arguments.against, arguments.issues, arguments.rounds, arguments.seed)
    else:
        parser.error(f"{arguments.against} has no jira-flow")

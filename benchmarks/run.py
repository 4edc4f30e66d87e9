"""Times tap-jira-flow on the simulated Jira, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse

import commands
import hourly
import peers
import report

SECTIONS = {
    "peers": peers.cloud,
    "datacenter": peers.data_center,
    "processing": peers.processing,
    "commands": commands.with_latency,
    "scale": commands.scale,
    "million": commands.million,
    "report": report.section,
    "age": lambda seed: hourly.main(["--seed", str(seed)]),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section alone; repeatable")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    for name in arguments.only or SECTIONS:
        SECTIONS[name](arguments.seed)

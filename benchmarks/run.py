"""Times tap-jira-flow on the simulated Jira, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import json
import shutil
import ssl
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import hourly
import trustme
from bench import LOADER, PIPE, REPORT, TRANSFORM, Bench, Timing, company_bench, heading, plain_bench, row
from confluent_kafka import Producer

from tap_jira_flow.simulator import server

CLIENTS = Path(__file__).with_name("clients.py")
PEER_COLUMNS = "Client", "Seconds", "Times ours", "Requests", "Issues with wrong transitions"


def compare(site: Bench, clients: dict[str, tuple[str, str]]) -> Timing:
    ours = site.time(PIPE)
    row(
        "`tap-jira-flow` into the Parquet loader",
        ours.seconds,
        1.0,
        ours.requests,
        site.incomplete(site.changes_loaded()),
    )
    for label, (python, name) in clients.items():
        theirs = site.time(f"{python} {CLIENTS} {name} {site.jira.url} {server.TOKEN}")
        wrong = site.incomplete(json.loads((site.home / "out").read_text()))
        row(label, theirs.seconds, theirs.seconds / ours.seconds, theirs.requests, wrong)
    return ours


def peers(seed: int) -> None:
    heading("Cloud, 10,000 issues, with latency", *PEER_COLUMNS)
    with plain_bench(10_000, seed, latency=True) as site:
        site.time("uv venv -q peers && uv pip install -q --python peers/bin/python jira tap-jira==2.6.0")
        clients = {
            "Download only, bulk routes, 8 connections": (sys.executable, "parallel"),
            "Download only, bulk routes, one connection": (sys.executable, "sequential"),
            "The usual recipe on the `jira` library": ("peers/bin/python", "recipe"),
        }
        singer_io(site, compare(site, clients))


def singer_io(site: Bench, ours: Timing) -> None:
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)  # It insists on HTTPS.
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    # It heeds no setting for a CA, so the CA goes into its own environment's bundle, which uv links to its cache.
    (bundle := next(site.home.glob("peers/lib/*/site-packages/certifi/cacert.pem"))).unlink()
    authority.cert_pem.write_to_path(bundle)
    with server.DemoJira(site.jira.site, tls=tls) as jira:
        jira.latency, secure = site.jira.latency, Bench(jira, site.home)
        config = {"base_url": jira.url, "username": server.EMAIL, "password": server.TOKEN, "user_agent": "benchmark"}
        secure.save("peer.json", config | {"start_date": "2000-01-01T00:00:00Z"})
        tap = "peers/bin/tap-jira --config peer.json"
        secure.time(f"{tap} --discover")
        catalog = json.loads((site.home / "out").read_text())
        for stream in catalog["streams"]:
            for entry in stream["metadata"]:
                entry["metadata"]["selected"] = stream["stream"] in {"issues", "changelogs"}
        secure.save("catalog.json", catalog)
        theirs = secure.time(f"{tap} --properties catalog.json")
    messages = map(json.loads, (site.home / "out").read_text().splitlines())
    histories = [
        message["record"] for message in messages if message["type"] == "RECORD" and message["stream"] == "changelogs"
    ]
    seen = Counter(
        history["issueId"] for history in histories for item in history["items"] if item["field"] == "status"
    )
    row(
        "singer-io's `tap-jira` 2.6.0",
        theirs.seconds,
        theirs.seconds / ours.seconds,
        theirs.requests,
        site.incomplete(seen),
    )


def datacenter(seed: int) -> None:
    heading("Data Center, 10,000 issues, with latency", *PEER_COLUMNS)
    with plain_bench(10_000, seed, latency=True, is_cloud=False) as site:
        compare(site, {"Download only, offsets, one connection": (sys.executable, "offsets")})


def processing(seed: int) -> None:
    heading("Cloud, 100,000 issues, no latency", *PEER_COLUMNS)
    with plain_bench(100_000, seed, latency=False) as site:
        compare(site, {"Download only, bulk routes, 8 connections": (sys.executable, "parallel")})


def commands(seed: int) -> None:
    heading("Cloud, 10,000 issues, with latency", "Projects", "Command", "Seconds", "Requests")
    for projects in 5, 200:
        with company_bench(10_000, seed, latency=True, projects=projects) as site:
            for label, timing in _each_command(site):
                row(projects, label, timing.seconds, timing.requests)


def _each_command(site: Bench) -> Iterator[tuple[str, Timing]]:
    yield "`jira-flow init`", site.time("jira-flow init . < /dev/null")
    yield "`jira-flow check`", site.time("jira-flow check")
    yield "`jira-flow sync`, first run", site.time("jira-flow sync")
    site.time("jira-flow sync")  # It reads the last hours' versions once more.
    yield "`jira-flow sync`, nothing new", site.time("jira-flow sync")
    yield "`jira-flow verify`", site.time("jira-flow verify")
    site.time("meltano state list")
    yield "`meltano run flow`, first run", site.time("meltano run flow")
    yield "`meltano run flow`, nothing new", site.time("meltano run flow")
    yield "`jira-flow collect --once`, all changed", collect(site)
    yield "`jira-flow sql`", site.time("jira-flow sql --dialect postgres")
    yield "`jira-flow dbt`", site.time("jira-flow dbt dbt")
    yield "`jira-flow --help`", site.time("jira-flow --help")


def collect(site: Bench) -> Timing:
    cluster, jira = Producer({"test.mock.num.brokers": 3, "log_level": 0}), site.jira.site
    brokers = ",".join(f"{each.host}:{each.port}" for each in cluster.list_topics("raw_events").brokers.values())
    jira.put(*(replace(issue, updated=jira.now() - 60_000) for issue in jira.issues.values()))
    timing = site.time("jira-flow collect --once", KAFKA_BOOTSTRAP_SERVERS=brokers)
    if f"Published {len(jira.issues)} events" not in (site.home / "log").read_text():
        raise RuntimeError("The collector did not publish every issue.")
    return timing


def scale(seed: int, sizes: Sequence[int] = (1000, 100_000)) -> None:
    heading("Cloud, no latency", "Issues", "Command", "Seconds", "Peak memory, MB")
    for issues in sizes:
        with company_bench(issues, seed, latency=False, projects=min(issues // 200, 200)) as site:
            for label, timing in _each_step(site):
                memory = " + ".join(map(str, timing.megabytes.values()))
                row(f"{len(site.jira.site.issues):,}", label, timing.seconds, memory)


def million(seed: int) -> None:
    scale(seed, [1_000_000])


def _each_step(site: Bench) -> Iterator[tuple[str, Timing]]:
    yield "Tap into loader", site.time(PIPE)
    if site.incomplete(site.changes_loaded()):
        raise RuntimeError("The timelines are not complete.")
    yield "`transform`", site.time(TRANSFORM)
    timing = site.time(REPORT)
    size = sum(path.stat().st_size for path in site.home.rglob("*.html"))
    yield f"`report` ({size / 1e6:.1f} MB)", timing
    yield "`explain`", site.time("jira-flow explain PAY-20 --database flow.duckdb")
    yield "`forecast`", site.time("jira-flow forecast --project PAY --database flow.duckdb")
    yield "`export`, CSV", site.time("jira-flow export --database flow.duckdb --output stages.csv")
    yield "`compact`", site.time("jira-flow compact --data data")
    if len(site.jira.site.issues) < 200_000:
        site.save("replay.json", {"replay": True, "raw_path": "raw"})
        yield "Replay, tap alone", site.time("tap-jira-flow --config replay.json > messages")
        shutil.rmtree(site.home / "data")
        yield "Loader alone", site.time(f"{LOADER} < messages")
        yield "`collect --once`", collect(site)


def age(seed: int) -> None:
    hourly.main(["--seed", str(seed)])


SECTIONS = {section.__name__: section for section in (peers, datacenter, processing, commands, scale, million, age)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=SECTIONS, help="run this section alone; repeatable")
    parser.add_argument("--seed", type=int, default=7)
    arguments = parser.parse_args()
    for name in arguments.only or SECTIONS:
        SECTIONS[name](arguments.seed)

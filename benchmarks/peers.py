"""Times the tap and loader beside other ways to read the same issues, and counts what each one loses."""

from __future__ import annotations

import json
import ssl
import sys
from collections import Counter
from pathlib import Path

import trustme
from bench import PIPE, Bench, Timing, heading, plain_bench, row

from tap_jira_flow.simulator import server

CLIENTS = Path(__file__).with_name("clients.py")
COLUMNS = "Client", "Seconds", "Time, relative to ours", "Requests", "Issues with wrong transitions"
PEERS_PYTHON = "peers/bin/python"


def cloud(seed: int) -> None:
    heading("Cloud, 10,000 issues, with latency", *COLUMNS)
    with plain_bench(10_000, seed, latency=True) as site:
        site.time(f"uv venv -q peers && uv pip install -q --python {PEERS_PYTHON} jira tap-jira==2.6.0")
        ours = _time_ours(site)
        _time_client(site, ours, "Download only, bulk routes, 8 connections", "parallel")
        _time_client(site, ours, "Download only, bulk routes, one connection", "sequential")
        _time_client(site, ours, "The usual recipe on the `jira` library", "recipe", PEERS_PYTHON)
        _time_singer_io(site, ours)


def data_center(seed: int) -> None:
    heading("Data Center, 10,000 issues, with latency", *COLUMNS)
    with plain_bench(10_000, seed, latency=True, is_cloud=False) as site:
        ours = _time_ours(site)
        _time_client(site, ours, "Download only, offsets, one connection", "offsets")


def processing(seed: int) -> None:
    heading("Cloud, 100,000 issues, no latency", *COLUMNS)
    with plain_bench(100_000, seed, latency=False) as site:
        ours = _time_ours(site)
        _time_client(site, ours, "Download only, bulk routes, 8 connections", "parallel")


def _time_ours(site: Bench) -> Timing:
    ours = site.time(PIPE)
    _print("`tap-jira-flow` into the Parquet loader", ours, ours, site.incomplete(site.changes_loaded()))
    return ours


def _time_client(site: Bench, ours: Timing, label: str, name: str, python: str = sys.executable) -> None:
    theirs = site.time(f"{python} {CLIENTS} {name} {site.jira.url} {server.TOKEN}")
    _print(label, theirs, ours, site.incomplete(json.loads(site.output())))


def _time_singer_io(site: Bench, ours: Timing) -> None:
    tap = "peers/bin/tap-jira --config peer.json"
    with server.DemoJira(site.jira.site, tls=_tls_for_singer_io(site)) as jira:
        jira.latency = site.jira.latency
        secure = Bench(jira, site.home)
        config = {"base_url": jira.url, "username": server.EMAIL, "password": server.TOKEN, "user_agent": "benchmark"}
        secure.save("peer.json", config | {"start_date": "2000-01-01T00:00:00Z"})
        secure.time(f"{tap} --discover")
        catalog = json.loads(secure.output())
        for stream in catalog["streams"]:
            for entry in stream["metadata"]:
                entry["metadata"]["selected"] = stream["stream"] in {"issues", "changelogs"}
        secure.save("catalog.json", catalog)
        theirs = secure.time(f"{tap} --properties catalog.json")
    seen = Counter[str]()
    for message in map(json.loads, site.output().splitlines()):
        if message["type"] == "RECORD" and message["stream"] == "changelogs":
            history = message["record"]
            seen[history["issueId"]] += sum(item["field"] == "status" for item in history["items"])
    _print("singer-io's `tap-jira` 2.6.0", theirs, ours, site.incomplete(seen))


def _tls_for_singer_io(site: Bench) -> ssl.SSLContext:
    """It insists on HTTPS, and heeds no setting for a CA. So the CA goes into its own environment's bundle."""
    authority = trustme.CA()
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(tls)
    bundle = next(site.home.glob("peers/lib/*/site-packages/certifi/cacert.pem"))
    bundle.unlink()  # uv links it to its cache.
    authority.cert_pem.write_to_path(bundle)
    return tls


def _print(label: str, theirs: Timing, ours: Timing, wrong_issues: int) -> None:
    row(label, theirs.seconds, theirs.seconds / ours.seconds, theirs.requests, wrong_issues)

"""Times every command on the demo's company, which has sprints and field history."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from dataclasses import replace

from bench import LOADER, PIPE, Bench, Timing, company_bench, heading, row
from confluent_kafka import Producer

Timings = Iterator[tuple[str, Timing]]


def with_latency(seed: int) -> None:
    for projects in 5, 200:
        _table(10_000, projects, seed, latency=True)


def small(seed: int) -> None:
    _table(1000, 5, seed, latency=False)


def scale(seed: int) -> None:
    _table(100_000, 200, seed, latency=False)


def million(seed: int) -> None:
    _table(1_000_000, 200, seed, latency=False)


def _table(issues: int, projects: int, seed: int, *, latency: bool) -> None:
    with company_bench(issues, seed, latency=latency, projects=projects) as site:
        about = f"{len(site.jira.site.issues):,} issues in {projects} projects, {'with' if latency else 'no'} latency"
        heading(about, "Command", "Seconds", "Requests", "Seconds that they need", "Peak memory, MB")
        for part in _the_job, _its_results, _for_other_tools, _the_plugins, _through_meltano, _the_collector:
            for label, timing in part(site):
                row(label, timing.seconds, timing.requests, timing.needed_seconds, timing.megabytes)


def _the_job(site: Bench) -> Timings:
    yield "`init`", site.time("jira-flow init . < /dev/null")
    yield "`check`", site.time("jira-flow check")
    yield "`sync`, first run, to the report", site.time("jira-flow sync")
    yield "`sync`, nothing new", site.time("jira-flow sync")
    yield "`verify`", site.time("jira-flow verify")


def _its_results(site: Bench) -> Timings:
    yield "`transform`", site.time("jira-flow transform")
    yield "`report`", site.time("jira-flow report")
    yield "`explain`", site.time("jira-flow explain PAY-20")
    yield "`forecast`", site.time("jira-flow forecast --project PAY")
    yield "`digest`", site.time("jira-flow digest")
    yield "`digest`, one project", site.time("jira-flow digest --project PAY")
    yield "`compact`", site.time("jira-flow compact")


def _for_other_tools(site: Bench) -> Timings:
    yield "`--help`", site.time("jira-flow --help")
    yield "`export`, CSV", site.time("jira-flow export --output stages.csv")
    yield "`export --all`", site.time("jira-flow export --all --output tables")
    yield "`sql`", site.time("jira-flow sql --dialect postgres")
    yield "`dbt`", site.time("jira-flow dbt dbt")
    yield "`dbt --sources`", site.time("jira-flow dbt dbt --sources")
    yield "`plugins`", site.time("jira-flow plugins")
    yield "`watch`, around a command that does nothing", site.time("jira-flow watch true")
    yield "`mcp`, from its start to the answer to one query", _one_query(site)


def _one_query(site: Bench) -> Timing:
    """The server drops an unanswered call when its input ends, so that stays open until the answer is there."""
    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    sql = "select project_key, median(cycle_business_days) from flow_cohort group by all"
    messages = [
        {"id": 1, "method": "initialize", "params": greeting},
        {"method": "notifications/initialized"},
        {"id": 2, "method": "tools/call", "params": {"name": "query", "arguments": {"sql": sql}}},
    ]
    (site.home / "calls").write_text("".join(json.dumps({"jsonrpc": "2.0", **each}) + "\n" for each in messages))
    timing = site.time("coproc jira-flow mcp; cat calls >&${COPROC[1]}; head -2 <&${COPROC[0]}; kill $COPROC_PID")
    if "Rows: " not in site.output():
        raise RuntimeError(f"The query was not answered: {site.output()[-500:]}")
    return timing


def _the_plugins(site: Bench) -> Timings:
    yield "Tap into loader", site.time(PIPE)
    if site.incomplete(site.changes_loaded()):
        raise RuntimeError("The timelines are not complete.")
    site.save("replay.json", {"replay": True, "raw_path": "raw"})
    yield "Replay, tap alone", site.time("tap-jira-flow --config replay.json > messages")
    yield "Loader alone", site.time(f"{LOADER} < messages")
    (site.home / "messages").unlink()
    timing = site.time("tap-jira-flow-tables | wc -l")
    yield f"Tap of the finished tables alone, {int(site.output()):,} messages", timing


def _through_meltano(site: Bench) -> Timings:
    shutil.rmtree(site.home / "output")
    site.time("meltano state list")  # Meltano makes its database once.
    yield "`meltano run flow`, first run", site.time("meltano run flow")
    yield "`meltano run flow`, nothing new", site.time("meltano run flow")


def _the_collector(site: Bench) -> Timings:
    cluster = Producer({"test.mock.num.brokers": 3, "log_level": 0})
    brokers = cluster.list_topics("raw_events").brokers.values()
    addresses = ",".join(f"{broker.host}:{broker.port}" for broker in brokers)
    jira = site.jira.site
    a_minute_ago = jira.now() - 60_000
    jira.put(*(replace(issue, updated=a_minute_ago) for issue in jira.issues.values()))
    yield "`resend`, no dead letters", site.time("jira-flow resend", KAFKA_BOOTSTRAP_SERVERS=addresses)
    yield "`collect --once`, all changed", site.time("jira-flow collect --once", KAFKA_BOOTSTRAP_SERVERS=addresses)
    if f"Published {len(jira.issues)} events" not in (site.home / "log").read_text():
        raise RuntimeError("The collector did not publish every issue.")

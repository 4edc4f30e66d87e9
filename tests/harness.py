"""Runs the tap, the loader and the transform against a simulated Jira, in this process or as executables."""

import io
import itertools
import json
import shutil
import socket
import subprocess
import sysconfig
import time
from collections import defaultdict
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from datetime import datetime, timezone
from pathlib import Path

import duckdb
import oracle
import pytest
from stores import Staged

from tap_jira_flow.errors import FlowError
from tap_jira_flow.loaders.parquet import TargetParquet
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import company, dataset, server
from tap_jira_flow.tap import TapJiraFlow
from tap_jira_flow.warehouse import database

BIN = Path(sysconfig.get_path("scripts"))
ROOT = Path(__file__).parent.parent
# It holds most of a gigabyte at once, as the percentiles of a million issues do.
UNSPILLABLE = "select len(list(range)) from range(40_000_000)"
DATA_ROUTES = {"search", "search/jql", "issue/bulkfetch", "changelog/bulkfetch"}


def frozen_site(count, generate=dataset.generate, **options):
    """Its clock starts at noon on 1 October 2026, so that it holds the same issues whenever the tests run."""
    site = generate(count, now=1_790_852_400_000, **options)
    site.clock_offset = 1_790_856_000_000 - site.now()
    return site


def frozen_company(count, **options):
    return frozen_site(count, company.generate, **options)


def quick_first(cases):
    """Marks all the others as slow."""
    first, *others = cases
    return [first, *(pytest.param(case, marks=pytest.mark.slow) for case in others)]


def iso(ms):
    return datetime.fromtimestamp(ms / 1000, timezone.utc).isoformat()


def typed_state(ms):
    return {"bookmarks": {"issues": {"replication_key": "updated", "replication_key_value": iso(ms)}}}


def catalog_of(*selected, without=(), **config):
    catalog = TapJiraFlow(config=config).catalog_dict
    for stream in catalog["streams"]:
        for entry in stream["metadata"]:
            path = ".".join([stream["stream"], *entry["breadcrumb"][1::2]])
            entry["metadata"]["selected"] = stream["stream"] in selected and path not in without
    return catalog


def on_calls(routes, numbers, fault):
    """Interference with the requests to `routes` whose ordinal is in `numbers`."""
    calls = itertools.count()
    return lambda request, answer: (
        fault(request, answer) if request.route in routes and next(calls) in numbers else answer
    )


def captured(action):
    """What `action` wrote to stdout, and the FlowError that ended it, if any."""
    output = io.TextIOWrapper(io.BytesIO(), encoding="utf-8")
    error = None
    with redirect_stdout(output):
        try:
            action()
        except FlowError as raised:
            error = raised
    output.flush()
    return output.buffer.getvalue(), error


def run(*command, stdin="", check=True, **options):
    result = subprocess.run(
        list(map(str, command)), input=stdin, capture_output=True, text=True, timeout=240, **options
    )
    assert result.returncode == 0 or not check, (result.stdout + result.stderr)[-3000:]
    return result


def assert_refused(result, *words):
    assert result.returncode != 0
    assert "Traceback" not in result.stderr
    assert all(word in result.stderr.splitlines()[-1] for word in words), result.stderr[-1000:]


def require(program, path=None):
    return shutil.which(program, path=path) or pytest.skip(f"{program} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, *errors):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with suppress(*errors):
            result = condition()
            if result:
                return result
        time.sleep(0.02)
    raise AssertionError("The condition never came true.")


def query(path, sql):
    with duckdb.connect(path, read_only=True) as connection:
        connection.execute("set timezone = 'UTC'")
        return connection.sql(sql).fetchall()


@dataclass
class Output:
    text: bytes
    error: FlowError | None

    def messages(self, kind):
        return [message for message in map(json.loads, self.text.splitlines()) if message["type"] == kind]

    def records(self, stream="issues"):
        return [message["record"] for message in self.messages("RECORD") if message["stream"] == stream]


class Pipeline:
    def __init__(self, jira, home):
        self.jira = jira
        self.site = jira.site
        self.home = home
        self.state = {}
        self.data = str(home / "data")
        self.database = str(home / "flow.duckdb")
        self.settings = {
            "base_url": jira.url,
            "email": server.EMAIL if jira.api.is_cloud else None,
            "api_token": server.TOKEN,
            "project_keys": list(jira.site.projects),
            "raw_path": str(home / "raw"),
        }

    def extract(self, catalog=None, **settings):
        tap = TapJiraFlow(config=self.settings | settings, state=self.state, catalog=catalog)
        return Output(*captured(tap.sync_all))

    def load(self, text):
        """Keeps the last state that the loader released, as Meltano does."""
        released, error = captured(lambda: TargetParquet(config={"destination_path": self.data}).load(io.BytesIO(text)))
        self.keep_state(released)
        return error

    def keep_state(self, released):
        whole_lines = released.split(b"\n")[:-1]
        if whole_lines:
            self.state = json.loads(whole_lines[-1])

    def sync(self, *, may_fail=False, **settings):
        output = self.extract(**settings)
        assert may_fail or output.error is None, output.error
        assert self.load(output.text) is None
        return output

    def sync_apart(self, state=None, **settings):
        """As under another state id."""
        kept = self.state
        self.state = state or {}
        try:
            return self.sync(**settings)
        finally:
            self.state = kept

    def tap_command(self, **settings):
        return [
            "tap-jira-flow",
            "--config",
            self.save("tap", self.settings | settings),
            "--state",
            self.save("state", self.state),
        ]

    def loader_command(self):
        return ["target-jira-flow-parquet", "--config", self.save("loader", {"destination_path": self.data})]

    def save(self, name, value):
        self.home.mkdir(exist_ok=True)
        path = self.home / f"{name}.json"
        path.write_text(json.dumps(value))
        return str(path)

    def transform(self, **definitions):
        paths = {"data": self.data, "database": self.database}
        return database.build(Definitions.load({**paths, "started": dataset.STARTED, **definitions}))

    def rows(self, sql):
        return query(self.database, sql)

    def routes(self):
        return [request.route for request in self.jira.requests]

    def assert_exact(self, keep=lambda issue: True):
        """The tables hold just those of the site's issues that `keep` accepts, each with its whole timeline."""
        staged = Staged(self.data)
        issues = [issue for issue in self.site.issues.values() if keep(issue)]
        snapshots = staged.rows(
            "select id::int, key, status, assignee, priority, epoch_ms(created), epoch_ms(updated),"
            " epoch_ms(closed_at), team, sprint, story_points from jira_issues order by 1"
        )
        assert snapshots == sorted(
            (
                i.id,
                i.key,
                i.status.name,
                i.assignee,
                i.priority,
                i.created,
                i.updated,
                i.resolved,
                i.team,
                i.sprint,
                i.points,
            )
            for i in issues
        )
        timelines = defaultdict(list)
        for id_, *visit in staged.rows(
            "select issue_id::int, status_id, status, epoch_ms(entered_at), epoch_ms(exited_at)"
            " from jira_status_segments order by segment_index"
        ):
            timelines[id_].append(tuple(visit))
        assert timelines == {issue.id: oracle.visits(issue) for issue in issues}

"""The tools. Their docstrings are what the assistant reads."""

from __future__ import annotations

import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from datetime import date, datetime, timezone
from functools import wraps
from importlib import metadata, resources
from typing import Any

from mcp.server.mcpserver import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

from tap_jira_flow.commands.digest.compose import digest
from tap_jira_flow.commands.explain.facts import read_facts
from tap_jira_flow.commands.explain.words import Explanation
from tap_jira_flow.commands.forecast import issue_count
from tap_jira_flow.commands.forecast.answers import Answers
from tap_jira_flow.commands.forecast.grid import Question
from tap_jira_flow.commands.forecast.subjects import Typed
from tap_jira_flow.commands.mcp import catalog, confined
from tap_jira_flow.errors import FlowError
from tap_jira_flow.notify.message import as_text
from tap_jira_flow.warehouse.reading import opened

MOST_SECONDS = 20

# While one connection is open, DuckDB gives the next the same file, even if a sync has replaced it.
_ONE_AT_A_TIME = threading.Lock()


def server(database: str) -> MCPServer:
    instructions = resources.files(__package__).joinpath("instructions.md").read_text("utf-8")
    version = metadata.version("tap-jira-flow")
    served = MCPServer("jira-flow", instructions=instructions, version=version, log_level="WARNING")
    tools = _Tools(database)
    hints = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    for name in "query", "relations", "columns", "definitions", "explain", "forecast", "digest":
        served.add_tool(_guarded(getattr(tools, name)), annotations=hints, structured_output=False)
    return served


def _guarded(tool: Callable[..., str]) -> Callable[..., str]:
    @wraps(tool)
    def call(**arguments: Any) -> str:
        try:
            with _ONE_AT_A_TIME:
                return tool(**arguments)
        except FlowError as error:
            raise ToolError(str(error)) from None  # The text of any other error is kept from the assistant.

    return call


class _Tools:
    """None keeps the database open after its call."""

    def __init__(self, database: str) -> None:
        self._database = database

    def query(self, sql: str) -> str:
        """Run one read-only SELECT in DuckDB's SQL. Gives the column names and then each row, as JSON lists.

        The last line counts the rows, or says that the answer was CUT. Times are in the report's time zone.
        Limits: 500 rows, 40,000 characters, 20 seconds, 1 GB of memory. There is no access to files or the network.
        """
        with opened(self._database) as connection:
            connection.execute("from flow_sync limit 0")  # A missing or foreign file is named as by every command.
        script = [sys.executable, "-X", "utf8", confined.__file__, self._database]
        try:
            ran = subprocess.run(script, input=sql, capture_output=True, encoding="utf-8", timeout=MOST_SECONDS)
        except subprocess.TimeoutExpired:
            raise FlowError(f"Stopped at the limit of {MOST_SECONDS} seconds. Filter or aggregate first.") from None
        if ran.returncode:
            raise FlowError(ran.stderr[:2000].strip() or "The statement ended abruptly, perhaps for lack of memory.")
        return ran.stdout.strip()

    def relations(self) -> str:
        """List the tables and views, and what a row of each is."""
        with opened(self._database) as connection:
            return catalog.relations(connection)

    def columns(self, relation: str) -> str:
        """Describe one table or view, and each of its columns with its type and meaning."""
        with opened(self._database) as connection:
            return catalog.columns(connection, relation)

    def definitions(self) -> str:
        """Give the last sync, the window, the warnings, and the settings behind every figure.

        Those say which statuses start the clock, what is left out, the calendars and the targets.
        """
        with opened(self._database) as connection:
            return catalog.definitions(connection)

    def explain(self, key: str) -> str:
        """Show one issue's timeline, its definitions and each of its clocks. The key may be an id or an address."""
        return "\n".join(Explanation(read_facts(self._database, key)).lines())

    def forecast(
        self,
        projects: Sequence[str] = (),
        teams: Sequence[str] = (),
        issue_types: Sequence[str] = (),
        epic: str | None = None,
        version: str | None = None,
        sprint: str | None = None,
        issue: str | None = None,
        by: date | None = None,
        issues: int | None = None,
        details: bool = False,
    ) -> str:
        """Forecast one epic, version, open sprint or issue, or else the work of some projects, teams and issue types.

        Name each by its key or name. An empty `sprint` means every open one. `by` asks what will be finished by that
        day, and `issues` when that many will be. `details` adds every confidence, the pace and the back-tests.
        """
        try:
            question = Question(by, None if issues is None else issue_count(str(issues)), details)
        except ValueError as error:
            raise FlowError(f"issues: {error}.") from None
        typed = Typed(projects, teams, issue_types, epic, version, sprint, issue)
        with opened(self._database) as connection:
            return "\n".join(Answers(connection, question).lines(typed))

    def digest(self, projects: Sequence[str] = (), teams: Sequence[str] = ()) -> str:
        """Say what needs attention, how last week went, and whether sprints and releases will make it."""
        with opened(self._database) as connection:
            return as_text(digest(connection, projects, teams, datetime.now(timezone.utc)))

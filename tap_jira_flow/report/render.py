"""Writes the report: one page or, for a large site, a page for each project and an index."""

from __future__ import annotations

import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.report.audience import Audience, assign_pages, find_audience
from tap_jira_flow.report.columns import pack
from tap_jira_flow.report.facts import Facts, messages_for, sync_of
from tap_jira_flow.report.page import MARK, page_text
from tap_jira_flow.storage import local_path, replacing
from tap_jira_flow.warehouse.database import opened
from tap_jira_flow.warehouse.text import literal

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MEMORY_LIMIT = "900MB"  # Past it DuckDB spills to a temporary folder.


def write_report(database: str, output: str, projects: Sequence[str] = (), teams: Sequence[str] = ()) -> Path:
    """With `projects` or `teams`, the report holds only the issues that match both."""
    path = local_path(output)
    if path.resolve() == local_path(database).resolve():
        raise SettingError("--output is the database itself. Name an HTML file.")
    with tempfile.TemporaryDirectory() as spill, opened(database) as connection:
        connection.execute(f"set memory_limit = '{_MEMORY_LIMIT}'; set temp_directory = {literal(spill)}")
        connection.execute("set timezone = 'UTC'")
        try:
            _write_pages(connection, path, find_audience(connection, projects, teams))
        except OSError as error:
            raise FlowError(f"Cannot write {path} (--output): {error.strerror}.") from None
    return path


def _write_pages(database: DuckDBPyConnection, path: Path, audience: Audience) -> None:
    split = assign_pages(database, audience)
    facts = Facts(database, is_whole_site=audience.is_everyone and not split)
    folder = path.with_name(f"{path.stem}-projects")
    project_paths = [folder / f"{quote(project, safe='')}.html" for project in split]
    for number, project in enumerate(split):
        context = _context(database, Audience([project], audience.teams)) | {"index": f"../{quote(path.name)}"}
        _write(project_paths[number], _page(facts, number, context))
    if split:
        links = [f"{quote(folder.name)}/{quote(each.name)}" for each in project_paths]
        compared = [row | {"link": links[row["page"]]} for row in facts.projects()]
        _write(path, page_text("index", _context(database, audience) | {"projects": compared}))
    else:
        _write(path, _page(facts, 0, _context(database, audience)))
    _remove_old_pages(folder, project_paths)


def _context(database: DuckDBPyConnection, audience: Audience) -> dict[str, Any]:
    return {
        "audience": [*audience.projects, *audience.teams],
        **sync_of(database),
        **messages_for(database, is_whole_site=audience.is_everyone),
    }


def _page(facts: Facts, number: int, context: dict[str, Any]) -> str:
    facts.turn_to(number)
    return page_text("main", context | facts.context(), pack(facts.tables()))


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _remove_old_pages(folder: Path, current: list[Path]) -> None:
    """A project's page from an earlier run would pass for a current one. Files that others put there stay."""
    for path in set(folder.glob("*.html")) - set(current):
        with path.open("rb") as file:
            is_ours = MARK.encode() in file.read(500)
        if is_ours:
            path.unlink()

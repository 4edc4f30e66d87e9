"""Writes the report: one page or, for a large site, a page for each project and an index."""

from __future__ import annotations

import tempfile
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.report.answers import back_tests
from tap_jira_flow.report.audience import Audience, assign_pages, find_audience
from tap_jira_flow.report.columns import pack
from tap_jira_flow.report.facts import Facts, messages_for, sync_of
from tap_jira_flow.report.page import MARK, page_text
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.store.folder import replacing
from tap_jira_flow.warehouse.database import opened
from tap_jira_flow.warehouse.text import literal

if TYPE_CHECKING:
    import pyarrow as pa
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
    split_projects = assign_pages(database, audience)
    facts = Facts(database, is_whole_site=audience.is_everyone and not split_projects)
    context = _context(database, audience)
    folder = path.with_name(f"{path.stem}-projects")
    project_paths = {project: folder / f"{quote(project, safe='')}.html" for project in split_projects}
    if split_projects:
        shared = context | messages_for(database, is_whole_site=False)
        shared |= {"index": f"../{quote(path.name)}", "backTests": None}
        contexts = {project_paths[key]: shared | Audience([key], audience.teams).names() for key in split_projects}
        _write_each(facts, contexts)
        _write_index(path, context, facts.projects(), project_paths)
    else:
        _write_each(facts, {path: context})
    _remove_old_pages(folder, project_paths.values())


def _context(database: DuckDBPyConnection, audience: Audience) -> dict[str, Any]:
    return {
        **audience.names(),
        "backTests": back_tests(database) if audience.is_everyone else None,
        **sync_of(database),
        **messages_for(database, is_whole_site=audience.is_everyone),
    }


def _write_index(path: Path, context: dict[str, Any], projects: list[dict[str, Any]], pages: dict[str, Path]) -> None:
    for project in projects:
        page = pages[project["project"]]
        project["link"] = quote(page.relative_to(path.parent).as_posix())
    _write(path, page_text("index", context | {"projects": projects}))


def _write_each(facts: Facts, contexts: dict[Path, dict[str, Any]]) -> None:
    """`contexts` is in the order of the pages' numbers. While one page is packed and written, the next is read."""
    with ThreadPoolExecutor(max_workers=1) as writer:
        writing = writer.submit(lambda: None)
        for number, (path, context) in enumerate(contexts.items()):
            facts.turn_to(number)
            tables = facts.tables()
            whole_context = context | facts.context()
            writing.result()
            writing = writer.submit(_write_page, path, whole_context, tables)
        writing.result()


def _write_page(path: Path, context: dict[str, Any], tables: dict[str, pa.Table]) -> None:
    _write(path, page_text("main", context, pack(tables)))


def _write(path: Path, text: str) -> None:
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def _remove_old_pages(folder: Path, current: Iterable[Path]) -> None:
    """A project's page from an earlier run would pass for a current one. Files that others put there stay."""
    for path in set(folder.glob("*.html")) - set(current):
        with path.open("rb") as file:
            is_ours = MARK.encode() in file.read(500)
        if is_ours:
            path.unlink()

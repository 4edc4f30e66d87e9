"""Writes the report: one page or, for a large site, a page for each project and an index."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from tap_jira_flow.errors import SettingError
from tap_jira_flow.report.answers import back_tests
from tap_jira_flow.report.audience import Audience, assign_pages, find_audience
from tap_jira_flow.report.columns import Packed, as_text
from tap_jira_flow.report.facts import Facts, messages_for, sync_of
from tap_jira_flow.report.page import MARK, page_text
from tap_jira_flow.report.scratch import Scratch
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.store.folder import Folder, folder_and_name
from tap_jira_flow.warehouse.reading import opened

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

_MEMORY_LIMIT = "550MB"
_PAGES_AT_ONCE = 4


def write_report(database: str, output: str, projects: Sequence[str] = (), teams: Sequence[str] = ()) -> Path | str:
    """Gives its path or URL. With `projects` or `teams`, the report holds only the issues that match both."""
    folder, name = folder_and_name(output, "--output")
    path = Path(folder.root, name)
    if path.resolve() == local_path(database).resolve():
        raise SettingError("--output is the database itself. Name an HTML file.")
    with opened(database) as connection:
        connection.execute(f"set global timezone = 'UTC'; set memory_limit = '{_MEMORY_LIMIT}'")
        _write_pages(connection, folder, name, find_audience(connection, projects, teams))
    return path if folder.is_local else output


def _write_pages(database: DuckDBPyConnection, folder: Folder, name: str, audience: Audience) -> None:
    scratch = Scratch(database)
    split_projects = assign_pages(database, audience)
    database.execute(f"create macro is_whole_site() as {audience.is_everyone and not split_projects}")
    facts = Facts(database, scratch, page_count=len(split_projects) or 1)
    context = _context(database, audience)
    subfolder = f"{Path(name).stem}-projects"
    pages = {project: f"{subfolder}/{quote(project, safe='')}.html" for project in split_projects}
    if split_projects:
        shared = context | messages_for(database, is_whole_site=False)
        shared |= {"index": f"../{quote(name)}", "backTests": None}
        contexts = {pages[key]: shared | Audience([key], audience.teams).names() for key in split_projects}
        _write_each(facts, folder, contexts)
        projects = [project | {"link": quote(pages[project["project"]])} for project in facts.projects()]
        folder.publish(name, page_text("index", context | {"projects": projects}), "text/html")
    else:
        _write_each(facts, folder, {name: context})
    _remove_old_pages(folder, subfolder, pages.values())


def _context(database: DuckDBPyConnection, audience: Audience) -> dict[str, Any]:
    return {
        **audience.names(),
        "backTests": back_tests(database) if audience.is_everyone else None,
        **sync_of(database),
        **messages_for(database, is_whole_site=audience.is_everyone),
    }


def _write_each(facts: Facts, folder: Folder, contexts: dict[str, dict[str, Any]]) -> None:
    """`contexts` is in the order of the pages' numbers."""
    # Publishing a local file clears away the drafts beside it, and could take one that is just being begun.
    publishing = threading.Semaphore(1 if folder.is_local else _PAGES_AT_ONCE)

    def write(name: str, tables: dict[str, Packed], own_context: dict[str, Any]) -> None:
        text = page_text("main", contexts[name] | own_context, as_text(tables))
        with publishing:
            folder.publish(name, text, "text/html")

    with ThreadPoolExecutor(_PAGES_AT_ONCE) as pool:
        list(pool.map(write, contexts, facts.tables(), facts.contexts()))


def _remove_old_pages(folder: Folder, subfolder: str, current: Iterable[str]) -> None:
    """A project's page from an earlier run would pass for a current one. Files that others put there stay."""
    for name in set(folder.find(subfolder, ".html")) - set(current):
        if name.count("/") == 1 and MARK.encode() in folder.head(name, 500):
            folder.remove(name)

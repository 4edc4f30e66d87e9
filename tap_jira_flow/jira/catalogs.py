"""Boards, sprints, versions and other lists. Flow metrics can do without them, so no answer here fails a sync."""

from __future__ import annotations

import logging
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from functools import cache
from typing import Any, NamedTuple, TypeVar

from tap_jira_flow.jira import wire
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.retry import TransientError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.model.columns import TIME_FIELDS
from tap_jira_flow.model.sprints import sprint_row
from tap_jira_flow.model.values import day, id_of, ids, label, numeric_id, part

logger = logging.getLogger(__name__)

_T = TypeVar("_T")
Row = dict[str, Any]
Question = Callable[[str], list[Row]]
_AGILE = "/rest/agile/1.0"
_PAGE_SIZE = 50
_MOST_PAGES = 400
_BOARD_LISTS_TRIED = 2
_FEW_PROJECTS = 20
_PROJECTS_PER_PAGE = 4  # A site's pages come one after another, so each must save this many requests.


class UnansweredError(Exception):
    """Jira kept failing, so what was read before still stands."""


class Reading(NamedTuple):
    rows: list[Row]
    is_whole: bool = True  # What Jira refuses to show is empty. What it fails to show makes the rest partial.
    answered_ids: frozenset[str] = frozenset()


class Catalogs:
    """Through `start` and `gather`, each question is asked once in a run, whatever the answer."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._api = f"/rest/api/{3 if site.is_cloud else 2}"
        self._warn_once = cache(logger.warning)
        self._answers: dict[tuple[Question, str], Future[list[Row]]] = {}
        self._lock = threading.Lock()

    def start(self, ask: Question, id_: str) -> Future[list[Row]]:
        with self._lock:
            if (ask, id_) not in self._answers:
                self._answers[ask, id_] = self._site.lists.submit(ask, id_)
            return self._answers[ask, id_]

    def gather(self, ask: Question, ids: Iterable[str]) -> Reading:
        answers = {id_: self.start(ask, id_) for id_ in sorted(set(ids))}
        failed = {id_ for id_, answer in answers.items() if isinstance(answer.exception(), UnansweredError)}
        refused = {id_ for id_, answer in answers.items() if isinstance(answer.exception(), RefusedError)}
        answered = frozenset(answers.keys() - failed - refused)
        return Reading([row for id_ in sorted(answered) for row in answers[id_].result()], not failed, answered)

    def progress(self) -> tuple[int, int]:
        """How many questions are answered, and how many have been asked so far."""
        with self._lock:
            return sum(answer.done() for answer in self._answers.values()), len(self._answers)

    def boards(self, project_ids: Iterable[str]) -> Reading | None:
        """None if the first projects' lists fail, as those of all the others then would."""
        in_order = sorted(project_ids)
        if self._site.is_cloud and len(self._site.settings.project_keys) > _FEW_PROJECTS:
            of_site = self.gather(self._boards_of_site, [""])
            if of_site.answered_ids:
                homes = set(in_order)
                return Reading([row["board"] for row in of_site.rows if row["home"] in homes])
        for project_id in in_order[:_BOARD_LISTS_TRIED]:
            error = self.start(self._boards_of, project_id).exception()
            if not isinstance(error, UnansweredError):
                return self.gather(self._boards_of, in_order)
            if isinstance(error.__context__, TransientError) and not error.__context__.may_be_size:
                break  # The fault is the server's, and not this project's.
        return None if in_order else Reading([])

    def site_list(self, route: str) -> list[Row]:
        """The issue types, priorities or resolutions."""
        listed = self._request(f"{self._api}/{route}", list[dict[str, Any]], is_private=True)
        return [{"id": id_of(value), "name": label(value)} for value in listed if id_of(value)]

    def sprint(self, sprint_id: str) -> Row | None:
        """None if it is deleted or hidden."""
        try:
            sprint = self._request(f"{_AGILE}/sprint/{sprint_id}", dict[str, Any])
        except RefusedError as error:
            if error.status == 404:
                return None
            raise UnansweredError from None
        if id_of(sprint) != sprint_id:
            raise UnansweredError
        return sprint_row(sprint)

    def project(self, project_id: str) -> list[Row]:
        return [project_row(self._request(f"{self._api}/project/{project_id}", wire.Project))]

    def _boards_of(self, project_id: str) -> list[Row]:
        boards = self._values(f"{_AGILE}/board", {"projectKeyOrId": project_id})
        return [_board_row(board) for board in boards if numeric_id(board.get("id"))]

    def _boards_of_site(self, _: str) -> list[Row]:
        """Each with the project that is its home. Unanswered, if asking for each project's boards costs less."""
        total = self._request(f"{_AGILE}/board", wire.ValuePage, {"maxResults": 1}).total
        if total is None or total / _PAGE_SIZE > len(self._site.settings.project_keys) / _PROJECTS_PER_PAGE:
            raise UnansweredError
        return [
            {"board": _board_row(board), "home": numeric_id(part(board.get("location"), "projectId"))}
            for board in self._values(f"{_AGILE}/board", {"orderBy": "name"})
            if numeric_id(board.get("id"))
        ]

    def board(self, board_id: str) -> list[Row]:
        board = self._request(f"{_AGILE}/board/{board_id}", dict[str, Any])
        return [_board_row(board)] if id_of(board) == board_id else []

    def columns_of(self, board_id: str) -> list[Row]:
        configuration = self._request(f"{_AGILE}/board/{board_id}/configuration", wire.BoardConfiguration)
        estimate = _estimate_columns(configuration.estimation or wire.Estimation())
        rows: list[Row] = []
        for index, column in enumerate(configuration.column_config.columns):
            place = {"board_id": board_id, "column_index": index, "name": column.name, **estimate}
            for status_id in ids(column.statuses) or [""]:
                rows.append({"id": f"{board_id}-{len(rows)}", **place, "status_id": status_id or None})
        return rows

    def sprints_of(self, board_id: str) -> list[Row]:
        rows = map(sprint_row, self._values(f"{_AGILE}/board/{board_id}/sprint", {}))
        return [row for row in rows if row["id"]]

    def versions_of(self, project_id: str) -> list[Row]:
        return [
            _project_value_row(version, project_id)
            | {
                "start_date": day(version.get("startDate")),
                "release_date": day(version.get("releaseDate")),
                "is_released": version.get("released") is True,
                "is_archived": version.get("archived") is True,
            }
            for version in self._values(f"{self._api}/project/{project_id}/versions", {})
            if numeric_id(version.get("id"))
        ]

    def components_of(self, project_id: str) -> list[Row]:
        components = self._values(f"{self._api}/project/{project_id}/components", {})
        return [_project_value_row(component, project_id) for component in components if id_of(component)]

    def _values(self, path: str, query: dict[str, Any]) -> list[dict[str, Any]]:
        """A plain list, or pages of one, which may lack either `total` or `isLast`."""
        shape: Any = wire.ValuePage | list[dict[str, Any]]
        found: list[dict[str, Any]] = []
        for _ in range(_MOST_PAGES):
            page = self._request(path, shape, query | {"startAt": len(found), "maxResults": _PAGE_SIZE})
            if not isinstance(page, wire.ValuePage):
                return [*found, *page]
            found += page.values
            has_all = page.total is not None and len(found) >= page.total
            is_last = has_all if page.is_last is None else page.is_last
            if is_last or not page.values:
                return found
        raise UnansweredError

    def _request(self, path: str, shape: type[_T], query: dict[str, Any] | None = None, **options: Any) -> _T:
        try:
            return self._site.http.request(path, shape, query=query, is_optional=True, can_shrink=True, **options).value
        except TransientError as error:
            logger.warning("%s Keeping what was read before.", error)
            raise UnansweredError from None
        except RefusedError as error:
            if error.status < 400:  # A proxy's page, not Jira's word.
                raise UnansweredError from None
            if path.startswith(_AGILE) and error.status not in {400, 404}:
                self._warn_once(
                    f"Jira refuses boards or sprints (HTTP {error.status}). Sprints come from the issues, and where"
                    " a board cannot be read, done means the done category. A scoped token needs the board scopes."
                )
            raise


def project_row(project: wire.Project) -> Row:
    return {"id": project.id, "key": project.key, "name": project.name}


def status_row(status: wire.SiteStatus) -> Row:
    category = status.status_category.key if status.status_category else None
    return {"id": status.id, "name": status.name, "untranslated_name": status.untranslated_name, "category": category}


def _board_row(board: dict[str, Any]) -> Row:
    return {"id": id_of(board), "name": label(board.get("name")), "type": label(board.get("type"))}


def _estimate_columns(estimation: wire.Estimation) -> Row:
    if estimation.type in {"issueCount", "none"}:
        return {"estimate_unit": "issues", "estimate_field_id": None}
    field_id = estimation.field.field_id if estimation.field else None
    unit = "hours" if field_id in TIME_FIELDS else "points"
    return {"estimate_unit": unit if field_id else None, "estimate_field_id": field_id}


def _project_value_row(value: dict[str, Any], project_id: str) -> Row:
    name = label(value.get("name"))
    return {"id": id_of(value), "project_id": project_id, "name": name, "description": label(value.get("description"))}

"""The REST routes of Jira Cloud or Data Center, over a site."""

from __future__ import annotations

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

from tap_jira_flow.simulator import jql, payloads
from tap_jira_flow.simulator.payloads import dumps
from tap_jira_flow.simulator.site import Change, Issue, Site


@dataclass
class Request:
    route: str
    args: dict[str, Any]
    is_signed: bool = True

    def list_of(self, name: str) -> list[str]:
        value = self.args.get(name) or []
        return [item for text in ([value] if isinstance(value, str) else value) for item in text.split(",")]

    def number(self, name: str, default: int) -> int:
        return int(self.args.get(name) or default)


@dataclass
class Answer:
    body: str
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    is_cut: bool = False  # Hang up half way.
    issues: int = 0
    histories: int = 0


def refusal(status: int, message: str) -> Answer:
    return Answer(dumps({"errorMessages": [message], "errors": {}}), status)


class Api:
    """The limits are attributes, so that a test can meet them with a small site."""

    def __init__(self, site: Site, *, is_cloud: bool) -> None:
        self.site, self.is_cloud, self._payloads = site, is_cloud, payloads.Payloads(site, is_cloud=is_cloud)
        self.ids_per_page, self.issues_per_page, self.result_window = 5000, 100, 10_000
        self._cursors: list[tuple[str, list[int]]] = []
        self._routes: dict[str, Callable[..., Answer]] = {
            "serverInfo": self._server_info,
            "myself": lambda _: Answer(payloads.user("Riley Park")),
            "status": lambda _: Answer(_array(map(payloads.status, site.statuses))),
            "field": self._fields,
            "project": lambda _: Answer(_array(map(self._payloads.project, site.projects))),
            r"project/([A-Z0-9]+)": self._project,
            r"issue/(\d+)": self._issue,
        }
        cloud_routes: dict[str, Callable[..., Answer]] = {
            "project/search": self._project_search,
            "jql/parse": self._parse,
            "search/jql": self._search_by_cursor,
            "search/approximate-count": lambda request: Answer(dumps({"count": len(self._hits(request))})),
            "issue/bulkfetch": self._bulk_issues,
            "changelog/bulkfetch": self._bulk_changelog,
            r"issue/(\d+)/changelog": self._changelog,
        }
        self._routes |= cloud_routes if is_cloud else {"search": self._search_by_offset}

    def answer(self, request: Request) -> Answer:
        for pattern, handler in self._routes.items():
            if match := re.fullmatch(pattern, request.route):
                try:
                    return handler(request, *match.groups())
                except LookupError:
                    return refusal(404, "It does not exist, or you do not have permission to see it.")
                except (ValueError, sqlite3.OperationalError) as error:
                    return refusal(400, str(error))
        return refusal(404, "No such route.")

    def _server_info(self, _: Request) -> Answer:
        kind, version = ("Cloud", [1001, 0, 0]) if self.is_cloud else ("Server", [10, 3, 0])
        about = {"baseUrl": payloads.SITE_URL, "deploymentType": kind, "versionNumbers": version}
        about |= {"version": ".".join(map(str, version)), "serverTime": payloads.time_text(self.site.now())[1:-1]}
        return Answer(dumps(about))

    def _fields(self, _: Request) -> Answer:
        fields = []
        for id_ in self._payloads.fields:
            name, kind, custom = payloads.CUSTOM_FIELDS.get(
                id_, (id_.title(), "array" if id_ == "labels" else "any", None)
            )
            fields.append({"id": id_, "name": name, "clauseNames": [id_], "schema": {"type": kind, "custom": custom}})
        return Answer(dumps(fields))

    def _project(self, _: Request, key: str) -> Answer:
        return Answer(self._payloads.project(key))

    def _project_search(self, request: Request) -> Answer:
        if len(wanted := request.list_of("keys")) > 50:
            return refusal(400, "At most 50 keys.")
        keys = [key for key in self.site.projects if key in wanted or not wanted][: request.number("maxResults", 50)]
        return Answer(f'{{"values":{_array(map(self._payloads.project, keys))}}}')

    def _parse(self, request: Request) -> Answer:
        try:
            self.site.search(*jql.translate(request.args["queries"][0], self.site, strict=True))
        except (ValueError, sqlite3.OperationalError) as error:
            return Answer(dumps({"queries": [{"errors": [str(error)]}]}))
        return Answer('{"queries":[{}]}')

    def _hits(self, request: Request) -> list[int]:
        strict = not self.is_cloud and request.args.get("validateQuery") is not False
        return self.site.search(*jql.translate(request.args.get("jql", ""), self.site, strict=strict))

    def _search_by_cursor(self, request: Request) -> Answer:
        if token := request.args.get("nextPageToken"):
            cursor, start = map(int, token.split(":"))
        else:
            self._cursors.append(opened := (request.args.get("jql", ""), self._hits(request)))
            cursor, start = next(n for n, each in enumerate(self._cursors) if each is opened), 0
        query, hits = self._cursors[cursor]
        if query != request.args.get("jql"):
            return refusal(400, "The token belongs to another query.")
        is_bare = request.list_of("fields") in ([], ["id"])
        end = start + min(request.number("maxResults", 50), self.ids_per_page if is_bare else self.issues_per_page)
        more = {"isLast": end >= len(hits)} | ({"nextPageToken": f"{cursor}:{end}"} if end < len(hits) else {})
        return self._issues(request, hits[start:end], more)

    def _search_by_offset(self, request: Request) -> Answer:
        start, size = request.number("startAt", 0), min(request.number("maxResults", 50), self.issues_per_page)
        if start + size > self.result_window:
            return refusal(500, "Result window is too large.")
        hits = self._hits(request)
        counts = {"startAt": start, "maxResults": size, "total": len(hits), "maxResultWindow": self.result_window}
        return self._issues(request, hits[start : start + size], counts)

    def _bulk_issues(self, request: Request) -> Answer:
        ids = sorted(map(int, request.list_of("issueIdsOrKeys")))
        is_heavy = request.args.get("expand") or {payloads.SPRINT, "labels"} & {*request.list_of("fields")}
        if not 0 < len(ids) <= (100 if is_heavy else 1000):
            return refusal(400, "Too many or too few issues.")
        return self._issues(request, ids, {"issueErrors": []})

    def _bulk_changelog(self, request: Request) -> Answer:
        if not request.is_signed:
            return Answer("Client must be authenticated to access this resource.", 401)
        if not 0 < len(ids := request.list_of("issueIdsOrKeys")) <= 1000:
            return refusal(400, "Too many or too few issues.")
        issues = self._live(map(int, ids))
        entries = sorted((change.at, issue.id, change) for issue in issues for change in issue.history if change.new)
        start = request.number("nextPageToken", 0)
        end, by_issue = start + request.number("maxResults", 1000), defaultdict(list)
        for _, id_, change in entries[start:end]:
            by_issue[id_].append(change)
        logs = (f'{{"issueId":"{i}","changeHistories":{self._payloads.changes(c, str)}}}' for i, c in by_issue.items())
        token = dumps(str(end) if end < len(entries) else None)
        return Answer(
            f'{{"issueChangeLogs":{_array(logs)},"nextPageToken":{token}}}', histories=len(entries[start:end])
        )

    def _changelog(self, request: Request, id_: str) -> Answer:
        history, start = self.site.issues[int(id_)].history, request.number("startAt", 0)
        page = history[start : start + min(request.number("maxResults", 100), 100)]
        counts = dumps({"startAt": start, "total": len(history), "isLast": start + len(page) >= len(history)})
        return Answer(f'{counts[:-1]},"values":{self._payloads.changes(page)}}}', histories=len(page))

    def _issue(self, request: Request, id_: str) -> Answer:
        issue = self.site.issues[int(id_)]
        changes = self._embedded(request, issue, 100)
        return Answer(self._payloads.issue(issue, request.list_of("fields"), changes), issues=1)

    def _issues(self, request: Request, ids: list[int], envelope: dict[str, Any]) -> Answer:
        fields = request.list_of("fields") or ["id"]
        found = [(issue, self._embedded(request, issue, 40)) for issue in self._live(ids)]
        rows = _array(self._payloads.issue(issue, fields, changes) for issue, changes in found)
        histories = sum(len(changes or ()) for _, changes in found)
        body = f'{dumps(envelope)[:-1]},"issues":{rows}}}'
        return Answer(body, issues=0 if fields == ["id"] else len(found), histories=histories)

    def _embedded(self, request: Request, issue: Issue, most_on_cloud: int) -> tuple[Change, ...] | None:
        if "changelog" not in request.args.get("expand", ""):
            return None
        return issue.history[::-1][:most_on_cloud] if self.is_cloud else issue.history

    def _live(self, ids: Iterable[int]) -> list[Issue]:
        return [issue for issue in map(self.site.issues.get, ids) if issue]


def _array(items: Iterable[str]) -> str:
    return f"[{','.join(items)}]"

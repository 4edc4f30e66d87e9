"""A connection to one Jira site: what kind it is, who we are to it, and its look-up tables."""

from __future__ import annotations

import copy
from collections.abc import Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar
from urllib.parse import quote

from tap_jira_flow.errors import CredentialsError, FlowError, SettingError
from tap_jira_flow.jira import auth, wire
from tap_jira_flow.jira.batches import groups
from tap_jira_flow.jira.http import Http, KeepBody, RefusedError, Reply
from tap_jira_flow.model import values
from tap_jira_flow.settings.inputs import YEARS
from tap_jira_flow.settings.tap import Settings

_T = TypeVar("_T")
_KEYS_PER_SEARCH = 50
# The keys that were synced before, each with its project's id if that is remembered. Jira may cease to show these.
KnownProjects = Mapping[str, str | None]


@dataclass(frozen=True)
class Lookups:
    projects: dict[str, wire.Project]  # By the key that the user typed, which may be a former one.
    statuses: list[wire.SiteStatus]
    fields: list[wire.Field]


class Site:
    """Connects when made. Use it as a context manager, so that its threads end."""

    def __init__(self, settings: Settings, keep_body: KeepBody | None = None) -> None:
        self.settings = settings
        self.http = Http(settings, keep_body)
        # Two requests at most go out before the credentials are known to be good.
        helper = ThreadPoolExecutor(1)
        asked = helper.submit(self.http.request, "2/serverInfo", wire.ServerInfo)
        helper.shutdown(wait=False)
        try:
            self.user = self.identify()
            about = asked.result()
        except BaseException as error:
            self.http.close()
            if isinstance(error, RefusedError):
                raise SettingError(f"{error} Is base_url ({settings.base_url}) right, with its path?") from None
            raise
        self.url = about.value.base_url.rstrip("/")
        self.version = about.value.version
        self.is_cloud = about.value.deployment_type == "Cloud"
        self.now = _server_time(about)
        self.concurrency = settings.max_concurrency or (8 if self.is_cloud else 4)
        self.http.limit_concurrency(self.concurrency)
        # Work on `requests` never waits for other work there; work on `tasks` may wait for `requests`.
        # There are spare threads, so that decoding and archiving an answer holds up no request.
        self.requests = ThreadPoolExecutor(self.concurrency + 4, "request")
        # Like `requests`, for boards and other lists. The issues may wait for these, so they have a queue of their own.
        self.lists = ThreadPoolExecutor(self.concurrency + 2, "list")
        self.tasks = ThreadPoolExecutor(self.concurrency + 8, "task")

    def __enter__(self) -> Site:
        return self

    def __exit__(self, *_: object) -> None:
        self.http.close()
        for pool in self.tasks, self.requests, self.lists:
            pool.shutdown(wait=False, cancel_futures=True)

    def request(self, route: str, shape: type[_T], **options: Any) -> Reply[_T]:
        return self.http.request(f"{3 if self.is_cloud else 2}/{route}", shape, **options)

    def impatient(self) -> Site:
        """The same connection, for what has failed before: a timeout or a bad answer is not tried again."""
        twin = copy.copy(self)
        twin.http = copy.copy(self.http)
        twin.http.is_impatient = True
        return twin

    def identify(self) -> wire.User | None:
        """Proves the credentials. Also call it before believing an empty answer, which a dead token can cause."""
        if self.http.is_anonymous:
            return None
        try:
            return self.http.request("2/myself", wire.User, is_private=True).value
        except RefusedError as error:
            if error.status == 403:
                raise auth.rejection(self.settings, "HTTP 403; a scoped token needs read:jira-user") from None
            raise

    def look_up(self, project_keys: Sequence[str], known: KnownProjects | None = None) -> Future[Lookups]:
        """Starts reading the look-up tables and checking the scope, which Cloud's search would not do."""
        statuses = self.requests.submit(self.request, "status", list[wire.SiteStatus], check=_require_some)
        fields = self.requests.submit(self.request, "field", list[wire.Field], check=_require_some)
        jql_check = self.requests.submit(self._check_jql)

        def gather() -> Lookups:
            if (self.http.is_anonymous or not project_keys) and not self.visible_projects(1):
                raise self._not_visible("Jira shows no project")
            projects = self._projects(project_keys, known or {})
            jql_check.result()
            return Lookups(projects, statuses.result().value, fields.result().value)

        return self.tasks.submit(gather)

    def visible_projects(self, most: int) -> list[wire.Project]:
        if self.is_cloud:
            query = {"action": "browse", "maxResults": most}
            return self.request("project/search", wire.ProjectPage, query=query).value.values
        return self.request("project", list[wire.Project]).value[:most]

    def _projects(self, keys: Sequence[str], known: KnownProjects) -> dict[str, wire.Project]:
        found = self._find_projects(keys)
        lost = [key for key in keys if key not in found and key in known]
        if lost:  # Its issues would leave the tables, so this must be said twice, and to credentials that still work.
            found |= self._find_projects(lost)
            self.identify()
        for key in lost:
            id_ = known[key]
            renamed = self._project(id_) if id_ and key not in found else None
            if renamed and renamed.key.upper() != key:
                found[key] = renamed
        unknown = [key for key in keys if key not in found and (key not in known or not found)]
        if unknown:
            raise self._not_visible(f"project_keys: Jira shows no project {', '.join(unknown)}")
        return {key: found[key] for key in keys if key in found}

    def _find_projects(self, keys: Sequence[str]) -> dict[str, wire.Project]:
        if not keys:
            return {}
        if self.is_cloud:
            pages = self.requests.map(self._search_projects, groups(keys, _KEYS_PER_SEARCH))
            listed = [project for page in pages for project in page]
        else:
            listed = self.request("project", list[wire.Project]).value
        by_key = {project.key.upper(): project for project in listed if project.key.upper() in keys}
        others = [key for key in keys if key not in by_key]
        found = zip(others, self.requests.map(self._project, others), strict=True)
        return by_key | {key: project for key, project in found if project}

    def _search_projects(self, keys: Sequence[str]) -> list[wire.Project]:
        query = {"keys": keys, "action": "browse", "maxResults": _KEYS_PER_SEARCH}
        return self.request("project/search", wire.ProjectPage, query=query).value.values

    def _project(self, key: str) -> wire.Project | None:
        """Finds a project by a former key or by id too."""
        try:
            project = self.request(f"project/{quote(key)}", wire.Project).value
        except RefusedError as error:
            if error.status != 404:
                raise
            return None
        # Found under the very key that the listing lacked: the account administers it but cannot browse it.
        return None if project.key.upper() == key else project

    def _check_jql(self) -> None:
        if self.is_cloud and self.settings.jql:
            request = {"body": {"queries": [self.settings.jql]}, "query": {"validation": "strict"}}
            for verdict in self.request("jql/parse", wire.QueryVerdicts, **request).value.queries:
                if verdict.errors:
                    raise SettingError(f"jql: {' '.join(verdict.errors)}")

    def _not_visible(self, what: str) -> FlowError:
        if self.identify() is None:
            return CredentialsError(f"{what} to anonymous visitors. Set api_token (or JIRA_API_TOKEN).")
        return SettingError(f"{what} to this account. Check the spelling and the Browse Projects permission.")


def _require_some(listed: list[Any]) -> None:
    if not listed:
        raise ValueError("it is empty")


def _server_time(about: Reply[wire.ServerInfo]) -> datetime:
    """Anonymous visitors may not be told `serverTime`."""
    now = values.instant(about.value.server_time) or about.sent_at
    if now and now.year in YEARS:
        return now
    raise FlowError("Jira does not tell its time, in serverInfo or in a Date header, so no bookmark can be kept.")

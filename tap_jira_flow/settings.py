"""The tap's settings, which `jira-flow check` and the collector share."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from tap_jira_flow import inputs
from tap_jira_flow.errors import SettingError
from tap_jira_flow.inputs import Moment
from tap_jira_flow.jira import jql as jql_text
from tap_jira_flow.jira import urls
from tap_jira_flow.model.events import SEVERITIES
from tap_jira_flow.model.issue import COLUMNS
from tap_jira_flow.options import Options, option

MAX_PROJECTS = 1000
MAX_EXTRA_FIELDS = 75  # With the standard ones, below the 100 fields that a bulk request may name.


def _project_keys(value: Any) -> tuple[str, ...]:
    if isinstance(value, bool) or (isinstance(value, list) and any(isinstance(item, bool) for item in value)):
        raise ValueError("YAML reads keys such as NO and ON as true or false; put them in quotes")
    keys = sorted({key.upper() for key in inputs.words(value)})
    if wrong := [key for key in keys if not re.fullmatch(r"\w{1,255}", key)]:
        raise ValueError(f"{wrong[0]!r} is not a project key; the key is the WEB of WEB-123")
    if len(keys) > MAX_PROJECTS:
        raise ValueError(f"at most {MAX_PROJECTS} keys; describe a wider scope with jql")
    return tuple(keys)


def _secret(value: Any) -> str:
    if not (secret := inputs.text(value)).isprintable():
        raise ValueError("it holds a line break or a control character; copy it again")
    return secret


def _extra_fields(value: Any) -> dict[str, str]:
    """Maps each column to the field it comes from."""
    names = inputs.names(value.split(",") if isinstance(value, str) and "[" not in value else value)
    columns = [re.sub(r"\W+", "_", name.lower()).strip("_") for name in names]
    taken = Counter([*COLUMNS, *columns, "", "source", "dt"])
    for name, column in zip(names, columns, strict=True):
        if taken[column] > 1:
            raise ValueError(f"{name!r} would take the column {column!r}, which is in use; name the field by its id")
    if len(names) > MAX_EXTRA_FIELDS:
        raise ValueError(f"at most {MAX_EXTRA_FIELDS} fields")
    return dict(zip(columns, names, strict=True))


def _severities(value: Any) -> dict[str, str]:
    result = {name.strip().casefold(): inputs.text(level).upper() for name, level in inputs.mapping(value).items()}
    if wrong := {*result.values()} - {*SEVERITIES}:
        raise ValueError(f"{wrong.pop()!r} is not one of {', '.join(SEVERITIES)}")
    return result


@dataclass(frozen=True)
class Settings(Options):
    handled_elsewhere = (
        *("stream_maps", "stream_map_config", "faker_config"),
        *("flattening_enabled", "flattening_max_depth", "flattening_max_key_length", "flattening_separator"),
    )

    base_url: str = option("The site: a host, its URL, or any page's URL.", urls.site_url, env="JIRA_BASE_URL")
    email: str | None = option("With it the token is sent as Basic, without it as Bearer.", env="JIRA_EMAIL")
    api_token: str | None = option(
        "An API token or personal access token. None means anonymous.", _secret, secret=True, env="JIRA_API_TOKEN"
    )
    client_id: str | None = option("OAuth client id of a service account.")
    client_secret: str | None = option("OAuth client secret of a service account.", _secret, secret=True)
    oauth_token_url: str = option(
        "Where OAuth tokens come from.", urls.http_url, default="https://auth.atlassian.com/oauth/token"
    )
    project_keys: tuple[str, ...] = option("The projects to extract.", _project_keys, kind="array", default=[])
    jql: str | None = option("A filter that sets or narrows the scope.", jql_text.user_filter)
    start_date: Moment = option("Take issues updated from this time on.", Moment.parse, default="365 days ago")
    end_date: Moment | None = option("Take issues updated before this time. Makes the run a backfill.", Moment.parse)
    lookback_hours: float = option(
        "How late Jira's search may show a change.", inputs.number(0, 8760), kind="number", default=12
    )
    reconcile_interval_hours: float = option(
        "How often to look for deleted and moved-away issues. 0 means every run.",
        inputs.number(0, 1e6),
        kind="number",
        default=24,
    )
    team_field: str | None = option("Id or name of the team field, if the one found is wrong.")
    sprint_field: str | None = option("Id or name of the sprint field, if the one found is wrong.")
    story_points_field: str | None = option("Id or name of the story points field, if the one found is wrong.")
    extra_fields: dict[str, str] = option(
        "Ids or names of further fields to add to issues, as text.", _extra_fields, kind="array", default=[]
    )
    raw_path: str = option("Folder or object-store URL of the raw archive.", default="output/raw")
    archive_responses: bool = option("Whether to write the raw archive.", inputs.boolean, kind="boolean", default=True)
    replay: bool = option("Read the raw archive instead of Jira.", inputs.boolean, kind="boolean", default=False)
    max_concurrency: int | None = option(
        "Requests in flight. Unset means 8 on Cloud and 4 on Data Center.", inputs.integer(1, 64), kind="integer"
    )
    request_timeout_seconds: float = option(
        "How long Jira may stay silent in a request.", inputs.number(0.01, 3600), kind="number", default=60
    )
    ca_bundle: str | None = option("PEM file of a private certificate authority.")
    proxy_url: str | None = option("A proxy, in place of HTTPS_PROXY.", urls.http_url, secret=True)
    allow_plain_http: bool = option(
        "Send credentials unencrypted beyond this machine.", inputs.boolean, kind="boolean", default=False
    )
    environment: str = option("The environment named in events.", default="production", env="JIRA_ENV")
    severity_by_priority: dict[str, str] = option(
        "Event severities, beside the built-in ones.", _severities, kind="object", default={}
    )

    def __post_init__(self) -> None:
        if self.replay:
            return
        if not self.base_url:
            raise SettingError("Set base_url (or JIRA_BASE_URL) to your Jira site.")
        if bool(self.client_id) != bool(self.client_secret):
            raise SettingError("OAuth needs both client_id and client_secret.")
        if self.email and not (self.api_token or self.client_id):
            raise SettingError("email is set but api_token (or JIRA_API_TOKEN) is not. Anonymous access takes neither.")

    def require_scope(self) -> None:
        if not (self.project_keys or self.jql or self.replay):
            raise SettingError("Set project_keys or jql to say which issues to extract.")

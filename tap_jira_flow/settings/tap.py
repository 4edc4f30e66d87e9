"""The tap's settings, which `jira-flow check` and the collector share."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.connection import ConnectionSettings
from tap_jira_flow.settings.events import EventSettings
from tap_jira_flow.settings.inputs import Moment
from tap_jira_flow.settings.jql import user_filter
from tap_jira_flow.settings.options import Option, option

_EXTRA_STREAMS = ("worklogs", "comments", "users", "components")
MAX_PROJECTS = 1000
MAX_EXTRA_FIELDS = 75  # With the standard ones, below the 100 fields that a bulk request may name.

# The Singer SDK reads these itself.
MAP_OPTIONS = {
    "stream_maps": Option("Singer SDK stream maps.", kind="object"),
    "stream_map_config": Option("Values for use in stream maps.", kind="object"),
    "faker_config": Option("Faker's seed and locale, for stream maps.", kind="object"),
}
SDK_OPTIONS = MAP_OPTIONS | {
    "flattening_enabled": Option("Flatten nested properties.", kind="boolean"),
    "flattening_max_depth": Option("How deep to flatten.", kind="integer"),
    "flattening_max_key_length": Option("The longest flattened name.", kind="integer"),
    "flattening_separator": Option("What joins the parts of a flattened name."),
}


def _project_keys(value: Any) -> tuple[str, ...]:
    items = value if isinstance(value, list) else [value]
    if any(isinstance(item, bool) for item in items):
        raise ValueError("YAML reads keys such as NO and ON as true or false; put them in quotes")
    keys = sorted({key.upper() for key in inputs.words(value)})
    wrong = [key for key in keys if not re.fullmatch(r"\w{1,255}", key)]
    if wrong:
        raise ValueError(f"{wrong[0]!r} is not a project key; the key is the WEB of WEB-123")
    if len(keys) > MAX_PROJECTS:
        raise ValueError(f"at most {MAX_PROJECTS} keys; describe a wider scope with jql")
    return tuple(keys)


def _field_names(value: Any) -> tuple[str, ...]:
    is_plain_text = isinstance(value, str) and "[" not in value
    return inputs.names(value.split(",") if is_plain_text else value)


def extra_streams_option(choices: tuple[str, ...]) -> Any:
    def parse(value: Any) -> tuple[str, ...]:
        streams = tuple(word.lower() for word in inputs.words(value))
        for stream in streams:
            if stream not in choices:
                raise ValueError(f"{stream!r} is not one of {', '.join(choices)}")
        return streams

    return option(f"Further streams to offer: {', '.join(choices)}.", parse, kind="array", default=[])


def _extra_fields(value: Any) -> dict[str, str]:
    """Maps each column to the field it comes from."""
    names = _field_names(value)
    columns = [re.sub(r"\W+", "_", name.lower()).strip("_") for name in names]
    taken = Counter([*columns, "", "source", "dt"])
    for name, column in zip(names, columns, strict=True):
        if taken[column] > 1:
            raise ValueError(f"{name!r} would take the column {column!r}, which is in use; name the field by its id")
    if len(names) > MAX_EXTRA_FIELDS:
        raise ValueError(f"at most {MAX_EXTRA_FIELDS} fields")
    return dict(zip(columns, names, strict=True))


@dataclass(frozen=True)
class Settings(EventSettings, ConnectionSettings):
    handled_elsewhere = SDK_OPTIONS

    project_keys: tuple[str, ...] = option("The projects to extract.", _project_keys, kind="array", default=[])
    jql: str | None = option("A filter that sets or narrows the scope.", user_filter)
    start_date: Moment = option("Take issues updated from this time on.", Moment.parse, default="365 days ago")
    end_date: Moment | None = option("Take issues updated before this time. Makes the run a backfill.", Moment.parse)
    lookback_hours: float = option(
        "How far each run looks back, for changes that Jira's search showed late.",
        inputs.number(0, 8760),
        kind="number",
        default=12,
    )
    reconcile_interval_hours: float = option(
        "How often to look for issues that have gone or appeared, and to read boards and versions. 0 means every run.",
        inputs.number(0, 1e6),
        kind="number",
        default=24,
    )
    refresh_days: float = option(
        "Every issue is read again this often, a share at a time, for changes that leave updated alone. 0 means never.",
        inputs.number(0, 3650),
        kind="number",
        default=30,
    )
    team_field: str | None = option("Id or name of the team field, if the one found is wrong.")
    sprint_field: str | None = option("Id or name of the sprint field, if the one found is wrong.")
    story_points_field: tuple[str, ...] = option(
        "Ids or names of the story points fields, if those found are wrong.", _field_names, kind="array", default=[]
    )
    flagged_field: str | None = option("Id or name of the flag field, if the one found is wrong.")
    history_fields: tuple[str, ...] = option(
        "Ids or names of further fields whose changes go to field_changes. * means all.",
        _field_names,
        kind="array",
        default=[],
    )
    extra_streams: tuple[str, ...] = extra_streams_option(_EXTRA_STREAMS)
    extra_fields: dict[str, str] = option(
        "Ids or names of further fields to add to issues.", _extra_fields, kind="array", default=[]
    )
    raw_path: str = option("Folder or object-store URL of the raw archive.", default="output/raw")
    archive_responses: bool = option("Whether to write the raw archive.", inputs.boolean, kind="boolean", default=True)
    replay: bool = option("Read the raw archive instead of Jira.", inputs.boolean, kind="boolean", default=False)

    def __post_init__(self) -> None:
        if not self.replay:
            self.require_connection()

    def require_scope(self) -> None:
        if not (self.project_keys or self.jql or self.replay):
            raise SettingError("Set project_keys or jql to say which issues to extract.")

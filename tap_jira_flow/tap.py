"""The Singer tap."""

from __future__ import annotations

import json
import logging
import re
from functools import cached_property
from typing import Any

from singer_sdk import Stream
from singer_sdk.helpers.capabilities import PluginCapabilities, TapCapabilities
from singer_sdk.singerlib import Catalog, CatalogEntry, Metadata, MetadataMapping, Schema

from tap_jira_flow import streams
from tap_jira_flow.base_tap import BaseTap, add_columns
from tap_jira_flow.errors import SettingError
from tap_jira_flow.model import schemas
from tap_jira_flow.settings.tap import Settings

logger = logging.getLogger(__name__)

_PLANNING_STREAMS = ("field_changes", "issue_links", "sprints", "boards", "board_columns", "projects", "versions")
# The SDK's lines that are untrue of this tap, or that would bury the cause of a failure.
_NOISE = re.compile("Added .* as child stream|An unhandled error occurred|Config validation|Starting incremental")
for _name in "tap-jira-flow", "tap-jira-flow.issues", "tap-jira-flow.raw_events":
    logging.getLogger(_name).addFilter(lambda record: not _NOISE.match(str(record.msg)))


class TapJiraFlow(BaseTap):
    """Extracts Jira issues and their exact status timelines, from Cloud and Data Center."""

    name = "tap-jira-flow"
    config_jsonschema = Settings.json_schema()
    capabilities = [  # noqa: RUF012
        TapCapabilities.CATALOG,
        TapCapabilities.STATE,
        TapCapabilities.DISCOVER,
        PluginCapabilities.ABOUT,
        PluginCapabilities.STREAM_MAPS,
        PluginCapabilities.FLATTENING,
        PluginCapabilities.STRUCTURED_LOGGING,
    ]

    @cached_property
    def settings(self) -> Settings:
        settings = Settings.load(self.config)
        settings.require_scope()
        return settings

    def discover_streams(self) -> list[Stream]:
        extra_columns = Settings.load_one("extra_fields", self.config)
        issues = streams.IssuesStream(self, lambda: self.settings, extra_columns)
        undiscovered = set(schemas.EXTRA_STREAMS) - set(Settings.load_one("extra_streams", self.config))
        children = [streams.ChildStream(self, name) for name in streams.CHILD_STREAMS if name not in undiscovered]
        return [issues, *children, streams.RawEventsStream(self, lambda: self.settings)]

    def setup_mapper(self) -> None:
        if self.input_catalog is not None:
            _complete(self.input_catalog)
        super().setup_mapper()
        if self.input_catalog is None:  # The SDK gives an unselected stream no columns, though `--test` runs it.
            events = self.streams["raw_events"]
            self.mapper.register_raw_stream_schema(events.name, events.schema, events.primary_keys)
        if self.streams["runs"].selected:
            for stream in self.streams.values():
                if isinstance(stream, streams.IssuesStream | streams.ChildStream) and stream.selected:
                    stream.protect(schemas.bookkeeping_columns(stream.name))  # They tell the transform what is live.

    def load_state(self, state: dict[str, Any]) -> None:
        """Also takes the state as `meltano state get` prints it."""
        try:
            json.dumps(state, ensure_ascii=False, default=str).encode()  # It is written back, so it must be Unicode.
            super().load_state(state.get("singer_state", state))
        except (AttributeError, UnicodeError):
            raise SettingError('The state must look like {"bookmarks": {"issues": {...}}}.') from None


def _complete(catalog: Catalog) -> None:
    """Selecting any of the bookkeeping asks for tables that the transform can check, and so selects all of it."""
    selected = {name for name, entry in catalog.items() if entry.metadata.resolve_selection()[()]}
    for name in catalog.keys() & schemas.SCHEMAS.keys():
        # A catalog that an earlier release discovered lacks the newer columns.
        add_columns(catalog[name], schemas.SCHEMAS[name])
    if selected.isdisjoint(schemas.BOOKKEEPING_STREAMS):
        return
    newer = {"names", "related_issues"} - catalog.keys()  # An earlier release's catalog could not select them.
    for name in (set(schemas.BOOKKEEPING_STREAMS) - selected) | newer:
        schema = Schema.from_dict({"type": "object", "properties": schemas.SCHEMAS[name]})
        entry = CatalogEntry(tap_stream_id=name, stream=name, schema=schema, metadata=MetadataMapping())
        entry.key_properties = list(schemas.key_of(name))
        entry.metadata.root.selected = True
        catalog.add_stream(entry)
    for name in selected & schemas.SCHEMAS.keys():
        for column in schemas.bookkeeping_columns(name):
            always = Metadata(inclusion=Metadata.InclusionType.AUTOMATIC, selected=True)
            catalog[name].metadata["properties", column] = always
    if selected.isdisjoint(_PLANNING_STREAMS):
        logger.warning(
            "Sprints, flags, links and versions are not extracted. To get them, give tap-jira-flow this line in"
            ' meltano.yml: select: ["*.*", "!raw_events.*"]'
        )

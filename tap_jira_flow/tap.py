"""The Singer tap."""

from __future__ import annotations

from functools import cached_property
from typing import IO, Any

from singer_sdk import Stream, Tap
from singer_sdk.contrib.msgspec import MsgSpecWriter
from singer_sdk.helpers.capabilities import PluginCapabilities, TapCapabilities
from singer_sdk.plugin_base import _ConfigInput

from tap_jira_flow import streams
from tap_jira_flow.errors import SettingError
from tap_jira_flow.plugin import FlowPlugin
from tap_jira_flow.settings.options import read_json
from tap_jira_flow.settings.tap import Settings


class TapJiraFlow(FlowPlugin, Tap):
    """Extracts Jira issues and their exact status timelines, from Cloud and Data Center."""

    name = "tap-jira-flow"
    config_jsonschema = Settings.json_schema()
    message_writer_class = MsgSpecWriter
    capabilities = [  # noqa: RUF012
        TapCapabilities.CATALOG,
        TapCapabilities.STATE,
        TapCapabilities.DISCOVER,
        PluginCapabilities.ABOUT,
        PluginCapabilities.STREAM_MAPS,
        PluginCapabilities.FLATTENING,
    ]

    @cached_property
    def settings(self) -> Settings:
        settings = Settings.load(self.config)
        settings.require_scope()
        return settings

    def discover_streams(self) -> list[Stream]:
        extra_columns = Settings.load_one("extra_fields", self.config)
        issues = streams.IssuesStream(self, lambda: self.settings, extra_columns)
        children = [stream(self) for stream in streams.CHILD_STREAMS]
        return [issues, *children, streams.RawEventsStream(self, lambda: self.settings)]

    def setup_mapper(self) -> None:
        super().setup_mapper()
        if self.input_catalog is None:  # The SDK gives an unselected stream no columns, though `--test` runs it.
            events = self.streams["raw_events"]
            self.mapper.register_raw_stream_schema(events.name, events.schema, events.primary_keys)

    def load_state(self, state: dict[str, Any]) -> None:
        """Also takes the state as `meltano state get` prints it."""
        try:
            super().load_state(state.get("singer_state", state))
        except AttributeError:
            raise SettingError('The state must look like {"bookmarks": {"issues": {...}}}.') from None

    @classmethod
    def invoke(
        cls,
        *,
        about: bool = False,
        about_format: str | None = None,
        config: _ConfigInput | None = None,
        state: IO[str] | None = None,
        catalog: IO[str] | None = None,
        **_: Any,
    ) -> None:
        if about:
            return cls.print_about(about_format)
        config = config or _ConfigInput()
        tap = cls(
            config=config.config,
            parse_env_config=config.parse_env,
            state=read_json(state.name, "--state") if state else None,
            catalog=read_json(catalog.name, "--catalog") if catalog else None,
        )
        return tap.sync_all()

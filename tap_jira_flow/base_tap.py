"""How both taps start, read their files and end."""

from __future__ import annotations

import os
import signal
import threading
from typing import IO, Any

import click
from singer_sdk import Tap
from singer_sdk.contrib.msgspec import MsgSpecWriter
from singer_sdk.exceptions import MapExpressionError, StreamMapConfigError
from singer_sdk.singerlib import CatalogEntry, Schema

from tap_jira_flow.errors import SettingError, exit_now, run_command
from tap_jira_flow.settings.options import merged_configs, read_json


class BaseTap(Tap):
    package_name = "tap-jira-flow"
    message_writer_class = MsgSpecWriter

    def __init__(self, **arguments: Any) -> None:
        # `Options` validates instead: it takes values as people type them and, unlike JSON Schema, quotes no secret.
        arguments["validate_config"] = False
        try:
            super().__init__(**arguments)
            _take_over_signals()
        except SystemExit:  # A signal came while the SDK's handler was in place.
            _stop_at_once(signal.SIGTERM, None)

    def run(self) -> None:
        """The SDK's `sync_all` may not be overridden."""
        self.sync_all()

    @classmethod
    def cb_config(cls, ctx: click.Context, param: click.Option, value: tuple[str, ...]) -> Any:
        """Reads the files as people save them, which the SDK does not."""
        given = super().cb_config(ctx, param, ("ENV",) if "ENV" in value else ())
        given.config.update(merged_configs(value))
        return given

    @classmethod
    def invoke(
        cls,
        *,
        about: bool = False,
        about_format: str | None = None,
        config: Any = None,
        state: IO[str] | None = None,
        catalog: IO[str] | None = None,
        **_: Any,
    ) -> None:
        if about:
            return cls.print_about(about_format)
        tap = cls(
            config=config.config,
            parse_env_config=config.parse_env,
            state=read_json(state.name, "--state") if state else None,
            catalog=read_json(catalog.name, "--catalog") if catalog else None,
        )
        return tap.run()

    @classmethod
    def main(cls) -> None:
        try:
            run_command(cls._run_cli)
        except SystemExit as end:
            exit_now(int(end.code or 0))  # Also saves tearing the interpreter down.

    @classmethod
    def _run_cli(cls) -> None:
        try:
            cls.cli()
        except (StreamMapConfigError, MapExpressionError) as error:
            raise SettingError(f"stream_maps: {error}") from None


def add_columns(entry: CatalogEntry, columns: dict[str, Any]) -> None:
    """Those that the entry has stay as they are."""
    saved = entry.schema.to_dict()
    entry.schema = Schema.from_dict(saved | {"properties": columns | saved.get("properties", {})})


def _take_over_signals() -> None:
    if threading.current_thread() is threading.main_thread():
        signal.signal(signal.SIGINT, _stop_at_once)
        signal.signal(signal.SIGTERM, _stop_at_once)


def _stop_at_once(number: int, _: object) -> None:
    """The SDK would exit with 0, and write state from inside whatever the signal interrupted."""
    os._exit(128 + number)

"""What the tap and the loaders change about an SDK plugin."""

from __future__ import annotations

import os
from types import FrameType
from typing import Any

import click
from singer_sdk.exceptions import MapExpressionError, StreamMapConfigError
from singer_sdk.plugin_base import PluginBase, _ConfigInput

from tap_jira_flow.errors import SettingError, exit_now, run_command
from tap_jira_flow.settings.options import read_json


class FlowPlugin(PluginBase):
    package_name = "tap-jira-flow"

    def _validate_config(self, *, raise_errors: bool = True) -> list[str]:
        """Left to `Options`, which takes values as people type them and, unlike JSON Schema, quotes no secret."""
        return []

    def _handle_termination(self, signum: int, frame: FrameType | None) -> None:
        """The SDK would exit with 0, and write or release state from inside whatever the signal interrupted."""
        os._exit(128 + signum)

    @classmethod
    def cb_config(cls, ctx: click.Context, param: click.Option, value: tuple[str, ...]) -> _ConfigInput:
        config: dict[str, Any] = {}
        for path in value:
            config |= {} if path == "ENV" else read_json(path, "--config")
        return _ConfigInput(config, parse_env="ENV" in value)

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

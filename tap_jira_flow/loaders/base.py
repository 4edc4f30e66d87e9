"""What both loaders do alike: read fast, and release a state only once all that came before it is safe."""

from __future__ import annotations

import sys
import time
from typing import IO, Any, ClassVar, TypedDict

import msgspec
from singer_sdk import Target
from singer_sdk.exceptions import InvalidInputLine
from singer_sdk.helpers.capabilities import PluginCapabilities
from singer_sdk.plugin_base import _ConfigInput
from singer_sdk.singerlib.encoding.base import GenericSingerReader

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.plugin import FlowPlugin

RELEASE_INTERVAL_SECONDS = 15.0


class _Message(TypedDict, total=False):
    type: str
    stream: str
    record: msgspec.Raw  # Left as JSON text: each sink knows a faster way than a dict.
    schema: dict[str, Any]
    key_properties: list[str] | None
    value: Any


class _RawRecordReader(GenericSingerReader[bytes]):
    _decode = msgspec.json.Decoder(_Message).decode

    @property
    def default_input(self) -> IO[bytes]:
        return sys.stdin.buffer

    def deserialize_json(self, line: bytes) -> dict[str, Any]:
        try:
            return self._decode(line)  # type: ignore[return-value]
        except ValueError as error:
            if not line.strip():
                return {"type": "blank"}
            raise InvalidInputLine(str(error)) from None

    def _process_unknown_message(self, message_dict: dict[str, Any]) -> None:
        """Singer asks targets to pass over message types that they do not know."""


class FlowTarget(FlowPlugin, Target):
    capabilities: ClassVar = [PluginCapabilities.ABOUT]
    message_reader_class = _RawRecordReader

    def make_safe(self) -> None:
        """Returns once every record taken so far would survive a crash."""
        raise NotImplementedError

    def release_state(self) -> None:
        self.make_safe()
        if self._latest_state and self._latest_state != self._drained_state:
            self._write_state_message(self._latest_state)
            self._drained_state = self._latest_state
        self._release_at = time.monotonic() + RELEASE_INTERVAL_SECONDS

    def load(self, file_input: IO[str] | None = None) -> None:
        if self.config.get("stream_maps") or self.config.get("flattening_enabled"):
            raise SettingError("This loader stores records as they come. Set stream_maps and flattening on the tap.")
        self._release_at = time.monotonic() + RELEASE_INTERVAL_SECONDS
        try:
            self.listen(file_input)
        except InvalidInputLine as error:
            self.release_state()  # A killed tap leaves half a line. What came before it is sound.
            raise FlowError(f"The input is not a whole Singer message: {str(error)[:200]}") from None

    def process_endofpipe(self) -> None:
        self.release_state()

    def _process_record_message(self, message_dict: dict[str, Any]) -> None:
        try:
            sink, record = self._sinks_active[message_dict["stream"]], message_dict["record"]
        except KeyError as error:
            raise InvalidInputLine(f"a record lacks its stream, its schema or its content ({error})") from None
        sink.process_record(record, {})

    def _process_state_message(self, message_dict: dict[str, Any]) -> None:
        super()._process_state_message(message_dict)
        if time.monotonic() >= self._release_at:
            self.release_state()

    def _process_activate_version_message(self, message_dict: dict[str, Any]) -> None:
        """Loads only append."""

    def _process_batch_message(self, message_dict: dict[str, Any]) -> None:
        raise FlowError("This loader takes no BATCH messages. Unset the tap's batch_config.")

    @classmethod
    def append_builtin_config(cls, config_jsonschema: dict[str, Any]) -> None:
        """The SDK's settings for load methods, batch sizes and metadata do nothing here, so none is offered."""

    @classmethod
    def invoke(
        cls,
        *,
        about: bool = False,
        about_format: str | None = None,
        config: _ConfigInput | None = None,
        file_input: IO[str] | None = None,
        **_: Any,
    ) -> None:
        if about:
            return cls.print_about(about_format)
        config = config or _ConfigInput()
        return cls(config=config.config, parse_env_config=config.parse_env).load(file_input)

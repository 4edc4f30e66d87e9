"""What both loaders do alike: read Singer messages, and release a state only once all that came before it is safe.

The SDK's `Target` would parse every record into a dict, several times more slowly, and release states on its own.
"""

from __future__ import annotations

import logging
import logging.config
import os
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, ClassVar

import click
import msgspec

from tap_jira_flow.errors import FlowError, SettingError, exit_now, run_command
from tap_jira_flow.settings.options import merged_configs

RELEASE_INTERVAL_SECONDS = 15.0
_PIPE_BYTES = 1 << 20

# Takes one record, left as JSON text: each loader knows a faster way than a dict.
TakeRecord = Callable[[msgspec.Raw], None]


class _Message(msgspec.Struct, gc=False):
    type: str
    stream: str = ""
    record: msgspec.Raw = msgspec.Raw()
    schema: dict[str, Any] | None = None
    value: Any = None


class _BadInputError(Exception):
    pass


class FlowTarget(ABC):
    name: ClassVar[str]
    config_jsonschema: ClassVar[dict[str, Any]]

    def __init__(self, config: Mapping[str, Any]) -> None:
        self.config = config
        self._takers: dict[str, TakeRecord] = {}
        self._schemas: dict[str, dict[str, Any]] = {}
        self._state = None
        self._released_state = None
        self._release_at = time.monotonic() + RELEASE_INTERVAL_SECONDS

    @abstractmethod
    def open_stream(self, stream: str, properties: dict[str, Any]) -> TakeRecord:
        """Called for each stream, and again if its schema changes."""

    @abstractmethod
    def make_safe(self) -> None:
        """Returns once every record taken so far would survive a crash."""

    def load(self, lines: IO[bytes]) -> None:
        if self.config.get("stream_maps") or self.config.get("flattening_enabled"):
            raise SettingError("This loader stores records as they come. Set stream_maps and flattening on the tap.")
        try:
            self._read(lines)
        except _BadInputError as error:
            self._release_state()  # A killed tap leaves half a line. What came before it is sound.
            raise FlowError(f"The input is not a whole Singer message: {str(error)[:200]}") from None
        self._release_state()

    def _read(self, lines: IO[bytes]) -> None:
        decode = msgspec.json.Decoder(_Message).decode
        for line in lines:
            try:
                message = decode(line)
            except (ValueError, RecursionError) as error:
                if line.isspace():
                    continue
                raise _BadInputError(error) from None
            if message.type != "RECORD":
                self._heed(message)
            elif message.record and message.stream in self._takers:
                self._takers[message.stream](message.record)
            else:
                raise _BadInputError("a record lacks its stream, its schema or its content")

    def _heed(self, message: _Message) -> None:
        """Singer asks targets to pass over the types that they do not know. Loads only append, so versions are one."""
        if message.type == "SCHEMA":
            properties = (message.schema or {}).get("properties")
            if not message.stream or not isinstance(properties, dict):
                raise _BadInputError("a schema lacks its stream or its properties")
            if properties != self._schemas.get(message.stream):
                self._takers[message.stream] = self.open_stream(message.stream, properties)
                self._schemas[message.stream] = properties
        elif message.type == "STATE":
            self._state = message.value
            if time.monotonic() >= self._release_at:
                self._release_state()
        elif message.type == "BATCH":
            raise FlowError("This loader takes no BATCH messages. Unset the tap's batch_config.")

    def _release_state(self) -> None:
        self.make_safe()
        if self._state and self._state != self._released_state:
            sys.stdout.buffer.write(msgspec.json.encode(self._state) + b"\n")
            sys.stdout.flush()
            self._released_state = self._state
        self._release_at = time.monotonic() + RELEASE_INTERVAL_SECONDS

    @classmethod
    def main(cls) -> None:
        @click.command(cls.name, help=cls.__doc__)
        @click.version_option(package_name="tap-jira-flow", message="%(prog)s v%(version)s")
        @click.option("--about", is_flag=True, help="Describe the loader and its settings.")
        @click.option("--format", "style", type=click.Choice(["json", "markdown"]), help="The style of --about.")
        @click.option("--config", "configs", multiple=True, help="A JSON file, or ENV for environment variables.")
        @click.option("--input", "lines", type=click.File("rb"), default="-", help="In place of standard input.")
        def command(about: bool, style: str | None, configs: Sequence[str], lines: IO[bytes]) -> None:
            if about:
                click.echo(cls._about(style or "text"))
            else:
                _widen_pipe(lines)
                cls(cls._read_config(configs)).load(lines)
            exit_now(0)  # Saves tearing the interpreter down.

        _set_up_logging()
        run_command(command)

    @classmethod
    def _variable_prefix(cls) -> str:
        return f"{cls.name.upper().replace('-', '_')}_"

    @classmethod
    def _read_config(cls, sources: Sequence[str]) -> dict[str, Any]:
        config = merged_configs(sources)
        if "ENV" in sources:
            import dotenv

            dotenv.load_dotenv(dotenv.find_dotenv(usecwd=True))
            variables = {name: cls._variable_prefix() + name.upper() for name in cls.config_jsonschema["properties"]}
            config |= {name: os.environ[variable] for name, variable in variables.items() if variable in os.environ}
        return config

    @classmethod
    def _about(cls, style: str) -> str:
        from importlib.metadata import version

        from singer_sdk.about import AboutFormatter, AboutInfo  # Slow to import, and a load does without it.
        from singer_sdk.helpers.capabilities import PluginCapabilities

        about = AboutInfo(
            name=cls.name,
            description=cls.__doc__,
            version=version("tap-jira-flow"),
            sdk_version=version("singer-sdk"),
            supported_python_versions=None,
            capabilities=[PluginCapabilities.ABOUT, PluginCapabilities.STRUCTURED_LOGGING],
            settings=cls.config_jsonschema,
            env_var_prefix=cls._variable_prefix(),
        )
        return AboutFormatter.get_formatter(style).format_about(about)


def _widen_pipe(lines: IO[bytes]) -> None:
    """A pipe holds 64 KB, so the tap would stand still for as long as the loader takes over each batch."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):  # It is a file, or the system allows less.
            fcntl.fcntl(lines, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def _set_up_logging() -> None:
    """Meltano names a configuration whose lines it can parse, and so show at their own level."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s | %(levelname)-8s | %(message)s")
    path = Path(os.environ.get("SINGER_SDK_LOG_CONFIG", ""))
    if path.is_file():
        logging.config.dictConfig(_read_log_config(path))


def _read_log_config(path: Path) -> Any:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes())
    import yaml  # Slow to import, and both Meltano and `jira-flow sync` write JSON.

    return yaml.safe_load(path.read_bytes())

"""Settings as dataclass fields, so that each one's default, parser and description are written once."""

from __future__ import annotations

import dataclasses
import difflib
import json
import logging
import os
import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import inputs

logger = logging.getLogger(__name__)
_Self = TypeVar("_Self", bound="Options")


@dataclasses.dataclass(frozen=True)
class Option:
    description: str
    parse: Callable[[Any], Any] = inputs.text
    kind: str = "string"
    default: Any = None
    secret: bool = False
    env: str | None = None

    def json_schema(self) -> dict[str, Any]:
        schema: dict[str, Any] = {"type": [self.kind, "null"], "description": self.description}
        if self.kind == "array":
            schema["items"] = {"type": "string"}
        if self.secret:
            schema |= {"secret": True, "writeOnly": True}
        if self.default not in (None, [], {}):
            schema["default"] = self.default
        return schema


def option(
    description: str,
    parse: Callable[[Any], Any] = inputs.text,
    *,
    kind: str = "string",
    default: Any = None,
    secret: bool = False,
    env: str | None = None,
) -> Any:
    """Declares a setting. `kind` is its JSON Schema type, and `default` is written as a user would type it."""
    declared = Option(description, parse, kind, default, secret, env)
    return dataclasses.field(repr=not secret, metadata={"option": declared})


@dataclasses.dataclass(frozen=True)
class Options:
    """The base of each command's settings."""

    handled_elsewhere: ClassVar[Collection[str]] = ()

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in dataclasses.fields(cls)}

    @classmethod
    def load(cls: type[_Self], config: Mapping[str, Any]) -> _Self:
        given = [canonical_name(name) for name in config]
        reject_misspellings(given, [*cls.options(), *cls.handled_elsewhere])
        return cls(**{name: cls.load_one(name, config) for name in cls.options()})

    @classmethod
    def load_one(cls, name: str, config: Mapping[str, Any]) -> Any:
        """From the config, else the setting's own variable, else its default. A blank value counts as none."""
        declared = cls.options()[name]
        given = [value for key, value in config.items() if canonical_name(key) == name]
        candidates = [*given, os.environ.get(declared.env or ""), declared.default]
        filled = [value for value in candidates if value is not None and str(value).strip()]
        if not filled:
            return None
        try:
            return declared.parse(filled[0])
        except ValueError as error:
            raise SettingError(f"{name}: {error}.") from None

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        properties = {name: declared.json_schema() for name, declared in cls.options().items()}
        return {"type": "object", "properties": properties}


def canonical_name(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def reject_misspellings(given: Collection[str], known: Collection[str]) -> None:
    """A misspelt setting would silently leave its default in force."""
    for name in given:
        if name in known:
            continue
        close = difflib.get_close_matches(name, known, n=1, cutoff=0.8)
        if close:
            raise SettingError(f"There is no setting {name}. Did you mean {close[0]}?")
        logger.warning("Ignoring %s, which is not a setting.", name)


def merged_configs(sources: Iterable[str]) -> dict[str, Any]:
    """The files of a Singer plugin's `--config`, where a later one wins. `ENV` is no file."""
    config: dict[str, Any] = {}
    for path in sources:
        if path != "ENV":
            config |= read_json(path, "--config")
    return config


def read_json(path: str, flag: str) -> dict[str, Any]:
    try:
        content = Path(path).read_bytes()
        value = json.loads(content) if content.strip() else {}
    except OSError as error:
        raise SettingError(f"Cannot read {path} ({flag}): {error.strerror}.") from None
    except ValueError as error:
        raise SettingError(f"Cannot read {path} ({flag}) as JSON: {error}.") from None
    if not isinstance(value, dict):
        raise SettingError(f"{path} ({flag}) must hold a JSON object.")
    return value

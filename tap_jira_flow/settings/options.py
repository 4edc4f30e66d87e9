"""Settings as dataclass fields, so that each one's default, parser and description are written once."""

from __future__ import annotations

import dataclasses
import difflib
import json
import logging
import os
import re
from collections.abc import Callable, Collection, Mapping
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
    return dataclasses.field(
        repr=not secret, metadata={"option": Option(description, parse, kind, default, secret, env)}
    )


@dataclasses.dataclass(frozen=True)
class Options:
    """The base of each command's settings."""

    handled_elsewhere: ClassVar[Collection[str]] = ()

    @classmethod
    def options(cls) -> dict[str, Option]:
        return {field.name: field.metadata["option"] for field in dataclasses.fields(cls)}

    @classmethod
    def load(cls: type[_Self], config: Mapping[str, Any]) -> _Self:
        reject_misspellings([*map(canonical_name, config)], [*cls.options(), *cls.handled_elsewhere])
        return cls(**{name: cls.load_one(name, config) for name in cls.options()})

    @classmethod
    def load_one(cls, name: str, config: Mapping[str, Any]) -> Any:
        spec = cls.options()[name]
        given = [value for key, value in config.items() if canonical_name(key) == name]
        candidates = *given, os.environ.get(spec.env or ""), spec.default
        typed = next((value for value in candidates if value is not None and str(value).strip()), None)
        try:
            return None if typed is None else spec.parse(typed)
        except ValueError as error:
            raise SettingError(f"{name}: {error}.") from None

    @classmethod
    def json_schema(cls) -> dict[str, Any]:
        properties: dict[str, dict[str, Any]] = {}
        for name, spec in cls.options().items():
            properties[name] = {"type": [spec.kind, "null"], "description": spec.description}
            properties[name] |= {"items": {"type": "string"}} if spec.kind == "array" else {}
            properties[name] |= {"secret": True, "writeOnly": True} if spec.secret else {}
            properties[name] |= {} if spec.default in (None, [], {}) else {"default": spec.default}
        return {"type": "object", "properties": properties}


def canonical_name(name: object) -> str:
    return re.sub(r"[\s-]+", "_", str(name).strip().lower())


def reject_misspellings(given: Collection[str], known: Collection[str]) -> None:
    """A misspelt setting would silently leave its default in force."""
    for name in given:
        if name in known:
            continue
        if close := difflib.get_close_matches(name, known, n=1, cutoff=0.8):
            raise SettingError(f"There is no setting {name}. Did you mean {close[0]}?")
        logger.warning("Ignoring %s, which is not a setting.", name)


def read_json(path: str, flag: str) -> dict[str, Any]:
    try:
        content = Path(path).read_bytes()
        value = json.loads(content) if content.strip() else {}
    except (OSError, ValueError) as error:
        raise SettingError(f"Cannot read {path} ({flag}) as JSON: {error}.") from None
    if not isinstance(value, dict):
        raise SettingError(f"{path} ({flag}) must hold a JSON object.")
    return value

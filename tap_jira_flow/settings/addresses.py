"""The `notify` setting: where digests and alerts go."""

from __future__ import annotations

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.options import Options, option

# An address may hold commas and spaces, as between its recipients. So only a new line or a new scheme ends it.
_BETWEEN = re.compile(r"""[\r\n]|[\s,;](?=['"]?[a-z][a-z0-9]*://)""", re.IGNORECASE)
_AROUND = " \t\xa0,;"


def _addresses(value: Any) -> tuple[str, ...]:
    """No error quotes the value, which is a secret."""
    found = [_bare(part) for item in _items(value) for part in _BETWEEN.split(item)]
    return tuple(dict.fromkeys(address for address in found if address))


def _items(value: Any) -> list[str]:
    if isinstance(value, list | tuple):
        return [inputs.text(item) for item in value if item is not None]
    typed = inputs.text(value)
    if not (typed.startswith("[") and typed.endswith("]")):
        return [typed]
    with suppress(ValueError):
        return _items(json.loads(typed))
    return [typed[1:-1]]  # A list with single quotes or none.


def _bare(part: str) -> str:
    address = part.strip(_AROUND)
    is_quoted = address.startswith(("'", '"')) and address.endswith(address[0])
    return address[1:-1] if is_quoted else address


@dataclass(frozen=True)
class NotifySettings(Options):
    notify: tuple[str, ...] = option(
        "Apprise addresses that get digests and alerts, with commas or spaces between them. A secret.",
        _addresses,
        default=[],
        secret=True,
        env="JIRA_FLOW_NOTIFY",
    )

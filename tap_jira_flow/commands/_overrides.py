"""What the commands that build do about `overrides` and `targets`: allow for a narrower scope, and advise."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from tap_jira_flow.errors import FailedCheckError, SettingError
from tap_jira_flow.settings import inputs
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.options import canonical_name
from tap_jira_flow.settings.paths import local_path


def knowing_projects(definitions: Definitions, tap_config: Mapping[str, Any] | None = None) -> Definitions:
    """A project that some `project_keys` names is no typing mistake, even if this run leaves it out."""
    from tap_jira_flow.settings import project

    variable = {"project_keys": os.environ.get("TAP_JIRA_FLOW_PROJECT_KEYS")}
    keys = set(_project_keys([project.meltano_files(), tap_config, variable]))

    def knowing(entries: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple(
            replace(each, in_project_keys=tuple(key for key in each.projects if key.upper() in keys))
            for each in entries
        )

    return replace(definitions, overrides=knowing(definitions.overrides), targets=knowing(definitions.targets))


@contextmanager
def advising(definitions: Definitions, flags: Mapping[str, Any]) -> Iterator[None]:
    """Ends a refusal of the definitions with the `overrides` that mend it."""
    try:
        yield
    except FailedCheckError as failure:
        if failure.check != "check_definitions":
            raise
        from tap_jira_flow.commands._advice import mending

        # Lines in meltano.yml would be outranked by a flag or a variable. Meltano itself passes on the file's as one.
        has_variable = "JIRA_FLOW_OVERRIDES" in os.environ and "MELTANO_UTILITY_NAME" not in os.environ
        as_flag = bool(flags["overrides"]) or has_variable or not local_path("meltano.yml").is_file()
        advice = mending.mend_stored(definitions)
        raise SettingError(mending.with_advice(str(failure), advice, as_flag=as_flag)) from None


def _project_keys(settings: Any) -> Iterator[str]:
    """At any depth, so those of every environment too, but not an override's or a target's own."""
    if isinstance(settings, list):
        for each in settings:
            yield from _project_keys(each)
    elif isinstance(settings, dict):
        for name, value in settings.items():
            if canonical_name(name) == "project_keys":
                with suppress(ValueError):  # The tap names that mistake.
                    yield from (key.upper() for key in inputs.words(value))
            elif canonical_name(name) not in {"overrides", "targets"}:
                yield from _project_keys(value)

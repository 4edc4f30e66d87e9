"""The `overrides` that mend refused definitions: the user's own, with what `init` advises for the refused projects."""

from __future__ import annotations

import json
import shlex
import tempfile
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import duckdb

from tap_jira_flow.commands._advice import meltano_yml
from tap_jira_flow.commands._advice.advice import Advice, finished_by, shared, use_ids
from tap_jira_flow.commands._advice.roles import Reasons, roles_in
from tap_jira_flow.commands._advice.survey import Study, Workflow
from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.overrides import STATUS_LISTS, Override
from tap_jira_flow.settings.paths import choices_file
from tap_jira_flow.store.files import Files, read_sound_files
from tap_jira_flow.store.folder import Folder
from tap_jira_flow.warehouse.database import connect
from tap_jira_flow.warehouse.sample import SampleDatabase
from tap_jira_flow.warehouse.sources import add_sources

Changes = dict[int, dict[str, Advice]]  # By the number of the user's override, or 0 for the top level, and by project.

# A mended start can bring a doubt to light, and a mended finish a missed status.
_MOST_ROUNDS = 6


def with_advice(refusal: str, advice: Advice | None, *, as_flag: bool = False) -> str:
    """The message of check_definitions, with the advice in the place of its last line."""
    if not advice:
        return refusal
    causes, _, _ = refusal.rpartition("\n")
    if as_flag:
        flag = shlex.quote(json.dumps(advice.config()["overrides"], ensure_ascii=False))
        return f"{causes}\nThis changes no other project. Use it in place of any overrides:\n--overrides {flag}"
    where = f"Put them under the config of jira-flow in {choices_file()}, in place of any overrides:"
    return f"{causes}\nThese lines change no other project. {where}\n{meltano_yml.to_paste(advice)}"


def mend_stored(definitions: Definitions) -> Advice | None:
    data = Folder(definitions.data, "--data")

    def read(files: Files, _: list[str]) -> Advice | None:
        with tempfile.TemporaryDirectory() as spill_folder, connect(spill_folder) as database:
            add_sources(database, data, files)
            return mend(Study(SampleDatabase(database)), definitions)

    try:
        return read_sound_files(data, read)
    except (duckdb.Error, OSError, FlowError):  # The refusal matters more, and says where else to get advice.
        return None


def mend(study: Study, definitions: Definitions) -> Advice | None:
    """Gives only what it has seen pass the check."""
    changes: Changes = defaultdict(dict)
    for _ in range(_MOST_ROUNDS):
        entries = _entries(definitions, changes)
        advice = Advice(overrides=[entry for _, entry in entries])
        tried = replace(definitions, overrides=Definitions.load_one("overrides", advice.config()))
        if not study.messages(tried, ("check_definitions",)):
            return advice
        origins = [0, *(origin for origin, _ in entries)]
        for (number, key), change in _next_changes(study, tried).items():
            so_far = changes[origins[number]].setdefault(key, Advice())
            so_far.values |= change.values
            for setting, reasons in change.lists.items():
                so_far.lists[setting] = so_far.lists.get(setting, {}) | reasons
    return None


def _next_changes(study: Study, tried: Definitions) -> dict[tuple[int, str], Advice]:
    """By override and project, since the teams of one project may take different overrides."""
    workflows = study.workflows(tried)
    changes = defaultdict(Advice, _changes_of_statuses(study, tried, workflows))
    doubtful = {row["project_key"] for row in study.rows(tried, "int_doubtful_projects")}
    in_force = tried.in_force()
    for row in study.rows(tried, "int_teams"):
        number, key = row["override"], row["project_key"]
        finish = finished_by(workflows[key]) if key in doubtful else None
        if finish and not in_force[number].finished_by:
            changes[number, key].values["finished_by"] = finish
    return changes


def _changes_of_statuses(
    study: Study, tried: Definitions, workflows: Mapping[str, Workflow]
) -> dict[tuple[int, str], Advice]:
    too_low = {row["project_key"] for row in study.rows(tried, "int_started_coverage") if row["is_too_low"]}
    unnamed = defaultdict(set)
    for row in study.rows(tried, "int_statuses"):
        if not row["is_named"]:
            unnamed[row["override"]].add(row["current_name"])
    missed: dict[str, dict[int, list[dict[str, Any]]]] = {key: defaultdict(list) for key in too_low}
    for row in study.rows(tried, "int_missed_statuses"):
        if row["project_key"] in too_low:
            missed[row["project_key"]][row["override"]].append(row)
    changes: dict[tuple[int, str], Advice] = {}
    for key in sorted(too_low):
        roles = roles_in(workflows[key])
        lists = {number: _roles_for(rows, roles, unnamed[number]) for number, rows in missed[key].items()}
        if not any(lists.values()):  # The user asks for more coverage than init would give.
            lists = {number: {"started": _first_worked_in(rows)} for number, rows in missed[key].items()}
        changes |= {(number, key): Advice(own) for number, own in lists.items() if own}
    shared_names = study.ids_of_shared_names()
    for change in changes.values():
        use_ids(change, shared_names)
    return changes


def _roles_for(missed: list[dict[str, Any]], roles: Mapping[str, Reasons], unnamed: set[str]) -> dict[str, Reasons]:
    """Only the lists that take a missed status. A status keeps any role that the user has given it."""
    statuses = {row["status"] for row in missed}
    lists = {name: {status: why for status, why in roles[name].items() if status in unnamed} for name in STATUS_LISTS}
    return {name: reasons for name, reasons in lists.items() if statuses & reasons.keys()}


def _first_worked_in(missed: list[dict[str, Any]]) -> Reasons:
    statuses = sorted({row["status"] for row in missed if row["is_first"]})
    return dict.fromkeys(statuses, "Too many issues begin here to leave it out")


def _entries(definitions: Definitions, changes: Changes) -> list[tuple[int, Advice]]:
    """Each with the number that it stems from. An issue takes only the first entry that matches.

    So a project's new entry repeats the user's and goes right in front of it, or goes last if it took the top level.
    """
    in_force = definitions.in_force()
    entries = []
    for number, override in [*enumerate(definitions.overrides, 1), (0, Override((), (), {}))]:
        changed = {key: _changed(override, in_force[number], own) for key, own in sorted(changes[number].items())}
        entries += [(number, entry) for entry in shared(changed)]
        taken = {key.upper() for key in changed}
        left = tuple(key for key in override.projects if key.upper() not in taken)
        if left or (override.teams and not override.projects):
            entries.append((number, replace(_changed(override, in_force[number], Advice()), projects=left)))
    return entries


def _changed(override: Override, in_force: Definitions, change: Advice) -> Advice:
    """A list replaces the top level's, so it begins with what was in force."""
    lists = {name: dict.fromkeys(getattr(in_force, name), "") | added for name, added in change.lists.items()}
    kept = {name: (_as_text(typed), "") for name, typed in override.typed.items() if name not in lists}
    if "working_hours" in kept:  # As text, a list of YAML's numbers would read as other hours.
        kept["working_hours"] = str(in_force.working_hours), ""
    return Advice(lists, kept | change.values, teams=override.teams)


def _as_text(typed: Any) -> str | list[str]:
    return [str(each) for each in typed if each is not None] if isinstance(typed, list | tuple) else str(typed)

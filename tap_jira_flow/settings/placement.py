"""Refuses a setting that is written where nothing reads it, since its default would silently apply."""

from __future__ import annotations

import difflib
from collections.abc import Collection, Iterable

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import meltano
from tap_jira_flow.settings.addresses import NotifySettings
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.options import canonical_name
from tap_jira_flow.settings.parquet import ParquetSettings
from tap_jira_flow.settings.paths import choices_file, local_path
from tap_jira_flow.settings.tap import SDK_OPTIONS, Settings

_SETTINGS_BY_PLUGIN: dict[str, Collection[str]] = {
    "jira-flow": Definitions.options() | NotifySettings.options(),
    "tap-jira-flow": Settings.options() | SDK_OPTIONS,
    "target-parquet": ParquetSettings.options(),
}
_PLUGIN_BY_SETTING = {setting: plugin for plugin, settings in _SETTINGS_BY_PLUGIN.items() for setting in settings}
# Stricter than for a name in a file, because variables with these prefixes may belong to other programs.
_LEAST_LIKENESS = 0.9


def refuse_misplaced(project: meltano.Project) -> None:
    """Looks at all three plugins: Meltano runs the tap with no word about a setting that stands elsewhere."""
    main, *included = project.files
    _refuse_foreign("meltano.yml", main, None)
    for content in included:
        _refuse_foreign(choices_file(), content, None)
    for plugin, settings in _SETTINGS_BY_PLUGIN.items():
        name = project.name_of(plugin)
        if meltano.has_jira_flow(project.files):  # In a project yet to be joined, a target-parquet is the user's own.
            own, in_environment = project.entries(name)
            _check_entry(choices_file(), own, plugin)
            _check_entry("meltano.yml", in_environment, plugin)
        _refuse_misspelt_variables([*project.dotenv, *project.shell], name, settings)
    _refuse_stale_tables(project)


def _check_entry(file: str, entry: meltano.Section, plugin: str) -> None:
    beside_config = sorted(entry.keys() & set(_SETTINGS_BY_PLUGIN[plugin]))
    if beside_config:
        raise SettingError(f"{file}: indent {', '.join(beside_config)} under the config of {entry['name']}.")
    _refuse_foreign(file, entry, None)
    _refuse_foreign(file, entry.get("config") or (), plugin)
    if plugin == "jira-flow":
        _refuse_unknown_definitions(file, entry.get("config") or ())


def _refuse_stale_tables(project: meltano.Project) -> None:
    loaded = project.plugin("tap-jira-flow-tables", ["database"]).config.get("database")
    if not loaded:
        return
    built = Definitions.load_one("database", project.plugin("jira-flow", ["database"]).config)
    if local_path(str(loaded)).resolve() != local_path(built).resolve():
        raise SettingError(
            f"tap-jira-flow-tables would load {loaded}, but jira-flow builds {built}."
            " Remove the tap's database: it then follows jira-flow's."
        )


def _refuse_foreign(file: str, names: Iterable[object], plugin: str | None) -> None:
    """`plugin` is the one in whose config the names stand."""
    for name in map(canonical_name, names):
        owner = _PLUGIN_BY_SETTING.get(name)
        if owner and owner != plugin:
            raise SettingError(f"{file}: {name} is a setting of {owner}. Move it under that plugin's config.")


def _refuse_unknown_definitions(file: str, names: Iterable[object]) -> None:
    """The tap and the loaders only warn, since the Singer SDK and those who run them have settings of their own."""
    known = _SETTINGS_BY_PLUGIN["jira-flow"]
    for name in map(canonical_name, names):
        if name.partition(".")[0] not in known:
            close = difflib.get_close_matches(name, known, n=1)
            advice = f"Did you mean {close[0]}?" if close else "jira-flow sync --help lists them."
            raise SettingError(f"{file}: jira-flow has no setting {name}. {advice}")


def _refuse_misspelt_variables(variables: Iterable[str], plugin: str, settings: Collection[str]) -> None:
    prefix = meltano.variable_name(plugin, "")
    for variable in variables:
        if not variable.startswith(prefix):
            continue
        name = variable.removeprefix(prefix).lower()
        # A setting's name with more words around it is a member of a mapping, or an inheriting plugin's setting.
        if any(f"_{setting}_" in f"_{name}_" for setting in settings):
            continue
        close = difflib.get_close_matches(name, settings, n=1, cutoff=_LEAST_LIKENESS)
        if close:
            raise SettingError(f"{variable} is no setting. Did you mean {meltano.variable_name(plugin, close[0])}?")

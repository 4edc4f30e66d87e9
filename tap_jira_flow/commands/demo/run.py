"""`jira-flow demo`: the real Meltano job, against the simulated Jira, in a folder of its own."""

from __future__ import annotations

import os
import shutil
import subprocess
import sysconfig
from pathlib import Path
from typing import Any

import click
import yaml

from tap_jira_flow.commands.init.folder import write_base_plugins
from tap_jira_flow.errors import FlowError, SettingError, missing_extra
from tap_jira_flow.settings import project
from tap_jira_flow.simulator import company, server
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.warehouse.verdict import summary

_ISSUES = 4200  # Enough for each team to finish a few every week.
_MARKER = ".jira-flow-demo"
_FOLDERS = (".meltano", "data", "raw")
_FILES = ("meltano.yml", "meltano.log", "flow.duckdb", "report.html", ".env", project.BASE_PLUGINS)
# None of the user's own settings, credentials or state backend may reach the demo.
_FOREIGN_VARIABLES = ("JIRA_", "TAP_JIRA_FLOW_", "TARGET_PARQUET_", "MELTANO_")


def run_demo(folder: Path) -> None:
    meltano = shutil.which("meltano", path=_search_path())
    if not meltano:
        raise missing_extra("meltano")
    _prepare(folder)
    site = company.generate(_ISSUES)
    log = folder / "meltano.log"
    click.echo(f"Running the Meltano job against a simulated Jira of {len(site.issues):,} issues. Log: {log}\n")
    meltano_yml = yaml.safe_dump(_project(company.scope(site)), sort_keys=False)
    (folder / "meltano.yml").write_text(meltano_yml, "utf-8")
    write_base_plugins(folder)
    command = [meltano, "run", "flow"]
    with server.DemoJira(site) as jira, log.open("wb") as output:
        environment = meltano_environment(jira)
        job = subprocess.run(command, cwd=folder, env=environment, stdout=output, stderr=output, check=False)
    if job.returncode:
        raise FlowError(f"The Meltano job failed. See {log}.")
    with opened(str(folder.absolute() / "flow.duckdb")) as database:
        click.echo(summary(database))
    click.echo(f"\nDatabase: {folder / 'flow.duckdb'}\nReport:   {(folder / 'report.html').absolute().as_uri()}")


def meltano_environment(jira: server.DemoJira) -> dict[str, str]:
    return {
        **{name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN_VARIABLES)},
        "PATH": _search_path(),
        "no_proxy": "127.0.0.1",
        "JIRA_BASE_URL": jira.url,
        "JIRA_EMAIL": server.EMAIL,
        "JIRA_API_TOKEN": server.TOKEN,
    }


def _search_path() -> str:
    """This environment's executables come first, activated or not. A relative entry would mean the user's folder."""
    return os.pathsep.join([sysconfig.get_path("scripts"), *filter(os.path.isabs, os.get_exec_path())])


def _prepare(folder: Path) -> None:
    """Each demo starts afresh, so it must be sure that the folder is its own."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        is_in_use = any((folder / name).exists() for name in (*_FOLDERS, *_FILES))
        if is_in_use and not (folder / _MARKER).exists():
            raise SettingError(
                f"{folder} (--dir) holds other files that the demo would replace or read. Choose a new folder."
            )
        (folder / _MARKER).touch()
        for name in _FOLDERS:
            if (folder / name).exists():
                shutil.rmtree(folder / name)
    except OSError as error:
        raise SettingError(f"Cannot use {folder} (--dir): {error.strerror}.") from None


def _project(project_keys: list[str]) -> dict[str, Any]:
    definitions = company.definitions(project_keys)
    configs: dict[str, dict[str, Any]] = {
        "tap-jira-flow": {"project_keys": project_keys, "raw_path": "raw"},
        "target-parquet": {"destination_path": "data"},
        "jira-flow": {**definitions, "data": "data", "database": "flow.duckdb", "output": "report.html"},
    }
    content: dict[str, Any] = yaml.safe_load(project.project_files()["meltano.yml"])
    for plugins in content["plugins"].values():
        for plugin in plugins:
            plugin["config"] = plugin.get("config", {}) | configs.get(plugin["name"], {})
    return content

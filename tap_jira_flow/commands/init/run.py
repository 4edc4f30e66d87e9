"""`jira-flow init`: from a site and a token to a project whose definitions are ready for review."""

from __future__ import annotations

import os
import shlex
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from tap_jira_flow.commands._advice import meltano_yml
from tap_jira_flow.commands._advice.advice import Advice, advise, beyond_settings
from tap_jira_flow.commands._advice.survey import REFUSALS, Survey
from tap_jira_flow.commands.check.fields import describe_fields
from tap_jira_flow.commands.check.run import greeting
from tap_jira_flow.commands.init import joining, prompts
from tap_jira_flow.commands.init.folder import write_dotenv, write_project, writing_in
from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.jira import account
from tap_jira_flow.jira.site import Site
from tap_jira_flow.settings import project
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.settings.tap import MAX_PROJECTS, Settings
from tap_jira_flow.sync.sample import read_sample

Lines = dict[str, list[str]]  # Those of meltano.yml, by setting.

_SAMPLE_SIZE = 10_000
_LEAST_PER_PROJECT = 100
_VARIABLES = {"base_url": "JIRA_BASE_URL", "email": "JIRA_EMAIL", "api_token": "JIRA_API_TOKEN"}


def start_project(folder: Path, project_keys: Sequence[str], timezone: str | None) -> None:
    is_interactive = _has_terminal()
    os.environ["MELTANO_PROJECT_ROOT"] = str(folder.absolute())
    shell = dict(os.environ)
    with writing_in(folder):
        typed = project.plugin_config("tap-jira-flow", Settings.options())
    if project_keys:
        typed["project_keys"] = list(project_keys)
    keys = Settings.load_one("project_keys", typed)
    zone = _chosen_zone(timezone)
    connection = {name: str(typed.get(name) or os.environ.get(variable, "")) for name, variable in _VARIABLES.items()}
    if not (connection["base_url"].strip() or is_interactive):
        if joining.is_needed():
            raise SettingError(
                "To join this project, set JIRA_BASE_URL and its credentials, or run this in a terminal."
            )
        _write_template(folder, keys, zone)
        return
    site, used = _connect(typed, connection, is_interactive=is_interactive)
    with site:
        click.echo("\n".join(greeting(site)))
        keys = keys or _choose_projects(site, is_interactive=is_interactive)
        zone_line = _zone_line(site, zone, is_interactive=is_interactive)
        lines = {"timezone": [zone_line], **_read_site(site, keys)}
    variables = {_VARIABLES[name]: value for name, value in used.items()}
    if joining.is_needed():
        joining.refuse_other_credentials(folder, variables)
    are_answers = used != connection
    if not are_answers:  # What the project's own files give may be meant for one environment alone.
        variables = {name: value for name, value in variables.items() if value == shell.get(name)}
    _write(folder, lines, variables, are_answers=are_answers)


def _chosen_zone(flag: str | None) -> str | None:
    """The flag's, or that of a project that is there already. UTC in a file may be only the template's."""
    typed = {"timezone": flag} if flag else project.read_plugin("jira-flow", Definitions.options()).config
    zone: str = Definitions.load_one("timezone", typed).key
    return zone if flag or zone != "UTC" else None


def _has_terminal() -> bool:
    return sys.stdin is not None and sys.stdin.isatty() and sys.stdout.isatty()


def _connect(typed: dict[str, Any], known: dict[str, str], *, is_interactive: bool) -> tuple[Site, dict[str, str]]:
    has_credentials = known["api_token"] or typed.get("client_id")
    if not is_interactive or (known["base_url"] and has_credentials):
        return Site(Settings.load(typed)), known
    answers = prompts.ask_connection(known)
    while True:
        for name, variable in _VARIABLES.items():  # So that an empty answer is not filled from a variable.
            os.environ[variable] = answers[name]
        try:
            return Site(Settings.load(typed | answers)), answers
        except FlowError as error:
            click.echo(f"Error: {error}")
            answers = prompts.ask_connection(answers, again=True)


def _choose_projects(site: Site, *, is_interactive: bool) -> list[str]:
    site.look_up(()).result()  # Fails, with the reason, if there are none.
    projects = account.all_projects(site)
    keys = prompts.pick_projects(projects) if is_interactive else [each.key for each in projects]
    if len(keys) > MAX_PROJECTS:
        raise SettingError(f"That is {len(keys):,} projects. Choose at most {MAX_PROJECTS:,}, with --project.")
    return keys


def _zone_line(site: Site, zone: str | None, *, is_interactive: bool) -> str:
    """The account's zone need not be the team's, so it is only suggested."""
    if zone:
        return meltano_yml.line("timezone", zone)
    suggested = account.time_zone(site) or "UTC"
    if is_interactive:
        return meltano_yml.line("timezone", prompts.ask_zone(suggested))
    why = "" if suggested in {"UTC", "Etc/UTC"} else f"Set it to the team's. Your account's is {suggested}"
    return meltano_yml.line("timezone", "UTC", why)


def _read_site(site: Site, keys: Sequence[str]) -> Lines:
    projects = ", ".join(keys) if len(keys) <= 10 else f"{len(keys):,} projects"
    click.echo(f"Reading the histories of {projects}...")
    survey = Survey(read_sample(site, keys, _SAMPLE_SIZE, _LEAST_PER_PROJECT))
    workflows = survey.workflows(survey.plain_definitions())
    advice = advise(survey, workflows)
    click.echo(f"Sampled {survey.sample.size:,} of {survey.sample.total:,} issues.")
    click.echo("\n".join(describe_fields(survey.sample)))
    for warning in beyond_settings(workflows):
        click.echo(f"Warning: {warning}", err=True)
    _warn_of_refusals(survey, advice)
    scope = {"project_keys": [meltano_yml.line("project_keys", keys)]}
    if site.settings.jql:
        scope["jql"] = [meltano_yml.line("jql", site.settings.jql)]
    return meltano_yml.lines_of(advice) | scope


def _warn_of_refusals(survey: Survey, advice: Advice) -> None:
    for message in survey.messages(Definitions.load(advice.config()), REFUSALS):
        click.echo(f"Warning: these definitions need an edit. {message}", err=True)


def _write_template(folder: Path, keys: Sequence[str], zone: str | None) -> None:
    given = {"project_keys": keys, "timezone": zone}
    lines = {setting: [meltano_yml.line(setting, value)] for setting, value in given.items() if value}
    _write_files(folder, lines)
    click.echo("No site is set, so this is the plain template. To have it filled in, run this again in a terminal,")
    click.echo("or with JIRA_BASE_URL, JIRA_EMAIL and JIRA_API_TOKEN set.")


def _write(folder: Path, lines: Lines, variables: dict[str, str], *, are_answers: bool) -> None:
    click.echo()
    for setting_lines in lines.values():
        click.echo("\n".join(f"  {line}" for line in setting_lines))
    click.echo()
    written = _write_files(folder, lines)
    _write_credentials(folder, variables, are_answers=are_answers)
    if not written:
        click.echo("The lines above are not in your project. Copy those that you want, or run init in a new folder.")
        return
    move = "" if folder.resolve() == Path.cwd().resolve() else f"cd {shlex.quote(str(folder))} && "
    click.echo(f"Review the lines above in {written}, then run: {move}jira-flow sync")


def _write_credentials(folder: Path, variables: dict[str, str], *, are_answers: bool) -> None:
    path = folder / ".env"
    with writing_in(folder):
        if write_dotenv(folder, variables, are_answers=are_answers):
            click.echo(f"Wrote {path}, which only you can read")
        elif path.exists():
            click.echo(f"Kept your {path}")
            if os.name == "posix" and path.stat().st_mode & 0o077:
                click.echo("Warning: other users can read .env. Run: chmod 600 .env", err=True)


def _write_files(folder: Path, lines: Lines) -> str | None:
    """Gives the file into which the lines were written, if any."""
    filled = meltano_yml.filled(project.project_files()["meltano.yml"], lines)
    with writing_in(folder):
        if joining.is_needed():
            return joining.join(folder, filled)
        written = write_project(folder, filled)
    for name, is_new in reversed(written.items()):
        click.echo(f"{'Wrote' if is_new else 'Kept your'} {folder / name}")
    return "meltano.yml" if written["meltano.yml"] else None

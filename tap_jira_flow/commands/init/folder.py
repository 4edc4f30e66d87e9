"""Writes a project's files, and keeps whatever the user has put there."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from tap_jira_flow.bundled import bundled
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import project
from tap_jira_flow.store.folder import replacing


@contextmanager
def writing_in(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise SettingError(f"Cannot write a project in {folder}: {error.strerror}.") from None


def write_project(folder: Path, meltano_yml: str) -> dict[str, bool]:
    """Tells for each file whether it was written. A meltano.yml that is still the plain template holds no work."""
    written = {}
    for name, template in project.project_files().items():
        path = folder / name
        content = meltano_yml if name == "meltano.yml" else template
        is_to_be_filled = content != template and _is_copy_of_template(path)
        written[name] = is_to_be_filled or not os.path.lexists(path)
        if written[name]:
            write_file(path, content)
    return written


def write_base_plugins(folder: Path) -> None:
    write_file(folder / project.BASE_PLUGINS, project.project_files()[project.BASE_PLUGINS])


def write_file(path: Path, content: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path.resolve()) as draft:
        draft.write_bytes(content.encode())


def _is_copy_of_template(path: Path) -> bool:
    """In a checkout it is the template itself, from which every later project and the demo start."""
    template = bundled(path.name)
    return path.is_file() and not path.samefile(template) and path.read_bytes() == template.read_text("utf-8").encode()


def write_dotenv(folder: Path, variables: Mapping[str, str], *, are_answers: bool = False) -> bool:
    """Adds the variables that .env lacks, and gives whether it did. Answers just typed also replace what it has."""
    path = (folder / ".env").resolve()
    kept = project.read_dotenv(path)
    changes = {name: value for name, value in variables.items() if value != kept.get(name, "")}
    if not are_answers:
        is_other_site = kept.get("JIRA_BASE_URL") and "JIRA_BASE_URL" in changes
        if is_other_site:
            return False
        changes = {name: value for name, value in changes.items() if not kept.get(name)}
    if not changes:
        return False
    _ignore_dotenv(folder / ".gitignore")
    old_lines = path.read_text("utf-8-sig").splitlines() if path.exists() else []
    lines = [line for line in old_lines if line.partition("=")[0].strip() not in changes]
    lines += [f"{name}={_quoted(value)}" for name, value in changes.items()]
    with replacing(path) as draft:
        draft.touch(0o600)
        draft.write_text("\n".join(lines) + "\n", "utf-8")
    return True


def _quoted(value: str) -> str:
    """Even in single quotes, `${NAME}` is a variable. So its dollar sign comes as the default of one never set."""
    inside = value.replace("\\", "\\\\").replace("'", "\\'").replace("${", "${_DOLLAR_SIGN:-$}{")
    return f"'{inside}'"


def _ignore_dotenv(gitignore: Path) -> None:
    content = gitignore.read_bytes() if gitignore.exists() else b""
    if not {b".env", b"/.env"} & set(content.split()):
        gitignore.write_bytes(content.rstrip() + b"\n.env\n")

"""Data flows one way: each part imports only what stands before it."""

import ast
import sys

import pytest
from harness import ROOT

PACKAGE = ROOT / "tap_jira_flow"
BASICS = {"errors", "inputs", "options", "storage", "bundled"}
OWN_IMPORTS = {
    "model": set(),
    "demo": set(),
    "jira": {*BASICS, "model", "settings"},
    "sync": {*BASICS, "model", "settings", "jira"},
    "kafka": BASICS,
    "loaders": {*BASICS, "plugin", "kafka"},
    "collector": {*BASICS, "model", "settings", "jira", "sync", "kafka", "project"},
    "warehouse": {*BASICS, "model"},
    "report": {*BASICS, "warehouse"},
}
USERS_OF = {
    "singer_sdk": {"tap", "streams", "plugin", "loaders"},
    "requests": {"jira", "collector"},
    "duckdb": {"warehouse", "report"},
    "confluent_kafka": {"kafka"},
    "redis": {"collector"},
    "tap_jira_flow.demo": {"demo", "showcase"},
}


def imports():
    for path in PACKAGE.rglob("*.py"):
        part = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((part, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((part, f"{node.module}.{alias.name}") for alias in node.names)


IMPORTS = set(imports())


@pytest.mark.parametrize("part", OWN_IMPORTS)
def test_each_part_imports_only_what_it_may(part):
    used = {name.split(".")[1] for user, name in IMPORTS if user == part and name.startswith("tap_jira_flow.")}
    assert used - {part} <= OWN_IMPORTS[part]


@pytest.mark.parametrize("library", USERS_OF)
def test_each_library_stays_in_its_part(library):
    assert {user for user, name in IMPORTS if f"{name}.".startswith(f"{library}.")} == USERS_OF[library]


def test_the_model_needs_only_the_standard_library():
    used = {name.split(".")[0] for user, name in IMPORTS if user == "model"}
    assert used - sys.stdlib_module_names == {"tap_jira_flow", "backports"}
    assert not used & {"os", "pathlib", "time", "socket", "urllib"}

"""Data flows one way: each part imports only what stands before it."""

import ast
import graphlib
import re
import sys
from collections import defaultdict

import pytest
import singer_sdk
from harness import ROOT

PACKAGE = ROOT / "tap_jira_flow"
BASICS = {"errors", "bundled", "settings"}
OWN_IMPORTS = {
    "model": set(),
    "simulator": set(),
    "settings": BASICS,
    "notify": {"errors"},
    "jira": {*BASICS, "model"},
    "store": {*BASICS, "model", "jira"},
    "sync": {*BASICS, "model", "jira", "store"},
    "events.kafka": {*BASICS, "store"},
    "events.collector": {*BASICS, "model", "jira", "store", "sync", "events.kafka", "notify"},
    "loaders": {*BASICS, "store", "events.kafka"},
    "warehouse": {*BASICS, "model", "store"},
    "store.compaction": {*BASICS, "model", "jira", "store", "warehouse"},  # It decides by the ledger's SQL.
    "engines": {*BASICS, "model", "store", "warehouse"},
    "wording": {"warehouse", "notify"},
    "report": {*BASICS, "store", "warehouse", "wording"},
    # Not the model or the sync, whose mistakes it must catch.
    "commands.verify": {*BASICS, "commands._flags", "jira", "warehouse", "wording"},
}
USERS_OF = {
    "singer_sdk": {"base_tap", "tap", "tables_tap", "streams", "batch_stream", "loaders"},
    "requests": {"jira", "events.collector", "notify"},
    "apprise": {"notify"},
    "mcp": {"commands.mcp"},
    "duckdb": {
        "tables_tap",
        "store",
        "store.compaction",
        "warehouse",
        "engines",
        "wording",
        "report",
        "commands.export",
        "commands._advice",
        "commands._issues",
        "commands.forecast",
        "commands.digest",
        "commands.mcp",
    },
    "confluent_kafka": {"events.kafka"},
    "redis": {"events.collector"},
    "tap_jira_flow.simulator": {"simulator", "commands.demo"},
}


def imports():
    """Each module with each name that it imports, be it at the top, in a function or under TYPE_CHECKING."""
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((module, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((module, f"{node.module}.{alias.name}") for alias in node.names)


def part_of(name):
    """A folder of the package. Each command is a part of its own, as are the inner folders that are listed above."""
    outer, inner = [*name.split("."), ""][1:3]
    return f"{outer}.{inner}" if outer == "commands" or f"{outer}.{inner}" in OWN_IMPORTS else outer


IMPORTS = set(imports())
OWN = {(module, name) for module, name in IMPORTS if name.startswith("tap_jira_flow.")}


@pytest.mark.parametrize("part", OWN_IMPORTS)
def test_each_part_imports_only_what_it_may(part):
    assert PACKAGE.joinpath(*part.split(".")).is_dir()
    used = {part_of(name) for module, name in OWN if part_of(module) == part}
    assert used - {part} <= OWN_IMPORTS[part]


@pytest.mark.parametrize("library", USERS_OF)
def test_each_library_stays_in_its_part(library):
    assert {part_of(module) for module, name in IMPORTS if f"{name}.".startswith(f"{library}.")} <= USERS_OF[library]


def test_no_module_or_part_imports_itself_by_way_of_another():
    modules = {module for module, _ in IMPORTS}
    graph = defaultdict(set)
    for module, name in OWN:
        graph[module].add(name if name in modules else name.rpartition(".")[0])
        graph[part_of(module)] |= {part_of(name)} - {part_of(module)}
    order = list(graphlib.TopologicalSorter(graph).static_order())
    assert order.index("tap_jira_flow.streams") < order.index("tap_jira_flow.tap")


def test_the_model_needs_no_library_that_could_reach_outside():
    used = {name.split(".")[0] for module, name in IMPORTS if part_of(module) == "model"}
    assert used - sys.stdlib_module_names == {"tap_jira_flow", "backports", "msgspec"}
    assert not used & {"os", "pathlib", "time", "socket", "urllib"}


def test_no_private_name_of_the_sdk_is_used():
    """The SDK's releases may change those without a word."""
    sdk_names = {*dir(singer_sdk.Tap), *dir(singer_sdk.Stream)}
    private = {name for name in sdk_names if name.startswith("_") and not name.endswith("__")}
    for path in *PACKAGE.glob("*tap.py"), *PACKAGE.glob("*stream*.py"):
        assert not private & set(re.findall(r"\w+", path.read_text("utf-8")))
    assert not [name for _, name in IMPORTS if name.startswith("singer_sdk.") and "._" in name]

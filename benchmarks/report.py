"""Times the report at 100,000 and at a million issues: writing it, opening it, and answering a filter.

A small simulated company is synced and transformed, and its facts are then multiplied in SQL. Each copy of an issue
gets its own times and summary, since exact copies would compress to nothing. They still compress better than
unrelated issues do.
"""

from __future__ import annotations

import math
import shutil
import statistics
import tempfile
from collections.abc import Sequence
from pathlib import Path

import duckdb
from bench import PIPE, REPORT, Bench, heading, row
from playwright.sync_api import Page, sync_playwright

from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import company, server
from tap_jira_flow.warehouse.database import build

ISSUES_IN_A_COPY_OF_THE_PROJECTS = 50_000
IDS = {"issue_id", "issue_key", "parent", "parent_key", "epic_id", "epic_key", "blocker_id", "blocker_key"}
IDS |= {"sprint_id", "scope_id", "version_id"}
GROUPS = {"project_key", "team", "board_id"}
PAGES = ["overview", "cycle", "progress", "targets", "flow", "blocked", "compare"]
PAGES += ["sprints", "epics", "versions", "forecast", "issues"]
LAPTOP = {"width": 1366, "height": 900}
COLUMNS = "Issues", "Written, s", "Memory, MB", "Pages", "Largest, MB", "Opened, s", "Slowest page's filter, ms"
# From the change of address to the frame after the one that shows it.
ANSWER_MS = """async (address) => {
    const began = performance.now();
    history.pushState(null, "", address);
    dispatchEvent(new Event("hashchange"));
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - began;
}"""


def small_site(bench: Bench, scope: list[str]) -> Path:
    bench.save("tap.json", {"project_keys": scope})
    bench.time(PIPE)
    path = bench.home / "small.duckdb"
    paths = {"data": str(bench.home / "data"), "database": str(path)}
    build(Definitions.load(company.definitions(scope) | paths))
    return path


def multiply(path: Path, issues: int) -> int:
    """Returns how many issues then count."""
    count = "select count(*) from int_counted_issues"
    with duckdb.connect(path) as database:
        database.execute("set enable_progress_bar = false")
        copies = math.ceil(issues / database.sql(count).fetchall()[0][0])
        groups = math.ceil(issues / ISSUES_IN_A_COPY_OF_THE_PROJECTS)
        for (table,) in database.sql("select table_name from duckdb_tables()").fetchall():
            relation = database.table(table)
            types = dict(zip(relation.columns, map(str, relation.types), strict=True))
            if types.keys() & (IDS | GROUPS):
                database.execute(_multiplied(table, types, copies, groups))
        return database.sql(count).fetchall()[0][0]


def _multiplied(table: str, types: dict[str, str], copies: int, groups: int) -> str:
    noise = "hash(source.issue_id, copy)" if "issue_id" in types else "0"
    changes = []
    for name, kind in types.items():
        if name in IDS:
            changes.append(f"{name} || lpad(copy::text, 4, '0') as {name}")
        elif name in GROUPS:
            changes.append(f"{name} || (copy % {groups} + 1) as {name}")
        elif kind.startswith("TIMESTAMP"):
            changes.append(f"{name} - to_milliseconds(({noise} % 86400000)::bigint) as {name}")
        elif name.endswith("_business_days"):
            changes.append(f"{name} * (0.8 + {noise} % 400000 / 1e6) as {name}")
        elif name == "summary" and "issue_id" in types:
            changes.append(f"summary || ' ' || left(md5({noise}::text), 24) as summary")

    def any_of(names: set[str]) -> str:
        return " or ".join(f"source.{name} is not null" for name in names & types.keys()) or "false"

    return f"""create or replace table {table} as
        select source.* replace ({", ".join(changes)}) from range({copies}) as copies(copy), {table} as source
        where copy = 0 or {any_of(IDS)} or (copy < {groups} and ({any_of(GROUPS)}))"""


def browse(page: Page, path: Path) -> tuple[float, dict[str, float]]:
    """Seconds until the first page is drawn, and each page's median milliseconds to answer a filter that keeps most."""
    page.goto(path.as_uri())
    page.wait_for_selector("main svg")
    opened = page.evaluate("performance.now()") / 1000
    filters = ["type=Story&type=Bug&type=Task", "type=Story&type=Bug", "", "type=Story", "type=Story&type=Task"]
    answers = {}
    for name in PAGES:
        page.evaluate(ANSWER_MS, f"#page={name}")
        answers[name] = statistics.median(page.evaluate(ANSWER_MS, f"#page={name}&{each}") for each in filters)
    return opened, answers


def measure(bench: Bench, small: Path, issues: int) -> None:
    count = multiply(shutil.copy(small, bench.home / "flow.duckdb"), issues)
    timing = bench.time(REPORT)
    memory = timing.megabytes
    pages = list(bench.home.glob("report-projects/*.html")) or [bench.home / "report.html"]
    largest = max(pages, key=lambda path: path.stat().st_size)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        opened, answers = browse(browser.new_page(offline=True, viewport=LAPTOP), largest)
    slowest = max(answers, key=answers.get)
    megabytes = largest.stat().st_size / 1e6
    row(f"{count:,}", timing.seconds, memory, len(pages), megabytes, opened, f"{answers[slowest]:.0f} ({slowest})")


def section(seed: int, sizes: Sequence[int] = (100_000, 1_000_000)) -> None:
    site = company.generate(3000, seed=seed)
    with server.DemoJira(site) as jira, tempfile.TemporaryDirectory() as home:
        bench = Bench(jira, Path(home))
        small = small_site(bench, company.scope(site))
        heading("The report", *COLUMNS)
        for issues in sizes:
            measure(bench, small, issues)

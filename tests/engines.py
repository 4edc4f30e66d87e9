"""Compares another SQL engine with DuckDB on the untidy site: row for row, and message for message."""

import json
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime, timezone
from decimal import Decimal

import duckdb
import pytest
from harness import Pipeline, frozen_company

from tap_jira_flow.engines.dialects import script
from tap_jira_flow.engines.plan import Plan
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.simulator import company, dataset, payloads, teams
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.server import DemoJira
from tap_jira_flow.warehouse.descriptions import is_public

# Something in it ends a string, a statement or a comment, or starts a variable, in each engine and in Jinja.
ODD = "Été 'ok' \"x\" \\n; $$ ${env:HOME} :name %s -- /* {{ 7 * 7 }} {% endraw %} {# 😀"
EXTRA_FIELDS = ["Reporter", "resolutiondate", "Cost", payloads.GO_LIVE]
FIELD_TYPES = f"reporter:text,resolutiondate:datetime,cost:number,{payloads.GO_LIVE}:date"
DEFINITIONS = company.DEFINITIONS | {
    "holiday_country": "DE-BY",
    "holidays": ["2026-03-09", "2026-08-13"],
    "exclude_resolutions": ["Won't Do", "Duplicate", ODD.swapcase()],
    "exclude_issue_types": ["No such type", ODD],
    "window_start": "2025-09-01",
    "working_hours": "08:30-17:00",
    "targets": [
        {"name": ODD, "teams": [ODD], "clock": "lead", "within": "1d 4h"},
        {"name": "Bugs", "issue_types": ["Bug"], "clock": "cycle", "within": "2.5d", "paused_in": ["Blocked"]},
        *company.DEFINITIONS["targets"],
    ],
    "overrides": [{"teams": [ODD], "timezone": "America/New_York"}, *company.DEFINITIONS["overrides"]],
}
# Each changes DEFINITIONS so that the transform refuses, and gives words of that refusal.
REFUSALS = [
    ({"started": ["In Progress", ODD]}, "no status is called"),
    ({"started": ["In Progress"], "overrides": DEFINITIONS["overrides"][:1]}, "the definitions that fit"),
    ({"targets": [{"name": ODD, "priorities": [ODD], "clock": "lead", "within": "1h"}]}, "nothing is called"),
]


def with_resolution_time(_, answer):
    """Interference that gives `resolutiondate` the type that it has in Jira."""
    system = '"system":"resolutiondate"'
    return replace(answer, body=answer.body.replace(f'"type":"any",{system}', f'"type":"datetime",{system}'))


@contextmanager
def untidy_pipeline(home, count):
    site = frozen_company(count)
    with DemoJira(site) as jira:
        jira.interfere = with_resolution_time
        pipeline = Pipeline(jira, home)
        pipeline.settings |= {
            "project_keys": company.scope(site),
            "extra_fields": EXTRA_FIELDS,
            "history_fields": ["*"],
            "extra_streams": ["worklogs", "comments", "users", "components"],
        }
        yield pipeline


def syncs(pipeline):
    """The messages of a first sync, and of one with renames, odd text, a shortened timeline and a deletion."""
    first = pipeline.sync().text
    site = pipeline.site
    site.rename_status(teams.REFINEMENT, "in refinement")  # It sorts elsewhere by code point than in a language.
    stories = [issue for issue in site.issues.values() if issue.project == "PAY" and issue.type == "Story"]
    reopened, odd, shortened, deleted = [issue for issue in stories if issue.resolved][-4:]
    site.edit(reopened.id, status=dataset.IN_PROGRESS, team=ODD, is_flagged=True, points=0.5)
    site.edit(reopened.id, cost=-1250.5, go_live="2026-12-31")
    site.edit(odd.id, summary=ODD + "\n\t;\n\n", resolution=ODD, labels=["é", 'a"b\\'], components=[ODD, "a, b"])
    site.put(type(shortened)(shortened.id, "PAY", shortened.number, dataset.BACKLOG, shortened.created, site.now()))
    component = next(name for issue in stories for name in issue.components)
    Administrator(site).rename_component("PAY", component, f"{ODD} too")
    Administrator(site).rename("type", "Bug", "Defect")
    site.delete(deleted.id)
    site.link(shortened.id, reopened.id)
    _leave_work_open(site, reopened, shortened)
    return [first, pipeline.sync(reconcile_interval_hours=0).text]


def _leave_work_open(site, *stories):
    """The generated site has nothing left in a sprint, no due date on work in progress and no paused clock."""
    sprint = next(each for each in site.sprints.values() if each.state == "active")
    for story in stories:
        site.move_to_sprint(story.id, sprint)
        site.edit(story.id, due="2026-09-30")
    bug = next(issue for issue in site.issues.values() if issue.project == "PAY" and issue.type == "Defect")
    site.edit(bug.id, status=dataset.BLOCKED)


def script_for(pipeline, dialect, into=None, field_types=FIELD_TYPES, **changes):
    definitions = Definitions.load({**DEFINITIONS, "data": pipeline.data, **changes})
    plan = Plan(definitions, dialect, [name.lower() for name in EXTRA_FIELDS], field_types)
    return script(plan, "tap_jira_flow", into)


def write_project(pipeline, **changes):
    """A meltano.yml with the same settings, for the commands to read."""
    utility = {"name": "jira-flow", "config": DEFINITIONS | changes}
    extractor = {"name": "tap-jira-flow", "config": {"extra_fields": EXTRA_FIELDS}}
    content = {"plugins": {"utilities": [utility], "extractors": [extractor]}}
    (pipeline.home / "meltano.yml").write_text(json.dumps(content, ensure_ascii=False), "utf-8")


def messages_of_duckdb(pipeline):
    return pipeline.rows("select severity, message from flow_messages order by severity, check_name, message")


def refusal_of_duckdb(pipeline, changes, words):
    with pytest.raises(SettingError, match=words) as refusal:
        pipeline.transform(**DEFINITIONS | changes)
    return str(refusal.value)


def assert_same_as_duckdb(pipeline, fetch, **changes):
    """`fetch(sql)` gives the other engine's rows."""
    pipeline.transform(**DEFINITIONS | changes)
    differences = []
    with duckdb.connect(pipeline.database, read_only=True) as database:
        names = [name for (name,) in database.sql("show tables").fetchall() if is_public(name)]
        assert len(names) > 40
        for name in names:
            expected = database.sql(f"from {name}").to_arrow_table()
            assert expected.num_rows, f"{name} is empty, so it proves nothing"
            found = _comparable(fetch(f"select {', '.join(f'{name}.{c}' for c in expected.column_names)} from {name}"))
            wanted = _comparable(row.values() for row in expected.to_pylist())
            if found != wanted:
                differences.append(f"{name} has {sorted(found - wanted)[:2]} in place of {sorted(wanted - found)[:2]}")
    assert not differences, "\n".join(differences)


def _comparable(rows):
    def plain(value):
        if isinstance(value, datetime):
            return value.astimezone(timezone.utc).isoformat()
        # Engines add floats in different orders.
        return f"{float(value) + 1e-10:.6f}" if isinstance(value, float | int | Decimal) else repr(value)

    return Counter(tuple(map(plain, row)) for row in rows)

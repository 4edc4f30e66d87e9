"""Finds the projects, teams and issue types that a user named."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import NamedTuple

from tap_jira_flow.commands._names import Query, choices_from, choose_several
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.warehouse.together import Slice
from tap_jira_flow.wording.phrases import listed

PROJECTS = """
select project_key, project_key, max(projects.name)
from (select distinct project_key from int_counted_issues) as counted
left join jira_projects as projects on projects.key = counted.project_key
group by project_key
"""
_TEAMS = "select distinct team, team from int_counted_issues"
_ISSUE_TYPES = "select distinct issue_type, issue_type from int_counted_issues"


class Slices(NamedTuple):
    """`condition` picks their issues."""

    title: str
    members: list[Slice]
    condition: str


def find_slices(query: Query, projects: Sequence[str], teams: Sequence[str], issue_types: Sequence[str] = ()) -> Slices:
    titles = []
    conditions = ["true"]
    dimensions: list[Sequence[str | None]] = []
    for flag, noun, column, texts, choices in (
        ("--project", "project", "project_key", projects, PROJECTS),
        ("--team", "team", "team", teams, _TEAMS),
        ("--issue-type", "issue type", "issue_type", issue_types, _ISSUE_TYPES),
    ):
        values = choose_several(query, flag, texts, choices_from(query, choices)) if texts else []
        dimensions.append(values or [None])
        if values:
            titles.append(f"{noun} {values[0]}" if len(values) == 1 else f"{noun}s {listed(values)}")
            conditions.append(f"{column} in ({', '.join(map(literal, values))})")
    members = list(itertools.starmap(Slice, itertools.product(*dimensions)))
    return Slices(", ".join(titles) or "all projects", members, " and ".join(conditions))

"""`jira-flow check`: what Jira shows to these settings."""

from __future__ import annotations

import json
from collections.abc import Iterator

from tap_jira_flow.jira import jql, wire
from tap_jira_flow.jira.deployment import source_for
from tap_jira_flow.jira.fields import find_fields
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Wanted
from tap_jira_flow.settings.tap import Settings

_MOST_SUGGESTED_PROJECTS = 50
_CATEGORIES = {"new": "To Do", "indeterminate": "In Progress", "done": "Done"}


def describe(settings: Settings) -> Iterator[str]:
    with Site(settings) as site:
        yield f"Site:    {site.url} ({'Cloud' if site.is_cloud else f'Server or Data Center {site.version}'})"
        yield f"Account: {site.user.display_name or site.user.name if site.user else 'anonymous'}"
        lookups = site.look_up(settings.project_keys).result()
        keys = settings.project_keys or [project.key for project in site.visible_projects(_MOST_SUGGESTED_PROJECTS)]
        source = source_for(site, lambda: Wanted((), has_list_field=False, history=False))
        counts = site.requests.map(source.count, [jql.scope([key], settings.jql) for key in keys])
        yield ""
        yield "Projects:" if settings.project_keys else f"project_keys is not set. The first {len(keys)} visible:"
        for key, count in zip(keys, counts, strict=True):
            yield f"  {key:<14}{count:>9,} issues{' match jql' if settings.jql else ''}"
        yield "\nOptional fields:"
        names = {field.id: field.name for field in lookups.fields}
        for column, ids in find_fields(lookups.fields, settings).items():
            yield f"  {column:<14}{', '.join(f'{names[id_]} ({id_})' for id_ in ids) or 'not found'}"
        yield from _statuses(lookups.statuses)


def _statuses(statuses: list[wire.SiteStatus]) -> Iterator[str]:
    by_category: dict[str, set[str]] = {name: set() for name in _CATEGORIES.values()}
    for status in statuses:
        category = _CATEGORIES.get(str(status.status_category and status.status_category.key), "No category")
        by_category.setdefault(category, set()).add(status.name or status.id)
    yield "\nStatuses:"
    for category, names in by_category.items():
        yield f"  {category:<14}{', '.join(sorted(names))}"
    yield "\nFor meltano.yml, under the jira-flow utility's config. Remove any that do not mean work has begun:"
    yield f"  started: {json.dumps(sorted(by_category['In Progress']), ensure_ascii=False)}"

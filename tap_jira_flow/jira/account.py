"""What a new user chooses from: the account's projects, and its time zone."""

from __future__ import annotations

from tap_jira_flow.jira import wire
from tap_jira_flow.jira.site import Site

_MOST_PAGES = 200


class _Profile(wire.Shape):
    time_zone: str | None = None


def all_projects(site: Site) -> list[wire.Project]:
    """Those that the account may browse, by key."""
    found = _cloud_projects(site) if site.is_cloud else site.request("project", list[wire.Project]).value
    by_key = {project.key: project for project in found}
    return [by_key[key] for key in sorted(by_key)]


def time_zone(site: Site) -> str | None:
    return site.request("myself", _Profile, is_private=True).value.time_zone if site.user else None


def _cloud_projects(site: Site) -> list[wire.Project]:
    found: list[wire.Project] = []
    for _ in range(_MOST_PAGES):
        query = {"action": "browse", "startAt": len(found), "maxResults": 100}
        page = site.request("project/search", wire.ProjectPage, query=query).value
        found += page.values
        if page.is_last or not page.values:
            break
    return found

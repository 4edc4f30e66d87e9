"""Picks the source that suits a site."""

from __future__ import annotations

from collections.abc import Callable

from tap_jira_flow.jira.cloud import Cloud
from tap_jira_flow.jira.datacenter import DataCenter
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Source, Wanted


def source_for(site: Site, wanted: Callable[[], Wanted]) -> Source:
    return Cloud(site, wanted) if site.is_cloud else DataCenter(site, wanted)

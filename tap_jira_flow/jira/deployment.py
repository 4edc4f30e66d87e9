"""Picks the source that suits a site."""

from __future__ import annotations

from collections.abc import Callable

from tap_jira_flow.jira.cloud import Cloud
from tap_jira_flow.jira.datacenter import DataCenter
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import FieldsToFetch, Source


def source_for(site: Site, to_fetch: Callable[[], FieldsToFetch]) -> Source:
    return Cloud(site, to_fetch) if site.is_cloud else DataCenter(site, to_fetch)

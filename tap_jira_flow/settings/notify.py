"""Finds the project's `notify`."""

from __future__ import annotations

from tap_jira_flow.settings import project
from tap_jira_flow.settings.addresses import NotifySettings


def read_notify() -> tuple[str, ...]:
    project.enter()
    config = project.read_plugin("jira-flow", NotifySettings.options()).config
    addresses: tuple[str, ...] = NotifySettings.load_one("notify", config)
    return addresses

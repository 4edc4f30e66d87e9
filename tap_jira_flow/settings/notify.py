"""Finds the project's `notify`."""

from __future__ import annotations

import logging

from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings import project
from tap_jira_flow.settings.addresses import NotifySettings

logger = logging.getLogger(__name__)


def read_notify() -> tuple[str, ...]:
    project.enter()
    config = project.read_plugin("jira-flow", NotifySettings.options()).config
    addresses: tuple[str, ...] = NotifySettings.load_one("notify", config)
    return addresses


def notify_despite_mistakes() -> tuple[str, ...]:
    """For alerts, which must never be what ends a job."""
    config = project.read_despite_mistakes("jira-flow", NotifySettings.options()).config
    try:
        addresses: tuple[str, ...] = NotifySettings.load_one("notify", config)
    except SettingError as error:
        logger.warning("No alert can be sent. %s", error)
        return ()
    return addresses

"""What each of Apprise's services is given: a title, and a body in its markup that fits its limit."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from tap_jira_flow.notify import markups
from tap_jira_flow.notify.fitting import fit
from tap_jira_flow.notify.message import Markup, Message, as_text

if TYPE_CHECKING:
    from apprise import NotifyBase

CHAT_BYTES = 7_000  # As JSON this is at most three times as long, and a card in Teams may have 28 KB.

_TEAMS = "NotifyWorkflows"
_BY_FORMAT = {"text": markups.TEXT, "html": markups.HTML, "markdown": markups.MARKDOWN}
# Apprise takes these for plain text, but they show Markdown.
_SHOW_MARKDOWN = {"NotifyDiscord", "NotifyGuilded", "NotifyMattermost", "NotifyZulip"}


def deliver(service: NotifyBase, message: Message) -> bool:
    markup = _markup(service)
    title = ""
    # Only some services escape a title of Markdown, so there it is the body's first line.
    if markup in (markups.TEXT, markups.HTML) and service.title_maxlen > 0 and not service.overflow_amalgamate_title:
        whole_title = markups.TEXT.text(message.title)
        title = _shortened(whole_title, service.title_maxlen)
        untitled = replace(message, title="")
        if title == whole_title and as_text(untitled):  # Apprise refuses an empty body.
            message = untitled
    body = fit(message, markup, lambda body: _fits(service, markup, body))
    # With the service's own format, Apprise only adapts the dialect. With "upstream", it neither cuts nor splits.
    return service.notify(body=body, title=title, body_format=service.resolve_format(), overflow="upstream")


def _markup(service: NotifyBase) -> Markup:
    plugin = type(service).__name__
    if plugin == _TEAMS:
        return markups.TEAMS
    return markups.MARKDOWN if plugin in _SHOW_MARKDOWN else _BY_FORMAT[service.resolve_format().value]


def _fits(service: NotifyBase, markup: Markup, body: str) -> bool:
    """Counts bytes, which are never fewer than what a service counts as characters."""
    sent = service.dialect_convert(body, service.resolve_format())
    if 0 < service.body_max_line_count <= sent.count("\n"):
        return False
    return len(sent.encode()) + service.body_reserved <= _limit(service, markup)


def _limit(service: NotifyBase, markup: Markup) -> int:
    if markup is markups.TEAMS or service.body_maxlen <= 0:  # Apprise's 1,000 for Teams would leave no list.
        return CHAT_BYTES
    return min(service.body_maxlen, CHAT_BYTES) if markup is markups.MARKDOWN else service.body_maxlen


def _shortened(title: str, limit: int) -> str:
    encoded = title.encode()
    return title if len(encoded) <= limit else encoded[: limit - 3].decode(errors="ignore") + "…"

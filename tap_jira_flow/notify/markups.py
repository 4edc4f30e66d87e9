"""The markups of chat and email, in which users' text pings nobody and formats nothing."""

from __future__ import annotations

import html
import re
from dataclasses import replace

from tap_jira_flow.notify.message import Markup

_INVISIBLE = "\N{ZERO WIDTH SPACE}"

# Slack and Google Chat have no escape for these marks.
_LOOK_ALIKES = {
    "*": "\N{ASTERISK OPERATOR}",
    "_": "\N{FULLWIDTH LOW LINE}",
    "~": "\N{TILDE OPERATOR}",
    "`": "\N{MODIFIER LETTER GRAVE ACCENT}",
}
# An underscore inside a word formats nothing, so the name of a setting can still be copied.
_MARK = re.compile(r"[*~`]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_INSIDE_MARKUP = re.compile(
    r"""
      ^(?=\s*([-+=|]|\d+[.)]\s)|\s{4})  # A list, a rule, a table or code.
    | (?<=\])(?=\()                     # A link.
    | (?<=:)(?=[a-z+][\w+-]*:)          # An emoji.
    | (?<=\|)(?=\|)                     # Discord's spoiler.
    | (?<=\{)(?=\{)                     # Teams' date.
    """,
    re.VERBOSE,
)


def _without_mentions(text: str) -> str:
    return text.replace("@", f"@{_INVISIBLE}")


def _without_marks(text: str) -> str:
    text = _MARK.sub(lambda mark: _LOOK_ALIKES[mark[0]], _without_mentions(text))
    return _INSIDE_MARKUP.sub(_INVISIBLE, text)


def _for_markdown(text: str) -> str:
    """Apprise turns just these escapes into Slack's and Google Chat's. A last "!" would make a link an image."""
    return re.sub(r"[\\<>&#\[\]]|!$", r"\\\g<0>", _without_marks(text))


TEXT = Markup(escape=_without_mentions)
HTML = Markup(
    escape=lambda text: html.escape(_without_mentions(text), quote=False),
    escape_url=html.escape,
    link='<a href="{url}">{text}</a>',
    bold="<b>{}</b>",
    bullet="• ",
    newline="<br>",
    gap="<br><br>",
)
# The angle brackets keep Discord from adding a preview of each link.
MARKDOWN = Markup(escape=_for_markdown, link="[{text}](<{url}>)", bold="**{}**", bullet="• ")
TEAMS = replace(MARKDOWN, link="[{text}]({url})", newline="\n\n")  # A card ignores a single line break.
SLACK = Markup(
    escape=lambda text: html.escape(_without_marks(text), quote=False), escape_url=html.escape, link="<{url}|{text}>"
)

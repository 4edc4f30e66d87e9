"""Whatever users wrote, a message fits, counts what it left out, and holds no markup but its own."""

import html
import random
import re

import pytest
from apprise import Apprise, NotifyFormat

from tap_jira_flow.notify import markups
from tap_jira_flow.notify.fitting import fit
from tap_jira_flow.notify.message import Link, Message, Section, as_text

URL = "https://jira.example/browse/WEB-1"
PIECES = [
    *"*_~`\\<>&#[]()!|@{}\n\r\x1b\u2028\ud800 aé語😀",
    *["<!channel>", "<@U1>", "@here", "<at>Ann</at>", "[a](https://b.example)", "&lt;", "<b>", "```", "- ", "1. "],
]


def words(rng):
    return "x" + "".join(rng.choices(PIECES, k=rng.randrange(12)))


def any_message(rng):
    def section():
        items = [[words(rng), Link(words(rng), URL), words(rng)] for _ in range(rng.randrange(15))]
        return Section(words(rng), [[words(rng)]], items, rng.choice([0, 995]))

    return Message(words(rng), [section() for _ in range(rng.randint(1, 3))])


@pytest.mark.parametrize("name", ["TEXT", "HTML", "MARKDOWN", "TEAMS", "SLACK"])
def test_a_message_fits_and_every_item_is_shown_or_counted(name):
    rng = random.Random(25)
    for _ in range(100):
        message, limit = any_message(rng), rng.randrange(60, 3000)
        text = fit(message, getattr(markups, name), lambda text, limit=limit: len(text.encode()) <= limit)
        assert len(text.encode()) <= limit
        if not text.endswith("more characters)"):
            left = sum(int(count.replace(",", "")) for count in re.findall(r"and ([\d,]+) more", text))
            assert text.count(URL) + left == sum(len(section.items) + section.more for section in message.sections)


@pytest.mark.parametrize("address", ["slack://T1/B2/c3", "gchat://space/key/token"])
def test_after_apprise_has_converted_it_the_only_markup_is_ours(address):
    rng, service = random.Random(25), Apprise.instantiate(address)
    for _ in range(200):
        message = any_message(rng)
        text = service.dialect_convert(markups.MARKDOWN.write(message), NotifyFormat.MARKDOWN)
        rest, links = re.subn(rf"<{URL}\|([^<>\n]+)>", r"\1", text)
        rest, headings = re.subn(r"(?m)^\*(.+)\*$", r"\1", rest)
        assert links == sum(len(section.items) for section in message.sections)
        assert headings == len(message.sections) + 1
        assert not re.search(r"[<>*~`]|\b_|_\b|@\w|\]\(", rest)
        assert len(text.splitlines()) == len(as_text(message).splitlines())


def test_html_shows_what_plain_text_does():
    rng = random.Random(25)
    for _ in range(100):
        message = any_message(rng)
        shown = html.unescape(re.sub("<[^>]*>", "", markups.HTML.write(message).replace("<br>", "\n")))
        assert shown.replace("\u200b", "").replace("• ", "- ") == as_text(message).replace(f" ({URL})", "")


@pytest.mark.parametrize("start", ["- a", "+ a", "1. a", "---", "    a", "| a |"])
def test_a_line_starts_no_list_rule_code_or_table(start):
    assert markups.MARKDOWN.text(start) == f"\u200b{start}"


def test_a_url_cannot_end_its_link():
    message = Message("", [Section("", [[Link("a", "https://b.example/c d)>|*?e=%20&f")]])])
    assert markups.TEAMS.write(message) == "[a](https://b.example/c%20d%29%3E%7C%2A?e=%20&f)"


def test_a_long_cause_ends_early_and_says_so():
    message = Message("The sync failed", [Section("", [["a" * 500]])])
    text = fit(message, markups.TEXT, lambda text: len(text) <= 50)
    assert text == "The sync failed\n" + "a" * 11 + "… (489 more characters)"

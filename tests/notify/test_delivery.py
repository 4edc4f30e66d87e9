"""Delivery through Apprise's real plugins: to a mail server, to a webhook on loopback, and to mocks of the rest."""

import logging
import re
import socket
import sys
import traceback

import apprise
import pytest
import requests
from requests_mock import ANY

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.notify import sender
from tap_jira_flow.notify.message import Link, Message, Section

URL = "https://jira.example/browse/WEB-1"
SUMMARY = "<!channel> *urgent* @everyone <at>Ann</at> [a](https://b.example) <b>\n# R&D"
ITEM = [Link("WEB-1", URL), " ", SUMMARY]
MESSAGE = Message("Flow of <!here> & co", [Section("Needs attention", [["2 issues"]], [ITEM], more=1)])
LONG = Message("Flow", [Section("Needs attention", [], [ITEM] * 400), Section("Last week", [["12 finished"]])])
SLACK = "slack://T1/B2/hooksecret"
IN_SLACK = (
    "&lt;!channel&gt; \u2217urgent\u2217 @\u200beveryone &lt;at&gt;Ann&lt;/at&gt; [a]\u200b(https://b.example) "
    "&lt;b&gt; # R&amp;D"
)


@pytest.fixture
def slack(webhook, monkeypatch):
    plugin = type(apprise.Apprise.instantiate(SLACK))
    monkeypatch.setattr(plugin, "webhook_url", webhook.url)
    monkeypatch.setattr(plugin, "api_url", webhook.url + "/{}")
    return webhook


@pytest.fixture
def failure(caplog, capfd):
    """The error of a call, once it is sure that nothing gave the secret away."""
    caplog.set_level(logging.DEBUG)

    def run(call, *arguments):
        with pytest.raises(FlowError) as raised:
            call(*arguments)
        told = [caplog.text, *capfd.readouterr(), *traceback.format_exception(raised.type, raised.value, None)]
        assert "secret" not in "".join(told)
        assert raised.value.__context__ is None
        return str(raised.value)

    return run


def test_slack_gets_headings_links_and_the_summary_as_text(slack):
    sender.send([SLACK], MESSAGE)
    assert slack.received[0]["attachments"][0]["text"].splitlines() == [
        "*Flow of &lt;!here&gt; &amp; co*",
        "",
        "*Needs attention*",
        "2 issues",
        f"• <{URL}|WEB-1> {IN_SLACK}",
        "and 1 more",
    ]


def test_a_bot_of_slack_says_why_it_was_refused(slack, failure):
    slack.answer = b'{"ok": false, "error": "not_in_channel"}'
    assert failure(sender.send, ["slack://xoxb-1-secret/#flow"], MESSAGE).endswith("(Slack): not_in_channel.")


def test_mail_has_html_and_text(mailbox):
    sender.send([mailbox.address], MESSAGE)
    (mail,) = mailbox.received
    page, text = (mail.get_body([kind]).get_content() for kind in ("html", "plain"))
    assert mail["Subject"] == MESSAGE.title
    assert f'<a href="{URL}">WEB-1</a> &lt;!channel&gt; *urgent*' in page
    assert text.replace("\u200b", "").splitlines() == [
        "Needs attention",
        "2 issues",
        "• WEB-1 " + SUMMARY.replace("\n", " "),
        "and 1 more",
    ]


def test_a_title_adds_no_header_and_is_never_lost(mailbox):
    sender.send([mailbox.address], Message("Flow\r\nBcc: x " + "é" * 300, []))
    (mail,) = mailbox.received
    assert "Bcc" not in mail
    assert mail["Subject"].endswith("é…")
    assert "é" * 300 in mail.get_body(["plain"]).get_content()


def attachment(body):
    return body["attachments"][0]


def card(body):
    content = attachment(body)["content"]
    assert "entities" not in content["msteams"]
    return content["body"][-1]["text"]


CHANNELS = {
    "slack://xoxb-1-a/#flow": (lambda body: attachment(body)["text"], f"<{URL}|WEB-1>", 7000),
    "slack://xoxb-1-a/#flow?blocks=yes": (
        lambda body: attachment(body)["blocks"][0]["text"]["text"],
        f"<{URL}|WEB-1>",
        3000,
    ),
    "workflows://teams.example/abc/def": (card, f"\n\n• [WEB-1]({URL})", 7000),
    f"discord://{'1' * 18}/{'a' * 64}?overflow=split": (lambda body: body["content"], f"[WEB-1](<{URL}>)", 2000),
    "gchat://space/key/token": (lambda body: body["text"], f"<{URL}|WEB-1>", 4000),
    "mmosts://chat.example/token": (lambda body: body["text"], f"[WEB-1](<{URL}>)", 4000),
    "tgram://123456789:abcdefg/100": (lambda body: body["text"], f'\n• <a href="{URL}">WEB-1</a>', 4096),
}


@pytest.mark.parametrize("address", CHANNELS, ids=lambda address: address.partition(":")[0])
def test_each_chat_gets_one_message_that_fits_and_counts_the_rest(address, requests_mock):
    text_of, link, limit = CHANNELS[address]
    requests_mock.post(ANY, json={"ok": True})
    sender.send([address], LONG)
    (request,) = requests_mock.request_history
    text = text_of(request.json())
    assert limit - 250 < len(text.encode()) <= limit
    assert f"and {400 - text.count(link)} more" in text
    assert text.endswith("12 finished")
    assert not re.search("<!channel>|@everyone|<at>", text)
    assert request.json().get("parse_mode") == "HTML" or not re.search(r"\*urgent\*|\[a\]\(", text)


def test_any_other_service_gets_plain_text(webhook):
    sender.send([webhook.address], MESSAGE)
    assert webhook.received[0]["title"] == MESSAGE.title
    assert f"\n- WEB-1 ({URL}) <!channel> *urgent* @\u200beveryone" in webhook.received[0]["message"]


def test_every_address_is_tried_and_each_failure_has_its_cause(slack, mailbox, failure):
    slack.status = 404
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        addresses = ["secret", SLACK, f"json://127.0.0.1:{deaf.getsockname()[1]}/secret", mailbox.address]
        assert failure(sender.send, addresses, MESSAGE) == (
            "Address 1 of notify is not one that Apprise can read. "
            "The message did not reach address 2 of notify (Slack): HTTP 404. "
            "The message did not reach address 3 of notify (JSON): connection refused."
        )
    assert len(mailbox.received) == 1


def test_one_address_keeps_its_place(slack, failure):
    slack.status = 403
    assert failure(sender.send_to, 4, SLACK, MESSAGE).endswith("address 4 of notify (Slack): HTTP 403.")


def test_a_refused_mail_gives_its_code(mailbox, failure):
    mailbox.reply = "554 Not wanted"
    assert failure(sender.send, [mailbox.address], MESSAGE).endswith("(E-Mail): SMTP 554.")


@pytest.mark.parametrize(("read_timeout", "deadline"), [(0.1, 30), (600, 0.1)])
def test_a_hanging_server_is_given_up(webhook, failure, monkeypatch, read_timeout, deadline):
    webhook.status = None
    monkeypatch.setattr(sender, "DEADLINE_SECONDS", deadline)
    assert failure(sender.send, [f"{webhook.address}?rto={read_timeout}"], MESSAGE).endswith("no answer in time.")


@pytest.mark.parametrize("address", ["secret", "slak://secret", "slack://secret", "json://[secret", "https://secret"])
def test_an_unreadable_address_is_named_by_its_place(address, failure):
    assert failure(sender.check, [SLACK, address]).startswith("Address 2 of notify")


def test_other_requests_are_still_logged(webhook, caplog):
    caplog.set_level(logging.DEBUG)
    sender.check([SLACK])
    requests.post(webhook.url, json={}, timeout=10)
    assert "POST /hook-secret" in caplog.text


def test_only_notify_needs_the_extra(webhook, monkeypatch):
    monkeypatch.setitem(sys.modules, "apprise", None)
    with pytest.raises(SettingError, match=r'pip install ".\[notify\]"'):
        sender.send([SLACK], MESSAGE)
    sender.send_to_webhook(webhook.url, Message(f"Set api_token. {SUMMARY}", []))
    assert webhook.received == [{"text": f"Set api_token. {IN_SLACK}"}]


def test_a_failed_webhook_gives_its_status(webhook, failure):
    webhook.status = 500
    assert failure(sender.send_to_webhook, webhook.url, MESSAGE).endswith("alert_webhook_url: HTTP 500.")

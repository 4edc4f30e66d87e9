"""`notify`, as people type it."""

import os
from pathlib import Path

import pytest

from tap_jira_flow.commands._flags import read_definitions
from tap_jira_flow.errors import SettingError
from tap_jira_flow.settings.addresses import NotifySettings
from tap_jira_flow.settings.notify import read_notify

MAIL = "mailtos://flow:p,w;d@example.com?from=Jira Flow <flow@example.com>&to=a@example.com, b@example.com"
CHAT = "json://[::1]/hook?image=https://example.com/a.png"


@pytest.mark.parametrize(
    "typed",
    [
        [MAIL, None, CHAT, MAIL],
        [f"{MAIL}, {CHAT}"],
        f"{MAIL},{CHAT}",
        f" {MAIL} ; {CHAT}, ",
        f"{MAIL} {CHAT}",
        f"{MAIL},\r\n\r\n  {CHAT}\n",
        f'"{MAIL}", "{CHAT}"',
        f'["{MAIL}","{CHAT}"]',
        f"['{MAIL}', '{CHAT}']",
        f"[ {MAIL}, {CHAT} ]",
    ],
)
def test_a_list_is_split_between_addresses_and_never_inside_one(typed):
    assert NotifySettings.load({"notify": typed}).notify == (MAIL, CHAT)


def test_a_wrong_value_is_not_quoted():
    with pytest.raises(SettingError, match=r"^notify: expected") as refusal:
        NotifySettings.load({"notify": [{"slack": CHAT}]})
    assert "hook" not in str(refusal.value)


def test_the_shell_outranks_dotenv_which_outranks_meltano_yml(caplog):
    assert read_notify() == ()
    Path("meltano.yml").write_text("plugins: {utilities: [{name: jira-flow, config: {notify: ['json://file']}}]}")
    assert read_notify() == ("json://file",)
    assert "json://" not in repr(read_definitions({}))
    Path(".env").write_text("JIRA_FLOW_NOTIFY=json://dotenv")
    assert read_notify() == ("json://dotenv",)
    os.environ["JIRA_FLOW_NOTIFY"] = "json://shell"
    assert read_notify() == ("json://shell",)
    assert not caplog.text

"""`jira-flow digest` tells each reader what the relations hold about their own work."""

import itertools
import re
import shutil
from datetime import timedelta

import duckdb
import pytest
from builders import at, flag, issue, transform
from click.testing import CliRunner
from extracts import store
from harness import query

from tap_jira_flow.commands.digest import attention, command
from tap_jira_flow.commands.digest.compose import digest
from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.notify.message import as_text
from tap_jira_flow.warehouse.reading import opened
from tap_jira_flow.wording.phrases import figure

SYNCED = at("12-07 06:00")  # A Monday.
COVERED = "08-17 00:00", SYNCED
SHOP = {"team": "Shop"}
CORE = {"team": "Core"}
WARNING = "select 'warning' as severity, 'odd' as check_name, 'Secret is odd.' as message"


def noon(weeks_ago, weekday=0):
    return SYNCED + timedelta(weeks=-weeks_ago, days=weekday, hours=6)


def finished(project, weekly, **columns):
    """Each takes two days. The last count is last week's."""
    numbers = itertools.count(100)
    for weeks_ago, count in enumerate(reversed(weekly), 1):
        for number in itertools.islice(numbers, count):
            started, closed = noon(weeks_ago), noon(weeks_ago, 2)
            yield issue(f"{project}-{number}", started, started, "Doing", closed, "Done", closed=closed, **columns)


def version(number):
    return {"fix_version_ids": [str(number)], "fix_versions": [f"{number}.0"]}


def two_teams():
    link = {"link_type": "Blocks", "direction": "inward", "description": "is blocked by"}
    link |= {"other_issue_id": "OPS-1", "other_issue_key": "OPS-1"}
    yield from finished("WEB", [5] * 16, **SHOP)
    yield from finished("OPS", [20] * 12 + [6, 6, 6, 0], **CORE)
    hostile = {"summary": "Clear\x1b[2Jit\nNeeds <!channel>", "assignee": "Ann", "sprint_ids": ["1"]}
    yield issue("WEB-1", noon(9), noon(3), "Doing", links=[link], **hostile, **version(1), **SHOP)
    for number in range(2, 7):
        yield issue(f"WEB-{number}", noon(9), noon(3, 1), "Doing", **SHOP)
    yield issue("WEB-7", noon(9), changes=[flag(noon(1) - timedelta(hours=11), True)], is_flagged=True, **SHOP)
    yield issue("WEB-8", noon(15), noon(14), "Doing", **SHOP)
    yield issue("WEB-9", noon(9), parent_key="OPS-2", sprint_ids=["2"], **version(2), **SHOP)
    yield issue("OPS-1", noon(9), summary="Secret", parent_key="OPS-2", sprint_ids=["2"], **version(2), **CORE)
    yield issue("OPS-2", noon(9), issue_level="epic", summary="Secret epic", due_date="2026-12-18", **CORE)
    for number in range(3, 7):
        yield issue(f"OPS-{number}", noon(9), **version(number), **CORE)
    sprint = {"state": "active", "board_id": "1", "started_at": noon(1), "planned_end_at": at("12-11 17:00")}
    dates = {1: "2026-12-09", 2: "2026-12-21", 3: "2026-12-01", 4: "2026-10-01", 5: "2027-06-01", 6: "2026-12-10"}
    yield {
        "sprints": [{"id": "1", "name": "Shop 4", **sprint}, {"id": "2", "name": "Joint 9", **sprint}],
        "versions": [
            {"id": str(n), "project_id": "OPS" if n > 1 else "WEB", "name": f"{n}.0", "release_date": day}
            | {"is_released": n == 6}
            for n, day in dates.items()
        ],
    }


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("digest")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(*two_teams(), covered=COVERED)
        transform()
    return str(folder / "flow.duckdb")


def read(database, projects=(), teams=(), now=SYNCED + timedelta(hours=1)):
    with opened(database) as connection:
        return as_text(digest(connection, projects, teams, now))


def section(text, heading):
    [found] = [block for block in text.split("\n\n") if block.startswith(heading)]
    return found.split("\n")[1:]


def invoke(database, *arguments):
    return CliRunner().invoke(command, ["--database", database, *arguments], catch_exceptions=False).output


def changed(database, statements):
    shutil.copy(database, "flow.duckdb")
    with duckdb.connect("flow.duckdb") as connection:
        connection.execute(statements)
    return "flow.duckdb"


def test_the_worst_issues_come_first_with_links_and_the_rest_are_counted(database):
    ranked = "select issue_key from flow_attention where not is_dormant group by 1 order by min(attention_rank)"
    keys = [key for (key,) in query(database, ranked)]
    lines = section(read(database), "Needs attention")
    assert lines[0].startswith(f"{len(keys)} issues: 2 blocked, 6 stalled, 6 overdue and ")
    assert lines[1] == "Not listed: 2 dormant issues."
    assert [line.split()[1:3] for line in lines[2:-1]] == [[k, f"(https://jira.example/browse/{k})"] for k in keys[:5]]
    assert lines[-1] == f"and {len(keys) - 5} more"


def test_what_began_on_the_day_a_week_ago_is_new_and_not_hidden_by_worse_issues(database):
    text = read(database)
    assert "1 with a new reason since 30 November." in text
    [line] = section(text, "New among the rest")
    assert line == "- WEB-7 (https://jira.example/browse/WEB-7) is blocked."


def test_a_new_reason_of_a_listed_issue_is_marked(database, monkeypatch):
    monkeypatch.setattr(attention, "MOST_LISTED", 50)
    text = read(database)
    assert text.count("(new)") == 1
    assert "About WEB-7 (To Do). Blocked (new): flagged." in text


def test_the_date_of_a_release_is_in_words(database, monkeypatch):
    monkeypatch.setattr(attention, "MOST_LISTED", 50)
    text = read(database)
    assert "chance of making version 1.0 by 9 December." in text
    assert "2026-" not in text


def test_a_long_list_is_told_in_brief_and_the_report_is_named_for_the_rest(database):
    text = read(database)
    [line] = [line for line in section(text, "Due within") if "OPS: 2.0" in line]
    assert re.fullmatch(r"- OPS: 2.0 is due on 21 December: 0 of 2 done, chance (under )?\d+%\.", line)
    assert text.endswith("\n\nThe report has the rest.")


def test_last_week_is_the_last_whole_one_and_only_a_real_change_is_more_than_noise(database):
    assert section(read(database, ["WEB"]), "Last week, 30 November to 6 December") == [
        "5 issues were finished (usually 5): within the noise.",
    ]
    assert section(read(database, ["OPS"]), "Last week")[:2] == [
        "No issue was finished (usually 15): lower, by more than noise.",
        "The last 4 weeks finished 4.5 issues a week (before, 20.0): worse, by more than noise.",
    ]


def test_several_projects_are_added_up_and_judged_apart(database):
    total, web, ops = section(read(database, ["web, ops"], ["shop", "core"]), "Last week")
    assert total == "5 issues were finished."
    assert web.startswith("- WEB, Shop: 5 issues were finished")
    assert ops.startswith("- OPS, Core: No issue was finished")


def test_only_open_sprints_and_near_unreleased_dates_are_told(database):
    text = read(database)
    assert {line.split(" ends")[0] for line in section(text, "Open sprints")} == {"- WEB: Shop 4", "- OPS: Joint 9"}
    ahead = {line.split(" is due")[0] for line in section(text, "Due within 8 weeks")}
    assert ahead == {"- WEB: 1.0", "- OPS: 2.0", "- OPS-2 (https://jira.example/browse/OPS-2) (Secret epic)"}
    [late] = section(text, "Past its date")
    assert late.startswith("- OPS: 3.0 was due on 1 December, 6 days ago: 0 of 1 done.")
    assert "likely date" in late


@pytest.mark.parametrize("reader", [{"teams": [" SHOP "]}, {"projects": ["web"]}])
def test_a_part_of_the_site_learns_nothing_of_the_rest(database, reader):
    assert "waits for OPS-1" in read(database)
    text = read(database, **reader)
    assert "waits for another issue" in text
    assert not [word for word in ("OPS-1", "Secret", "18 December", "OPS: 3.0") if word in text]
    own, joint = section(text, "Open sprints")
    assert "The chance that it will be done by then is" in own
    assert joint.endswith("11 December. It holds others' issues too, so its chance is in the site's digest.")


def test_a_wrong_name_is_refused(database):
    with pytest.raises(SettingError, match=r"--team: .*'Shpo'.*Core, Shop"):
        invoke(database, "--team", "Shpo")
    with pytest.raises(SettingError, match="--team"):
        invoke(database, "--team", "")
    with pytest.raises(SettingError, match="both that --project and that --team"):
        invoke(database, "--team", "Shop", "--project", "OPS")


def test_the_first_line_tells_of_stale_data_and_warnings(database):
    assert read(database).startswith("Flow digest for all projects, as of 7 December, 06:00 UTC\n")
    late = read(database, now=SYNCED + timedelta(days=9))
    assert late.startswith("Stale: the last sync was 9 days ago. Flow digest")
    assert "Last week" not in late
    warned = changed(database, "create or replace view flow_messages as " + WARNING)
    assert section(read(warned), "Warnings") == ["- Secret is odd."]
    for_a_team = read(warned, teams=["Shop"])
    assert for_a_team.startswith("The data has warnings. Flow digest for team Shop")
    assert "Secret" not in for_a_team


def test_what_is_masked_is_left_out_and_has_no_link(database):
    masked = changed(database, "update fct_issues set issue_key = md5(issue_key), summary = null, assignee = null")
    lines = "\n".join(section(read(masked), "Needs attention"))
    assert " (Doing). Blocked" in lines
    assert "browse" not in lines
    assert "None" not in lines


@pytest.mark.slow
@pytest.mark.parametrize("issues", [[], [issue("WEB-1", "03-02 09:00")]], ids=["empty", "tiny"])
def test_a_site_with_next_to_nothing_reads_sensibly(issues):
    store(*issues, covered=("03-02 00:00", "03-18 00:00" if issues else "03-04 00:00"))
    transform()
    text = read("flow.duckdb", now=at("03-18 01:00"))
    assert section(text, "Needs attention") == ["Nothing is blocked or stalled, or known to be overdue or at risk."]
    if issues:
        assert section(text, "Last week, 9 March to 15 March") == ["No issue was finished."]
    else:
        assert section(text, "Finished work") == ["The data holds no whole week yet."]


def test_printing_sends_nothing_and_cannot_steer_the_terminal(database, webhook, monkeypatch):
    monkeypatch.setenv("JIRA_FLOW_NOTIFY", webhook.address)
    assert "Clear [2Jit Needs <!channel> (Doing, Ann)" in invoke(database)
    assert not webhook.received


def test_it_arrives_by_email(database, mailbox, monkeypatch):
    monkeypatch.setenv("JIRA_FLOW_NOTIFY", mailbox.address)
    assert invoke(database, "--team", "shop", "--send").startswith("Sent: ")
    [mail] = mailbox.received
    assert "Flow digest for team Shop" in mail["Subject"]
    page = mail.get_body(["html"]).get_content()
    assert 'href="https://jira.example/browse/WEB-1"' in page
    assert "<!channel>" not in page


def test_sending_fails_with_no_address_or_no_delivery(database, webhook, monkeypatch):
    with pytest.raises(SettingError, match="notify"):
        invoke(database, "--send")
    monkeypatch.setenv("JIRA_FLOW_NOTIFY", webhook.address)
    webhook.status = 404
    with pytest.raises(FlowError) as failure:
        invoke(database, "--send")
    assert webhook.received
    assert "hook-secret" not in str(failure.value)


def test_figures_are_rounded_as_on_the_page():
    assert [figure(value) for value in (0, 0.125, 42.25, 1087.5)] == ["0.0", "0.13", "42.3", "1,088"]

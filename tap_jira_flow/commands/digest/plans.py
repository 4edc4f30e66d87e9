"""Whether the open sprints and the near releases will make it, in the words of `jira-flow forecast`."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from tap_jira_flow import report
from tap_jira_flow.commands.digest.reader import MOST_LISTED, Reader
from tap_jira_flow.commands.forecast.subjects import open_sprints
from tap_jira_flow.notify.message import Line, Link, Section
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.wording.outlook import Key, Outlook, least_likely, outlooks

_MOST_TOLD_IN_FULL = 2
# A date that passed long ago is no longer anyone's plan.
_NEAR_RELEASES = """
    select kind, scope_id
    from (select 'version' as kind, version_id as scope_id, release_date as day from flow_versions
        where is_released is not true
        union all
        select 'epic', epic_key, due_date from flow_epics where is_done is not true)
    semi join (
        select kind, scope_id
        from fct_scope inner join int_counted_issues using (issue_id)
        where removed_at is null and ended_at is null and {condition}
    ) using (kind, scope_id)
    where day between date '{today}' - 4 * 7 and date '{today}' + 8 * 7
"""
_HOLDERS = Path(report.__file__).with_name("sql") / "site" / "holders.sql"
# The reader's issues stand for a page of the report, so that its rule says whose a forecast is.
_SHARED = """
    with report_pages as (
        select distinct project_key, team, issue_type, case when {condition} then 0 end as page from fct_issues
    )
    select kind, scope_id from ({holders}) where owner is null and {among}
"""


def plans(reader: Reader) -> list[Section]:
    keys = [("sprint", sprint.value) for sprint in open_sprints(reader.query, reader.slices)]
    keys += reader.query(_NEAR_RELEASES.format(condition=reader.slices.condition, today=reader.synced_at.date()))
    if not keys:
        return []
    shared = _shared(reader, keys)
    found = outlooks(reader.connection, _among(keys))
    # The order of shared ones would tell of their chances, and an epic's presence of its due date.
    own = [outlook for key, outlook in found.items() if key not in shared]
    others = [found[key] for key in sorted(shared & found.keys()) if key[0] != "epic"]
    sections = []
    for heading, kinds in ("Open sprints", {"sprint"}), ("Near releases", {"version", "epic"}):
        if chosen := [outlook for outlook in own + others if outlook.kind in kinds]:
            sections.append(_section(reader, heading, chosen, shared))
    return sections


def _shared(reader: Reader, keys: list[Key]) -> set[Key]:
    if reader.is_whole_site:
        return set()
    holders = _HOLDERS.read_text("utf-8")
    return set(reader.query(_SHARED.format(condition=reader.slices.condition, holders=holders, among=_among(keys))))


def _section(reader: Reader, heading: str, chosen: list[Outlook], shared: set[Key]) -> Section:
    is_in_full = len(chosen) <= _MOST_TOLD_IN_FULL
    named = least_likely(reader.connection, _among(outlook.key for outlook in chosen)) if is_in_full else {}
    items = [
        [f"{outlook.prefix()}{outlook.when_due()} It holds others' issues too, so its chance is in the site's digest."]
        if outlook.key in shared
        else _item(reader, outlook, named.get(outlook.key, []))
        for outlook in chosen[:MOST_LISTED]
    ]
    title = f"{heading}, least likely first" if len(chosen) > 1 else heading.removesuffix("s")
    return Section(title, [], items, len(chosen) - len(items))


def _item(reader: Reader, outlook: Outlook, in_the_way: list[tuple[str, str]]) -> Line:
    headline = outlook.prefix() + outlook.headline()
    parts: list[str | Link] = [headline]
    if outlook.kind == "epic" and outlook.name:
        parts = [reader.link(outlook.name), headline.removeprefix(outlook.name)]
    if outlook.kind != "sprint" and outlook.due_day and outlook.due_day < outlook.today:
        parts.append(f" {outlook.dates_of_all()}")
    for key, why in in_the_way[:1]:
        parts += [" Least likely: ", reader.link(key), f", {why}."]
    return parts


def _among(keys: Iterable[Key]) -> str:
    return f"kind || ':' || scope_id in ({', '.join(literal(':'.join(key)) for key in keys)})"

"""Whether the open sprints and the near releases will make it, in the words of `jira-flow forecast`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from tap_jira_flow import report
from tap_jira_flow.commands.digest.reader import FEW_LISTED, Reader
from tap_jira_flow.notify.message import Line, Link, Section
from tap_jira_flow.warehouse.text import literal
from tap_jira_flow.wording.outlook import Key, Outlook, least_likely, outlooks

_MOST_TOLD_IN_FULL = 2
_WEEKS_AHEAD = 8
_WEEKS_LATE = 4  # A date that passed longer ago is no longer anyone's plan.
# Each with the project that has most of the reader's issues in it, since many boards have a "Sprint 12".
_OPEN_SPRINTS = """
    select cast(sprint_id as varchar), first(project_key order by issues desc, project_key)
    from (
        select sprint_id, project_key, count(*) as issues
        from fct_sprint_issues inner join int_counted_issues using (issue_id)
        where outcome <> 'removed' and sprint_id in (select sprint_id from flow_sprint_outlook) and {condition}
        group by all
    )
    group by all
"""
_NEAR_RELEASES = f"""
    select kind, scope_id
    from (
        select 'version' as kind, version_id as scope_id, release_date as day, is_released from flow_versions
        union all
        select 'epic', epic_key, due_date, is_done from flow_epics
    )
    semi join (
        select kind, scope_id
        from fct_scope inner join int_counted_issues using (issue_id)
        where removed_at is null and ended_at is null and {{condition}}
    ) using (kind, scope_id)
    where is_released is not true and day - date '{{today}}' between -{_WEEKS_LATE} * 7 and {_WEEKS_AHEAD} * 7
"""
_HOLDERS = Path(report.__file__).with_name("sql") / "shared" / "holders.sql"
# The reader's issues stand for a page of the report, so that its rule says whose a forecast is.
_SHARED = """
    with report_pages as (
        select distinct project_key, team, issue_type, case when {condition} then 0 end as page from fct_issues
    )
    select kind, scope_id from ({holders}) where owner is null and {among}
"""


def plans(reader: Reader) -> list[Section]:
    condition = reader.slices.condition
    project_of_sprint = dict(reader.query(_OPEN_SPRINTS.format(condition=condition)))
    keys = [("sprint", sprint_id) for sprint_id in project_of_sprint]
    keys += reader.query(_NEAR_RELEASES.format(condition=condition, today=reader.synced_at.date()))
    if not keys:
        return []
    shared = _shared(reader, keys)
    found = outlooks(reader.connection, _among(keys))
    # The order of shared ones would tell of their chances, and an epic's presence of its due date.
    told = [outlook for key, outlook in found.items() if key not in shared]
    told += [found[key] for key in sorted(shared & found.keys()) if key[0] != "epic"]
    sprints = [replace(each, project_key=project_of_sprint[each.scope_id]) for each in told if each.kind == "sprint"]
    ahead = [each for each in told if each.kind != "sprint" and not _is_late(each)]
    late = [each for each in told if _is_late(each)]
    lists = [
        ("Open sprints, least likely first" if len(sprints) > 1 else "Open sprint", sprints),
        (f"Due within {_WEEKS_AHEAD} weeks{', least likely first' if len(ahead) > 1 else ''}", ahead),
        ("Past its date" if len(late) == 1 else "Past their dates", late),
    ]
    return [_section(reader, heading, chosen, shared) for heading, chosen in lists if chosen]


def _is_late(outlook: Outlook) -> bool:
    return outlook.kind != "sprint" and outlook.due_day is not None and outlook.due_day < outlook.today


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
        else _item(reader, outlook, named.get(outlook.key, []), is_in_full=is_in_full)
        for outlook in chosen[:FEW_LISTED]
    ]
    return Section(heading, [], items, len(chosen) - len(items))


def _item(reader: Reader, outlook: Outlook, in_the_way: list[tuple[str, str]], *, is_in_full: bool) -> Line:
    headline = outlook.prefix() + (outlook.headline() if is_in_full and not _is_late(outlook) else outlook.in_brief())
    parts: list[str | Link] = [headline]
    if outlook.kind == "epic" and outlook.name:
        parts = [reader.link(outlook.name), headline.removeprefix(outlook.name)]
    if _is_late(outlook):
        parts.append(f" {outlook.dates_of_all()}")
    for key, why in in_the_way[:1]:
        parts += [" Least likely: ", reader.link(key), f", {why}."]
    return parts


def _among(keys: Iterable[Key]) -> str:
    return f"kind || ':' || scope_id in ({', '.join(literal(':'.join(key)) for key in keys)})"

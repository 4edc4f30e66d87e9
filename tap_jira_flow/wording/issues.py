"""Where an open issue stands, which is the reason that is given for its chance, and that chance."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from tap_jira_flow.wording.phrases import counted, listed, percent

_NEGLECTED_DAYS = 30
_SPOKEN_WEEKS = (1, 4, 12, 26)

# One row per open issue that counts. Days are whole calendar days up to the last sync.
STANDINGS = """
    select
        issues.issue_id,
        issues.status,
        issues.is_parked,
        coalesce(issues.started_at, issues.first_worked_at) is null and issues.status_category = 'new' as is_unstarted,
        issues.issue_id in (select issue_id from fct_blockers) as has_blocker,
        epoch_ms(sync.synced_at) as synced_ms,
        (synced_ms - epoch_ms(spells.began_at)) // 86400000 as blocked_days,
        (synced_ms - epoch_ms(issues.status_since)) // 86400000 as status_days,
        (synced_ms - epoch_ms(greatest(extracted.updated, issues.status_since))) // 86400000 as untouched_days
    from int_counted_issues as issues
    inner join jira_issues as extracted on extracted.id = issues.issue_id
    left join (from fct_blocked_spells where ended_at is null) as spells on spells.issue_id = issues.issue_id
    cross join flow_sync as sync
    where issues.ended_at is null
"""


def standing(issue: Mapping[str, Any]) -> str:
    """From a row of `STANDINGS`. It names no blocker, since a report's reader may not be meant to see that issue."""
    if issue["blocked_days"] is not None:
        return f"blocked for {_days(issue['blocked_days'])}"
    if issue["has_blocker"]:
        return "blocked by another issue"
    if issue["is_unstarted"]:
        is_neglected = issue["untouched_days"] >= _NEGLECTED_DAYS
        return f"not started and untouched for {_days(issue['untouched_days'])}" if is_neglected else "not started"
    status = issue["status"]
    place = status if status.lower().startswith(("in ", "on ")) else f"in {status}"
    stay = f"{place} for {_days(issue['status_days'])}"
    return f"back {stay}" if issue["is_parked"] else stay


def chance_sentence(chance_by_weeks: Mapping[int, float]) -> str:
    """A chance that stays the same is said once: for the shortest time if it is at the top, else for the longest."""
    weeks_by_chance: dict[str, int] = {}
    for weeks in _SPOKEN_WEEKS:
        chance = percent(chance_by_weeks[weeks])
        if chance not in weeks_by_chance or chance != percent(1):
            weeks_by_chance[chance] = weeks
    chances = [f"{chance} within {counted(weeks, 'week')}" for chance, weeks in weeks_by_chance.items()]
    return f"Its chance of being finished is {listed(chances)}."


def _days(days: int) -> str:
    return counted(days, "day") if days > 0 else "under a day"

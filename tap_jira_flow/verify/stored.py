"""What the database holds."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from tap_jira_flow.errors import FlowError

Query = Callable[[str, Sequence[Any]], list[Any]]

# Issues whose rows contradict each other.
_CONTRADICTORY = """
    with visits as (
        select *, lead(entered_at) over (partition by issue_id order by segment_index) as next_entered_at
        from jira_status_segments
    )
    select issues.id
    from jira_issues as issues
    left join visits on visits.issue_id = issues.id
    group by issues.id
    having count(visits.issue_id) is distinct from min(issues.segment_count)
        or min(visits.entered_at) is distinct from min(issues.created)
        or bool_or(visits.exited_at is distinct from visits.next_entered_at)
        or bool_or(visits.exited_at is null and visits.status_id != issues.status_id)
    order by issues.id
    limit ?
"""
_RECENT_SPRINTS = """
    select velocity.sprint_id, sprints.board_id, velocity.state = 'closed'
    from flow_velocity as velocity
    inner join jira_sprints as sprints on sprints.id = velocity.sprint_id
    where not velocity.is_partial and sprints.board_id is not null
    qualify row_number() over (partition by sprints.board_id order by sprints.started_at desc) <= ?
    order by sprints.board_id, sprints.started_at
"""


class Snapshot(NamedTuple):
    project_id: str | None
    status_id: str | None
    created: int | None
    updated: int
    closed_at: int | None


class Visit(NamedTuple):
    status: str | None  # Its id, or its name where the history gives no id.
    entered_at: int | None
    exited_at: int | None


class FieldChange(NamedTuple):
    history_id: str
    changed_at: int
    column: str | None
    to_id: str | None
    to_text: str | None


class Sprint(NamedTuple):
    id: str
    board_id: str
    is_closed: bool


class Member(NamedTuple):
    is_committed: bool
    is_added: bool
    outcome: str
    points_at_start: float | None
    points_at_end: float | None


class Stored:
    def __init__(self, query: Query) -> None:
        self._query = query
        rows = query(
            "select epoch_ms(synced_at), epoch_ms(covered_from) from flow_sync where synced_at is not null", []
        )
        if not rows:
            raise FlowError("The database (--database) records no sync.")
        self.synced_at: int = rows[0][0]
        self.covered_from: int | None = rows[0][1]

    def project_ids(self) -> list[str]:
        return self._column("select distinct project_id from jira_issues where project_id is not null order by 1")

    def issues_of(self, project_id: str | None) -> list[tuple[str, int, bool]]:
        """Each one's id and `updated`, and whether it is unfinished."""
        columns = "id, epoch_ms(updated), status_category is distinct from 'done'"
        return self._query(f"select {columns} from jira_issues where project_id = ?", [project_id])

    def updated_outside(self, ids: Sequence[str], start: int, end: int) -> set[str]:
        sql = """
            select id from jira_issues
            where id in (select unnest(?::text[])) and epoch_ms(updated) not between ? and ?
        """
        return set(self._column(sql, ids, start, end - 1))

    def sample(self, size: int, project_ids: Sequence[str]) -> list[str]:
        """The oldest first, as a migration or a cut history harms them most. The rest changes with each sync."""
        shares = {
            "row_number() over (partition by project_id order by created, id), created": max(size // 4, 1),
            "segment_count desc, id": size // 10,
            "updated desc, id": size // 10,
            f"hash(id, {self.synced_at})": size,
        }
        chosen: list[str] = []
        for order, most in shares.items():
            sql = f"select id from jira_issues where list_contains(?::text[], project_id) order by {order} limit ?"
            chosen += self._column(sql, project_ids, most)
        return list(dict.fromkeys(chosen))[:size]

    def contradictory(self, most: int) -> list[str]:
        return self._column(_CONTRADICTORY, most)

    def snapshots(self, ids: Sequence[str]) -> dict[str, list[Snapshot]]:
        columns = "id, project_id, status_id, epoch_ms(created), coalesce(epoch_ms(updated), 0), epoch_ms(closed_at)"
        return self._by_issue(
            Snapshot, f"select {columns} from jira_issues where id in (select unnest(?::text[]))", ids
        )

    def visits(self, ids: Sequence[str]) -> dict[str, list[Visit]]:
        sql = """
            select issue_id, coalesce(status_id, status), epoch_ms(entered_at), epoch_ms(exited_at)
            from jira_status_segments
            where issue_id in (select unnest(?::text[]))
            order by segment_index
        """
        return self._by_issue(Visit, sql, ids)

    def field_changes(self, ids: Sequence[str]) -> dict[str, list[FieldChange]]:
        """Only for the issues that were extracted with theirs."""
        sql = "select id from jira_issues where field_change_count is not null and id in (select unnest(?::text[]))"
        extracted = self._column(sql, ids)
        sql = """
            select issue_id, history_id, epoch_ms(changed_at), column_name, to_id, to_text
            from jira_field_changes
            where issue_id in (select unnest(?::text[]))
        """
        return self._by_issue(FieldChange, sql, extracted)

    def recent_sprints(self, per_board: int) -> list[Sprint]:
        return [Sprint(*row) for row in self._query(_RECENT_SPRINTS, [per_board])]

    def members(self, sprint_id: str) -> dict[str, Member]:
        sql = f"select issue_id, {', '.join(Member._fields)} from flow_sprint_issues where sprint_id = ?"
        return {id_: Member(*row) for id_, *row in self._query(sql, [sprint_id])}

    def velocity(self, sprint_id: str, kind: str) -> tuple[int, float]:
        columns = f"coalesce({kind}_issues, 0), coalesce({kind}_points, 0)"
        count, points = self._query(f"select {columns} from flow_velocity where sprint_id = ?", [sprint_id])[0]
        return count, points

    def standard_issues(self, ids: Sequence[str]) -> set[str]:
        sql = "select id from jira_issues where issue_level = 'standard' and id in (select unnest(?::text[]))"
        return set(self._column(sql, ids))

    def _column(self, sql: str, *values: Any) -> list[str]:
        return [row[0] for row in self._query(sql, values)]

    def _by_issue(self, kind: Callable[..., Any], sql: str, ids: Sequence[str]) -> dict[str, list[Any]]:
        rows: dict[str, list[Any]] = {id_: [] for id_ in ids}
        for id_, *values in self._query(sql, [ids]):
            rows[id_].append(kind(*values))
        return rows

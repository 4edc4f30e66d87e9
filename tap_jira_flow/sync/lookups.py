"""The look-up streams. A table is written whole, and only when it has changed."""

from __future__ import annotations

import logging
from collections.abc import Collection, Iterable, Iterator, Sequence
from concurrent.futures import Future
from operator import itemgetter

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira.catalogs import Catalogs, Reading, project_row, status_row
from tap_jira_flow.jira.site import Lookups, Site
from tap_jira_flow.jira.source import Source
from tap_jira_flow.model import names, parts, values
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.schemas import LOOKUP_STREAMS
from tap_jira_flow.model.steps import Rows
from tap_jira_flow.sync.bookmark import digest
from tap_jira_flow.sync.fields import remember_board_fields, remember_fields
from tap_jira_flow.sync.memory import Table, Use, pack_ids, unpack_ids
from tap_jira_flow.sync.meter import wait_for_lists
from tap_jira_flow.sync.names import NameCheck, clause_for
from tap_jira_flow.sync.related import RelatedIssues
from tap_jira_flow.sync.sprints import SprintWatch
from tap_jira_flow.sync.usage import Usage
from tap_jira_flow.sync.watermark import BACKFILL, Watermark

logger = logging.getLogger(__name__)

# These cost a request for each project or board. So they are read at a reconciliation, or when an issue names a
# project, board, version or component that is new.
_BY_PROJECT = ("projects", "versions", "components")
_BY_BOARD = ("boards", "board_columns", "sprints")
_COSTLY = (*_BY_PROJECT, *_BY_BOARD)
_NAMING_FIELDS = {"versions": "fixVersions", "components": "components"}
MOST_NAMED = 5000  # Projects, and boards, that the state can remember.


class LookupTables:
    def __init__(
        self,
        site: Site,
        source: Source,
        catalogs: Catalogs,
        lookups: Future[Lookups],
        mark: Watermark,
        streams: Collection[str],
    ) -> None:
        self._site = site
        self._lookups = lookups
        self._mark = mark
        self._memory = mark.progress.lookups
        self._catalogs = catalogs
        self._sprints = SprintWatch(site, source, self._catalogs, self._memory)
        self._user_ids = set[str]()
        self._written_names: dict[tuple[str, str], names.Name] = {}
        self._source = source
        self._project_ids = unpack_ids(self._memory.project_ids)
        self._board_ids = unpack_ids(self._memory.board_ids)
        self._usage = Usage(self._memory)
        self._name_check: NameCheck | None = None
        self._related: RelatedIssues | None = None
        self._is_closed = False
        remembered = {table.stream: table for table in self._memory.tables}
        self._tables = {name: remembered.get(name, Table(name)) for name in LOOKUP_STREAMS if name in streams}
        self._memory.tables = list(self._tables.values())
        if mark.is_reconciliation_due:
            self._mark_stale(_COSTLY)
        if mark.is_reconciliation_due and "names" in streams:
            self._name_check = NameCheck(self._catalogs, self._usage, self._memory)
        if "sprints" in self._tables:
            self._sprints.start_check(is_thorough=mark.is_reconciliation_due)
        # Catalogs keeps the answers, so `closing` waits only for what the issues have named since.
        # The sprints go first, since the issues may wait for them.
        queues = _BY_BOARD[::-1], _BY_PROJECT
        self._head_starts = [site.tasks.submit(self._read_stale, streams) for streams in queues]

    def opening(self) -> Iterator[Rows]:
        """The tables that every run reads anyway."""
        lookups = self._lookups.result()
        has_other_fields = remember_fields(lookups.fields, self._source.to_fetch(), self._memory)
        if has_other_fields and not self._mark.reads_everything and self._mark.mode != BACKFILL:
            logger.info("A field has been added, replaced or deleted in Jira, so everything is read again.")
            self._mark.read_again(None)
        statuses = list(map(status_row, lookups.statuses))
        yield from self._if_changed("statuses", Reading(statuses))
        if lookups.projects:
            yield from self._if_changed("projects", self._read("projects"))

    def named_by(self, issues: Sequence[Issue]) -> Iterator[Rows]:
        """The sprints, names and people of a batch of issues."""
        if self._tables and not self._site.settings.project_keys:
            self._note_named(self._project_ids, {issue.project_id for issue in issues}, _COSTLY)
        for stream, field in _NAMING_FIELDS.items():
            table = self._tables.get(stream)
            if table:
                highest_id = _highest(id_ for issue in issues for id_ in values.ids(issue.fields.get(field)))
                table.is_stale = table.is_stale or highest_id > table.highest_id
                table.highest_id = max(table.highest_id, highest_id)
        if "sprints" in self._tables:
            yield from self._noting_boards(self._sprints.named_by(issues, self._sprints_to_come))
        if self._tables.keys() & {"names", "related_issues"}:
            yield from self._name_rows(self._usage.note_issues(issues, self._source.to_fetch().field_ids))
        if self._is_closed:  # The issues that are read again may name others than before.
            yield from self._related_rows()
        if "users" in self._tables:
            people = {row["id"]: row for issue in issues for row in parts.people(issue)}
            rows = [row for id_, row in people.items() if id_ not in self._user_ids]
            self._user_ids.update(people)
            if rows:
                yield Rows("users", rows)

    def note_listed(self, present_ids: Collection[int]) -> None:
        """The issues that a reconciliation has found in the scope, and that are stored."""
        self._usage.note_present(present_ids)
        self._related = RelatedIssues(self._source, self._usage, present_ids)

    def open_version_ids(self) -> list[str]:
        versions = self._read("versions").rows
        return sorted({row["id"] for row in versions if not row["is_released"] and not row["is_archived"]})

    def closing(self) -> Iterator[Rows]:
        self.save()  # What does not fit in the state is not checked either.
        if "sprints" in self._tables:
            yield from self._noting_boards(self._sprints.finish_check())
        wait_for_lists(self._head_starts, self._catalogs.progress)
        for stream in self._stale_streams():
            reading = self._read(stream)
            if stream == "sprints":
                knows_members = self._mark.reads_everything
                yield from self._sprints.watch_listed(reading.rows, knows_members=knows_members)
            if stream == "board_columns" and self._has_unread_estimate(reading):
                logger.info("A board estimates by a field that was not read, so everything is read again.")
                self._source.to_fetch.cache_clear()
                self._mark.read_again(None)
            yield from self._if_changed(stream, reading)
        uses = self._usage.of(names.SPRINT)
        self._usage.forget(use for use in uses if self._sprints.is_empty(use.id) and not self._usage.is_named_now(use))
        self._sprints.note_found(uses)
        if self._related:
            yield from self._reconcile(self._related)
        self._is_closed = True

    def save(self) -> None:
        self._usage.save()

    def _has_unread_estimate(self, board_columns: Reading) -> bool:
        if self._site.settings.story_points_field:
            return False
        listed = self._lookups.result().fields
        return remember_board_fields(board_columns.rows, listed, self._source.to_fetch(), self._memory)

    def _reconcile(self, related: RelatedIssues) -> Iterator[Rows]:
        """Writes the names that have changed, and has the issues read again that name something that has gone."""
        statuses = list(map(status_row, self._lookups.result().statuses))
        gone = self._usage.missing(self._usage.of(names.STATUS), {status["id"] for status in statuses}) + related.gone()
        if self._name_check:
            self._name_check.check(self._read("projects").rows, statuses)
            gone += self._name_check.gone
            yield from self._name_rows(self._name_check.changed)
        if "sprints" in self._tables:
            unlisted = self._unlisted_sprints()
            yield from self._noting_boards(self._sprints.check_unlisted(unlisted))
            self._sprints.note_found(unlisted)
            for use in unlisted:
                use.is_unlisted = self._sprints.exists(use.id)
            gone += [use for use in unlisted if self._sprints.is_deleted(use.id)]
        self._read_again([use for use in gone if use.kind != names.PAST_SPRINT])
        self._usage.forget(gone)
        yield from self._related_rows()

    def _unlisted_sprints(self) -> list[Use]:
        reading = self._read("sprints")
        if not reading.is_whole:
            return []
        listed_ids = {row["id"] for row in reading.rows}
        uses = self._usage.of(names.SPRINT)
        for use in uses:
            if use.id in listed_ids:  # Its board speaks for it, which saves room in the state.
                use.digest = ""
                use.member_id = 0
        unlisted = [use for use in uses if use.id not in listed_ids]
        return unlisted + self._usage.missing(self._usage.of(names.PAST_SPRINT), listed_ids)

    def _read_again(self, gone: Sequence[Use]) -> None:
        if not gone:
            return
        projects = self._read("projects")
        project_ids = [project["id"] for project in projects.rows] if projects.is_whole else self._scope_ids()
        clause = clause_for(gone, self._source, project_ids)
        if clause != "":
            kinds = ", ".join(sorted({use.kind.replace("_", " ") for use in gone}))
            logger.info("Reading again the issues that name something that has gone (%s).", kinds)
            self._mark.read_again(clause)

    def _name_rows(self, changed: Collection[names.Name]) -> Iterator[Rows]:
        """On a large site `Usage` forgets names to keep the state small, and then takes them for new ones."""
        unwritten = sorted(name for name in changed if self._written_names.get(name[:2]) != name)
        self._written_names.update((name[:2], name) for name in unwritten)
        if unwritten and "names" in self._tables:
            yield Rows("names", [name.row() for name in unwritten])

    def _related_rows(self) -> Iterator[Rows]:
        rows = self._related.rows() if self._related else None
        if rows is not None:
            yield from self._if_changed("related_issues", Reading(rows))

    def _if_changed(self, stream: str, reading: Reading) -> Iterator[Rows]:
        table = self._tables.get(stream)
        if not table:
            return
        rows = sorted({row["id"]: row for row in reading.rows}.values(), key=itemgetter("id"))
        table.is_stale = False
        table.highest_id = max(table.highest_id, _highest(row["id"] for row in rows))
        new_digest = digest([rows, reading.is_whole])
        if new_digest != table.digest:
            table.digest = new_digest
            if stream == "sprints":
                rows = self._sprints.latest_of(rows)
            yield Rows(stream, rows, is_whole_table=reading.is_whole)

    def _read_stale(self, streams: Sequence[str]) -> None:
        for stream in streams:
            if stream in self._stale_streams():
                self._read(stream)

    def _sprints_to_come(self) -> set[str]:
        """Those that the boards' lists are about to bring. The table stays stale until then, even through a crash."""
        if not self._tables["sprints"].is_stale:
            return set()
        reading = self._site.tasks.submit(self._read, "sprints")
        wait_for_lists([reading], self._catalogs.progress)
        return {row["id"] for row in reading.result().rows}

    def _scope_ids(self) -> list[str]:
        in_scope = [project.id for project in self._lookups.result().projects.values()]
        return in_scope or list(map(str, self._project_ids.copy()))

    def _read(self, stream: str) -> Reading:
        catalogs = self._catalogs
        in_scope = self._lookups.result().projects.values()
        if stream == "projects" and in_scope:
            return Reading(list(map(project_row, in_scope)))
        if stream not in _BY_BOARD:
            by_stream = {"versions": catalogs.versions_of, "components": catalogs.components_of}
            return catalogs.gather(by_stream.get(stream, catalogs.project), self._scope_ids())
        boards = catalogs.boards(self._scope_ids())
        if boards is None:
            return Reading([], is_whole=False)
        unlisted = set(map(str, self._board_ids.copy())) - {board["id"] for board in boards.rows}
        others = catalogs.gather(catalogs.board, unlisted)
        rows = boards.rows + others.rows
        reading = Reading(rows)
        if stream == "board_columns":
            reading = catalogs.gather(catalogs.columns_of, {board["id"] for board in rows})
        elif stream == "sprints":
            reading = catalogs.gather(catalogs.sprints_of, {board["id"] for board in rows if board["type"] != "kanban"})
        return Reading(reading.rows, reading.is_whole and boards.is_whole and others.is_whole)

    def _noting_boards(self, batches: Iterable[Rows]) -> Iterator[Rows]:
        """A sprint's own board says what is done, even if it is another project's."""
        for batch in batches:
            self._note_named(self._board_ids, (row["board_id"] for row in batch.rows), _BY_BOARD)
            yield batch

    def _note_named(self, remembered: set[int], ids: Iterable[str | None], affected: Iterable[str]) -> None:
        new = {int(id_) for id_ in map(values.numeric_id, ids) if id_} - remembered
        if len(remembered) + len(new) > MOST_NAMED:
            raise SettingError(f"The scope has over {MOST_NAMED} projects or boards. Narrow jql or project_keys.")
        if new:
            remembered |= new
            self._memory.project_ids = pack_ids(self._project_ids)
            self._memory.board_ids = pack_ids(self._board_ids)
            self._mark_stale(affected)

    def _mark_stale(self, streams: Iterable[str]) -> None:
        for stream in self._tables.keys() & set(streams):
            self._tables[stream].is_stale = True

    def _stale_streams(self) -> list[str]:
        return [stream for stream in _COSTLY if stream in self._tables and self._tables[stream].is_stale]


def _highest(ids: Iterable[str]) -> int:
    return max((int(values.numeric_id(id_) or 0) for id_ in ids), default=0)

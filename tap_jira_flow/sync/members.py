"""The issues of open epics and versions that were finished before start_date, and so are in no period that is read.

An epic's are read when an issue first names it. The newest open epics are remembered, and from then on their issues and
those of open versions are listed with the scope. The other epics' are read whenever they are named, which the rolling
refresh sees to.
"""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence

from tap_jira_flow.errors import SettingError
from tap_jira_flow.jira import jql
from tap_jira_flow.jira.batches import groups
from tap_jira_flow.jira.http import RefusedError
from tap_jira_flow.jira.site import Site
from tap_jira_flow.jira.source import Source
from tap_jira_flow.model import epics
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.steps import Step
from tap_jira_flow.sync.bookmark import Progress
from tap_jira_flow.sync.listing import older_query
from tap_jira_flow.sync.memory import pack_ids, pack_texts, unpack_ids, unpack_texts
from tap_jira_flow.sync.related import peek_all

logger = logging.getLogger(__name__)

MOST_REMEMBERED = 1000
MOST_WAITING = 300
_IDS_PER_SEARCH = 500


class OldMembers:
    def __init__(self, site: Site, source: Source, progress: Progress, version_ids: Callable[[], list[str]]) -> None:
        self._site = site
        self._source = source
        self._progress = progress
        self._open_version_ids = version_ids
        self._open_ids = unpack_ids(progress.open_epic_ids)
        self._waiting = set(unpack_texts(progress.waiting_epics))  # Ids, or on Data Center keys.
        self._looked_up = set[str]()  # In this run.

    @property
    def waiting_count(self) -> int:
        return len(self._waiting)

    def note_issues(self, issues: Sequence[Issue]) -> None:
        field_ids = self._source.to_fetch().field_ids
        named = set[str]()
        for issue in issues:
            if epics.is_open_epic(issue.fields, field_ids):
                named.add(issue.id)
            elif int(issue.id) in self._open_ids:
                self._open_ids.remove(int(issue.id))
                self._looked_up.discard(issue.id)
            parent = epics.maybe_open_epic_of(issue, field_ids)
            if parent:
                named.add(parent)
        self._waiting |= named - self._looked_up - set(map(str, self._open_ids))

    def take_waiting(self, scope: str, read: Callable[[Collection[int]], Iterable[Step]]) -> Iterator[Step]:
        """Reads the old issues of the epics that have been named. These wait until then, so a crash loses none."""
        waiting = self._waiting.copy()
        open_ids = self._still_open(waiting) - self._open_ids
        yield from read(self._of_epics(scope, open_ids))
        self._open_ids = set(sorted(self._open_ids | open_ids)[-MOST_REMEMBERED:])
        self._looked_up |= waiting | set(map(str, open_ids))
        self._waiting -= self._looked_up

    def drop_waiting(self) -> None:
        self._waiting.clear()

    def check_others(self, listed_ids: Collection[int]) -> None:
        """No run reads the epics that are outside the scope or deleted, so their end would go unnoticed."""
        others = {id_ for id_ in self._open_ids if id_ not in listed_ids and str(id_) not in self._looked_up}
        self._open_ids -= others - self._still_open(map(str, others))

    def keys(self, scope: str) -> dict[int, str]:
        """The old issues of the remembered epics and of all open versions, by id."""
        return self._of_epics(scope, self._open_ids) | self._search(scope, ["fixVersion"], self._open_version_ids())

    def _still_open(self, ids_or_keys: Iterable[str]) -> set[int]:
        """Asked first, since Data Center refuses a search for the issues of what is no epic."""
        field_ids = self._source.to_fetch().field_ids
        fields = ["status", "issuetype", *field_ids.get("epic_name", ())]
        found = peek_all(self._source, set(ids_or_keys), fields)
        return {int(issue.id) for issue in found if epics.is_open_epic(issue.fields, field_ids)}

    def _of_epics(self, scope: str, epic_ids: Collection[int]) -> dict[int, str]:
        ids = list(map(str, sorted(epic_ids)))
        if self._site.is_cloud:
            return self._search(scope, ["parent"], ids)
        link_ids = self._source.to_fetch().field_ids.get("epic_link", ())
        by_number = [f"cf[{id_.removeprefix('customfield_')}]" for id_ in link_ids]
        # A site that was set up in another language has no field of that name.
        return self._search(scope, ['"Epic Link"', *by_number], ids) if link_ids else {}

    def _search(self, scope: str, spellings: Sequence[str], ids: Sequence[str]) -> dict[int, str]:
        """By the first spelling of the field that Jira takes."""
        old = older_query(scope, self._progress.scope_from)
        field, *others = spellings
        found: dict[int, str] = {}
        for group in groups(ids, _IDS_PER_SEARCH):
            try:
                keys = self._source.keys(jql.all_of(old, f"{field} in ({', '.join(group)})"))
            except (RefusedError, SettingError) as error:
                if others:
                    return self._search(scope, others, ids)
                logger.warning("%s Open epics or versions may lack their issues from before start_date.", error)
                continue
            found.update((int(id_), key) for id_, key in keys.items())
        return found

    def save(self) -> None:
        self._progress.open_epic_ids = pack_ids(self._open_ids)
        self._progress.waiting_epics = pack_texts(self._waiting)

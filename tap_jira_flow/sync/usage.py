"""What the stored issues name, so that they can be read again when it has gone. That moves no issue's `updated`."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter

from tap_jira_flow.model import epics, names, values
from tap_jira_flow.model.columns import FieldIds
from tap_jira_flow.model.issue import Issue
from tap_jira_flow.model.names import Mention, Name
from tap_jira_flow.sync.memory import LookupMemory, Use, pack_uses, unpack_uses

MOST_BYTES = 12_000
_MOST_ISSUES = 5
_MOST_PROJECTS = 8
_DIGEST_LENGTH = 6
_ROOM_MARGIN = 1.1  # Uses differ in size, so rather pack once more than forget too many.
_NEVER_READ_AGAIN_FOR = {"team", "project", names.PAST_SPRINT}


class Usage:
    def __init__(self, memory: LookupMemory) -> None:
        self._memory = memory
        self._uses = {(use.kind, use.id): use for use in unpack_uses(memory.uses)}  # The last named comes last.
        self._named_now = set[tuple[str, str]]()  # In this run.
        self._gone = set[tuple[str, str]]()
        self._room: float | None = None  # About how many uses fit, once there have been too many.

    def of(self, kind: str) -> list[Use]:
        return [use for use in self._uses.values() if use.kind == kind]

    def is_named_now(self, use: Use) -> bool:
        return (use.kind, use.id) in self._named_now

    def note_issues(self, issues: Sequence[Issue], field_ids: FieldIds) -> list[Name]:
        """Gives the names that are new or have changed."""
        project_ids = {issue.id: issue.project_id for issue in issues}
        self._take_out({int(issue.id) for issue in issues})
        changed = []
        for mention in names.mentions(issues, field_ids):
            if not mention.id:
                continue
            use = self._note((mention.kind, mention.id), mention, project_ids)
            use.importance = max(use.importance, _importance(mention, field_ids))
            if mention.kind in names.COLUMNS and mention.name:
                name = Name(use.kind, use.id, mention.name)
                if _rename(use, name):
                    changed.append(name)
        self._drop_unused()
        return changed

    def note_names(self, listed: Iterable[Name]) -> list[Name]:
        """Gives those in use that have changed. What an issue of this run has said is newer than a list."""
        older = [name for name in listed if name[:2] in self._uses and name[:2] not in self._named_now]
        return [name for name in older if _rename(self._uses[name[:2]], name)]

    def note_present(self, issue_ids: Collection[int]) -> None:
        """Issues that have left the scope name nothing."""
        self._take_out({id_ for use in self._uses.values() for id_ in use.issue_ids or () if id_ not in issue_ids})
        self._drop_unused()

    def missing(self, uses: Iterable[Use], listed_ids: Collection[str]) -> list[Use]:
        """Those that a list lacks, though it should have them if they exist."""
        missing = []
        for use in uses:
            if use.id in listed_ids:
                use.is_unlisted = False
            elif self.is_named_now(use):
                use.is_unlisted = True
            elif not use.is_unlisted:
                missing.append(use)
        return missing

    def forget(self, uses: Iterable[Use]) -> None:
        for use in uses:
            del self._uses[use.kind, use.id]
            self._gone.add((use.kind, use.id))

    def save(self) -> None:
        """Packing is costly, and a long run saves after each batch. So what surely cannot fit goes first."""
        if self._room and len(self._uses) > self._room:
            self._thin_out(self._room)
        self._memory.uses = pack_uses(self._uses.values())
        while len(self._memory.uses) > MOST_BYTES:
            self._room = len(self._uses) * MOST_BYTES / len(self._memory.uses) * _ROOM_MARGIN
            self._thin_out(min(self._room, len(self._uses) - 1))
            self._memory.uses = pack_uses(self._uses.values())

    def _drop_unused(self) -> None:
        self._uses = {key: use for key, use in self._uses.items() if use.issue_ids != []}

    def _thin_out(self, most: float) -> None:
        """Forgets a tenth of the largest kind at a time: the least important, and of those, the longest unnamed."""
        by_kind = defaultdict(list)
        for use in sorted(self._uses.values(), key=attrgetter("importance")):
            by_kind[use.kind].append(use)
        while len(self._uses) > most:
            largest = max(by_kind.values(), key=len)
            tenth = slice(len(largest) // 10 + 1)
            for use in largest[tenth]:
                del self._uses[use.kind, use.id]
                self._named_now.discard((use.kind, use.id))
            del largest[tenth]

    def _note(self, key: tuple[str, str], mention: Mention, project_ids: dict[str, str | None]) -> Use:
        use = self._uses.pop(key, None) or Use(*key, [], [], is_unlisted=key in self._gone)
        self._uses[key] = use
        self._named_now.add(key)
        if mention.kind in _NEVER_READ_AGAIN_FOR:
            use.issue_ids = None
            use.project_ids = None
        if use.issue_ids is not None:
            use.issue_ids = _up_to(_MOST_ISSUES, use.issue_ids, (int(issue.id) for issue in mention.issues))
        if use.project_ids is not None:
            projects = {project_ids[issue.id] for issue in mention.issues}
            numbers = (int(values.numeric_id(project) or 0) for project in projects)
            use.project_ids = _up_to(_MOST_PROJECTS, use.project_ids, numbers)
        return use

    def _take_out(self, issue_ids: set[int]) -> None:
        for use in self._uses.values():
            if use.issue_ids and not issue_ids.isdisjoint(use.issue_ids):
                use.issue_ids = [id_ for id_ in use.issue_ids if id_ not in issue_ids]


def _rename(use: Use, name: Name) -> bool:
    before = use.digest
    use.digest = name.digest[:_DIGEST_LENGTH]
    return use.digest != before


def _up_to(most: int, known: list[int], more: Iterable[int]) -> list[int] | None:
    ids = {*known, *more}
    return sorted(ids) if len(ids) <= most else None


def _importance(mention: Mention, field_ids: FieldIds) -> int:
    """Open work matters most, and above all what the scope may lack: its epics, and what it names in other projects."""
    unfinished = next((issue for issue in mention.issues if not issue.closed_at), None)
    project_key = (unfinished or mention.issues[0]).project_key
    is_elsewhere = mention.kind == names.ISSUE and not (mention.name or "").startswith(f"{project_key}-")
    if not unfinished:
        return 1 if is_elsewhere else 0  # Nothing else says when the wait for it ended.
    if mention.kind != names.ISSUE:
        return 2
    if is_elsewhere:
        return 4
    is_epic = any(epics.maybe_open_epic_of(issue, field_ids) == mention.id for issue in mention.issues)
    return 3 if is_epic else 2

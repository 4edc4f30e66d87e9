"""The issues of a simulated Jira, and the edits that its users can make to them."""

from __future__ import annotations

import itertools
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import date
from functools import lru_cache
from typing import Any

from tap_jira_flow.simulator.index import Index
from tap_jira_flow.simulator.names import Names
from tap_jira_flow.simulator.records import (
    ADMIN,
    LINK_TYPES,
    YES_NO,
    Change,
    Issue,
    Item,
    Link,
    Note,
    Status,
    account_id,
)


class Tracker:
    def __init__(self, projects: Iterable[str], statuses: Iterable[Status]) -> None:
        self.projects = {key: str(10_000 + n) for n, key in enumerate(projects)}
        self.former_keys: dict[str, str] = {}  # Project ids, as in `projects`.
        self.statuses = list(statuses)
        self.names = {field: Names() for field in ("type", "priority", "resolution", "team")}
        for name in "Highest", "High", "Medium", "Low", "Lowest":  # Every site begins with these.
            self.names["priority"].id(name)
        self.components = {key: Names(key) for key in self.projects}
        self.levels = {"Sub-task": -1, "Subtask": -1, "Epic": 1, "Initiative": 2}  # By type; any other is at 0.
        self.parent_items = ["parent"]  # Cloud has also logged a new parent as "epic_link" and as "parent_link".
        self.issues: dict[int, Issue] = {}
        self.index = Index()
        self.renamed: dict[str, str] = {}  # Display names, by account id.
        self.anonymised: set[str] = set()
        self.deleted_worklogs: dict[int, int] = {}  # When, by id.
        self.clock_offset = 0
        self.is_clock_stopped = False  # Then the offset is the time.
        self.was_clock_set_back = False
        self.numbers: dict[str, int] = {}  # The last in each project.
        self._ids = itertools.count(10_000)
        self._last_issue_id = 19_999
        self._ids_by_key: dict[str, dict[int, int]] = defaultdict(dict)
        self._unindexed: set[int] = set()

    def now(self) -> int:
        return self.clock_offset + (0 if self.is_clock_stopped else int(time.time() * 1000))

    def tick(self) -> int:
        """The time of an action. No two share one, so their order is never in doubt."""
        self.clock_offset += 1
        return self.now()

    def next_number(self, project: str) -> int:
        self.numbers[project] = self.numbers.get(project, 0) + 1
        return self.numbers[project]

    def next_id(self) -> int:
        return next(self._ids)

    def next_issue_id(self) -> int:
        self._last_issue_id += 1
        return self._last_issue_id

    def project_key(self, typed: str) -> str | None:
        """Today's, given an id, a key or a former key."""
        id_ = (self.former_keys | self.projects).get(typed, typed)
        return next((key for key in self.projects if self.projects[key] == id_), None)

    def status(self, id_: str) -> Status:
        """Under the name that it has now."""
        return next(status for status in self.statuses if status.id == id_)

    def level(self, issue: Issue) -> int:
        return self.levels.get(issue.type, 0)

    def name_of(self, person: str) -> str:
        return self.renamed.get(account_id(person), person)

    def find(self, id_or_key: str) -> Issue | None:
        """A former key finds its issue too."""
        project, _, number = id_or_key.upper().rpartition("-")
        if not number.isdecimal():
            return None
        id_ = self._ids_by_key[project].get(int(number), 0) if project else int(number)
        return self.issues.get(id_)

    def require(self, id_or_key: str) -> Issue:
        issue = self.find(id_or_key)
        if not issue:
            raise LookupError(id_or_key)
        return issue

    def change(self, at: int, old: Status | None = None, new: Status | None = None, *items: Item) -> Change:
        return Change(self.next_id(), at, old, new, _shared(items))

    def put(self, *issues: Issue, indexed: bool = True) -> None:
        """Stores issues just as they are, as an import or a restore does."""
        for issue in issues:
            self.issues[issue.id] = issue
            self._ids_by_key[issue.project][issue.number] = issue.id
            self._last_issue_id = max(self._last_issue_id, issue.id)
            self._list_names(issue)
            if indexed:
                self.index.put(issue.id, issue)
            else:
                self._unindexed.add(issue.id)

    def reindex(self) -> None:
        while self._unindexed:
            id_ = self._unindexed.pop()
            self.index.put(id_, self.issues.get(id_))

    def create(self, project: str, status: Status | None = None, **fields: Any) -> Issue:
        """The values given at creation leave no history."""
        at = self.tick()
        number = self.next_number(project)
        issue = Issue(self.next_issue_id(), project, number, status or self.statuses[0], at, at, **fields)
        self.put(issue)
        return issue

    def edit(self, id_: int, *, indexed: bool = True, **fields: Any) -> None:
        """Changes fields as a user would: `updated` moves, and the history gains an entry.

        The resolution follows the status and its date follows the resolution, unless they are given.
        """
        old = self.issues[id_]
        at = self._time_of_edit(old)
        status = fields.get("status")
        if status:
            fields.setdefault("resolution", "Done" if status.category == "done" else None)
        if "resolution" in fields:
            fields.setdefault("resolved", at if fields["resolution"] else None)
        if "project" in fields:
            fields["number"] = self.next_number(fields["project"])
        fields = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
        items = [item for name, value in fields.items() for item in self._items(old, name, value)]
        if "project" in fields:
            items.append(Item("key", None, old.key, None, f"{fields['project']}-{fields['number']}"))
        entry = self.change(at, status and old.status, status, *items)
        self.put(replace(old, updated=at, history=(*old.history, entry), **fields), indexed=indexed)
        if fields.get("parent", old.parent) != old.parent:
            self._tell_epic(old.parent, Item("child", str(id_), old.key, None, None))
            self._tell_epic(fields["parent"], Item("child", None, None, str(id_), old.key))

    def delete(self, id_: int) -> Issue:
        self.index.put(id_, None)
        return self.issues.pop(id_)

    def link(self, source: int, target: int, type_: str = "Blocks") -> Link:
        link = Link(self.next_id(), type_, source, target)
        for issue, key, sentence in self._ends(link):
            self._touch(issue, Item("links", None, None, key, sentence), links=(*issue.links, link))
        return link

    def unlink(self, link: Link) -> None:
        for issue, key, sentence in self._ends(link):
            others = tuple(each for each in issue.links if each != link)
            self._touch(issue, Item("links", key, sentence, None, None), links=others)

    def comment(self, id_: int, text: str = "Looks good.", author: str = ADMIN, *, is_internal: bool = False) -> Note:
        return self._add_note(id_, author, text, 0, is_internal=is_internal)

    def log_work(self, id_: int, seconds: int = 3600, author: str = ADMIN) -> Note:
        return self._add_note(id_, author, "Pairing.", seconds)

    def edit_note(self, note: Note, **fields: Any) -> Note:
        edited = note._replace(updated=self.tick(), **fields)
        self._touch_notes(note, [edited if each.id == note.id else each for each in self._notes_beside(note)])
        return edited

    def delete_note(self, note: Note) -> None:
        """A comment's text lives on in the history."""
        item = None if note.seconds else Item("comment", None, note.text, None, None)
        self._touch_notes(note, [each for each in self._notes_beside(note) if each.id != note.id], item)
        if note.seconds:
            self.deleted_worklogs[note.id] = self.now()

    def rename_person(self, person: str, name: str) -> None:
        """Moves no issue's `updated`, and histories keep the old name."""
        self.renamed[account_id(person)] = name

    def anonymise(self, person: str) -> None:
        """Moves no issue's `updated`, yet the name goes from histories too."""
        self.rename_person(person, "Former user")
        self.anonymised.add(account_id(person))

    def rename_status(self, status: Status, name: str) -> None:
        """Moves no issue's `updated`, and histories keep the old name."""
        renamed = status._replace(name=name)
        self.statuses = [renamed if each.id == status.id else each for each in self.statuses]
        self.put(*[replace(issue, status=renamed) for issue in self.issues.values() if issue.status.id == status.id])

    def _list_names(self, issue: Issue) -> None:
        for field, names in self.names.items():
            name = getattr(issue, field)
            if name:
                names.id(name)
        for name in issue.components:
            self.components[issue.project].id(name)

    def _time_of_edit(self, issue: Issue) -> int:
        return self.tick() if self.was_clock_set_back else max(self.tick(), issue.updated + 1)

    def _touch(self, issue: Issue, item: Item | None, **fields: Any) -> None:
        at = self._time_of_edit(issue)
        history = (*issue.history, self.change(at, None, None, item)) if item else issue.history
        self.put(replace(issue, updated=at, history=history, **fields))

    def _tell_epic(self, id_: int | None, item: Item) -> None:
        parent = self.issues.get(id_ or 0)
        if parent and self.level(parent) == 1:
            self._touch(parent, item)

    def _ends(self, link: Link) -> Iterator[tuple[Issue, str, str]]:
        """Each issue, with the other's key and the sentence that its history gets."""
        source = self.issues[link.source]
        target = self.issues[link.target]
        outward, inward = LINK_TYPES[link.type]
        yield source, target.key, f"This issue {outward} {target.key}"
        yield target, source.key, f"This issue {inward} {source.key}"

    def _add_note(self, id_: int, author: str, text: str, seconds: int, *, is_internal: bool = False) -> Note:
        at = self.tick()
        note = Note(self.next_id(), id_, author, at, at, text, seconds, is_internal)
        self._touch_notes(note, [*self._notes_beside(note), note])
        return note

    def _notes_beside(self, note: Note) -> tuple[Note, ...]:
        issue = self.issues[note.issue_id]
        return issue.worklogs if note.seconds else issue.comments

    def _touch_notes(self, note: Note, notes: list[Note], item: Item | None = None) -> None:
        field = "worklogs" if note.seconds else "comments"
        self._touch(self.issues[note.issue_id], item, **{field: tuple(notes)})

    def _items(self, issue: Issue, field: str, new: Any) -> Iterator[Item]:
        """Versions and components get an item for each member that comes or goes; the rest, one for the whole value."""
        old = getattr(issue, field)
        if old == new or field not in _LOGGED:
            return
        if field in {"versions", "components"}:
            yield from (Item(field, *self._side(issue, field, each), None, None) for each in old if each not in new)
            yield from (Item(field, None, None, *self._side(issue, field, each)) for each in new if each not in old)
        elif field == "is_flagged" and new and not _has_changed(issue, field):
            yield Item(field, None, None, *self._side(issue, field, new))  # Null before its first use, then empty.
        else:
            parent_items = ["subtask_parent"] if self.level(issue) < 0 else self.parent_items
            for name in parent_items if field == "parent" else [field]:
                yield Item(name, *self._side(issue, field, old), *self._side(issue, field, new))

    def _side(self, issue: Issue, field: str, value: Any) -> tuple[str | None, str | None]:
        """A value's id and text, as a history gives them."""
        if value is None:
            return None, None
        if field == "parent":
            return str(value), self.issues[value].key if value in self.issues else None
        if field == "assignee":
            return account_id(value), self.name_of(value)
        if field == "project":
            return self.projects[value], value.title()
        if field in {"type", "priority", "resolution", "components"}:
            return self.names.get(field, self.components[issue.project]).id(value), value
        return _SIDES[field](value)


def _has_changed(issue: Issue, field: str) -> bool:
    return any(item.field == field for change in issue.history for item in change.items)


@lru_cache(maxsize=10_000)
def _shared(items: tuple[Item, ...]) -> tuple[Item, ...]:
    """Most entries say the same as many others, and a large site need keep only one copy."""
    return items


_SIDES: dict[str, Callable[[Any], tuple[str | None, str | None]]] = {
    "sprints": lambda sprints: (", ".join(str(s.id) for s in sprints), ", ".join(s.name for s in sprints)),
    "is_flagged": lambda is_flagged: ("[10019]", "Impediment") if is_flagged else ("", ""),
    **dict.fromkeys(["points", "other_points", "cost"], lambda number: (None, f"{number:g}")),
    "original_estimate": lambda seconds: (str(seconds), str(seconds)),
    "is_on_hold": YES_NO.__getitem__,
    "due": lambda day: (day, f"{day} 00:00:00.0"),
    "go_live": lambda day: (day, f"{date.fromisoformat(day):%d/%b/%y}".lstrip("0")),
    "labels": lambda labels: (None, " ".join(labels)),
    "versions": lambda version: (str(version.id), version.name),
    **dict.fromkeys(["summary", "team"], lambda text: (None, text)),
}
_LOGGED = {*_SIDES, "parent", "assignee", "project", "components", "type", "priority", "resolution"}

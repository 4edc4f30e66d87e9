"""When an issue's links were made.

A history item has no link id. It has the other issue's key and the link's wording, both as they were on that day.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple, TypeVar

from tap_jira_flow.model.changes import Change

_K = TypeVar("_K")


class End(NamedTuple):
    key: str
    wording: str


class _Likeness(NamedTuple):
    of: Callable[[End], object]
    is_sure: bool  # If not, it counts only where there are as many such links as items.


_LIKENESSES = (
    _Likeness(lambda end: end, is_sure=True),
    _Likeness(lambda end: end.key, is_sure=True),  # The link's type was reworded, or the item is in another language.
    _Likeness(lambda end: end.key.rpartition("-")[2], is_sure=False),  # The other project has a new key.
    _Likeness(lambda end: end.wording, is_sure=False),  # The other issue was moved.
)


def link_dates(links: Mapping[_K, End], changes: Iterable[Change]) -> dict[_K, datetime]:
    """`links` are oldest first. One that no item stands for is left out."""
    additions = _additions(changes, sorted({end.wording for end in links.values()}, key=len, reverse=True))
    dates: dict[_K, datetime] = {}
    for likeness in _LIKENESSES:
        undated = _grouped({link: end for link, end in links.items() if link not in dates}, likeness)
        unused = _grouped({place: end for place, (end, _) in additions.items()}, likeness)
        for trait, alike in undated.items():
            if likeness.is_sure or len(alike) == len(unused[trait]):
                for link, place in zip(reversed(alike), reversed(unused[trait]), strict=False):
                    _, dates[link] = additions.pop(place)
    return dates


def _additions(changes: Iterable[Change], wordings: Sequence[str]) -> dict[int, tuple[End, datetime]]:
    """The items that made a link which none has removed since, oldest first."""
    standing: dict[tuple[str | None, str | None], Change] = {}
    for change in changes:
        if change.is_link:
            standing.pop((change.from_id, change.from_text), None)
            if change.to_id:
                standing[change.to_id, change.to_text] = change
    return {place: (_end(change, wordings), change.at) for place, change in enumerate(standing.values())}


def _end(change: Change, wordings: Sequence[str]) -> End:
    sentence = change.to_text or ""  # Such as "This issue is blocked by OPS-1".
    return End(change.to_id or "", next((wording for wording in wordings if wording in sentence), sentence))


def _grouped(ends: Mapping[_K, End], likeness: _Likeness) -> dict[object, list[_K]]:
    groups = defaultdict(list)
    for name, end in ends.items():
        groups[likeness.of(end)].append(name)
    return groups

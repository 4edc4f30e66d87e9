"""The shapes of Jira's answers. Only what is named here is decoded.

A list that must be present has no default, so that a hollow `{}` fails to decode and is retried.
"""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import msgspec
from msgspec import Struct, field

_T = TypeVar("_T")
_ESCAPE = re.compile(rb"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w|u0000)|.)", re.IGNORECASE)
_TEXT_OR_BRACKET = re.compile(rb'"[^"\\]*(?:\\.[^"\\]*)*"?|[\[\]{}]', re.DOTALL)
_NUL = re.compile(rb"\\u0000")
MAX_DEPTH = 200

# Ids go into URLs, JQL and the state as numbers.
NumericId = Annotated[str, msgspec.Meta(pattern=r"\A[0-9]{1,18}\Z")]


def decode(body: bytes, shape: type[_T]) -> _T:
    if _NUL.search(body):  # PostgreSQL refuses it in text.
        body = _with_valid_text(body)
    try:
        return msgspec.json.decode(body, type=shape)
    except (msgspec.DecodeError, RecursionError):
        # Jira cuts text in the middle of an emoji, and sends the half, which is not valid Unicode.
        return msgspec.json.decode(_with_valid_text(_without_deep_nesting(body)), type=shape)


def _with_valid_text(body: bytes) -> bytes:
    return _ESCAPE.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], body)


def _without_deep_nesting(body: bytes) -> bytes:
    """What lies below MAX_DEPTH becomes null, so that one issue's rich text cannot stop every sync."""
    pieces = []
    depth = 0
    kept_from = 0
    for token in _TEXT_OR_BRACKET.finditer(body):
        if token[0] in {b"[", b"{"}:
            depth += 1
            if depth == MAX_DEPTH:
                pieces.append(body[kept_from : token.start()] + b"null")
                kept_from = len(body)
        elif token[0] in {b"]", b"}"}:
            if depth == MAX_DEPTH:
                kept_from = token.end()
            depth -= 1
    return b"".join([*pieces, body[kept_from:]])


class Shape(Struct, rename="camel", gc=False):
    pass


class Item(Shape, eq=False):
    field_id: Any = None
    fieldtype: Any = None
    source_id: Any = field(default=None, name="from")
    from_string: Any = None
    to: Any = None
    to_string: Any = None
    name: Any = field(default=None, name="field")

    @property
    def is_status(self) -> bool:
        if self.field_id:
            return bool(self.field_id == "status")
        return str(self.name).lower() == "status" and self.fieldtype != "custom"


# Thousands of issues have the same project, type and people, and make the same moves. Each such text is decoded once,
# in a `__post_init__`, and its value is shared: never change one.
MOST_SHARED = 2048
_shared_value = lru_cache(MOST_SHARED)(msgspec.json.Decoder().decode)
_shared_items = lru_cache(MOST_SHARED)(msgspec.json.Decoder(list[Item] | None).decode)
if TYPE_CHECKING:
    _Shared = Any
else:
    _Shared = msgspec.Raw


class History(Shape):
    id: str | int | None = None
    created: Any = None
    items: _Shared = b"null"  # A list of `Item`, or None.

    def __post_init__(self) -> None:
        self.items = _shared_items(bytes(self.items))


class Changelog(Shape):
    total: int | None = None
    histories: list[History] | None = None


class RawIssue(Shape):
    id: NumericId
    key: str
    fields: dict[str, _Shared] = {}  # Left out when the issue has none of those asked for.
    changelog: Changelog | None = None

    def __post_init__(self) -> None:
        self.fields = dict(zip(self.fields, map(_shared_value, map(bytes, self.fields.values())), strict=True))


class IssueError(Shape):
    id: str | int | None = None
    error_message: Any = None


class IssuePage(Shape):
    """Cloud's bulk fetch, or Data Center's search."""

    issues: list[RawIssue]
    issue_errors: list[IssueError] | None = None


class OffsetPage(Shape):
    issues: list[RawIssue]
    total: int
    max_result_window: int | None = None


class IssueId(Shape):
    id: NumericId
    key: str = ""  # Sent only when asked for.


class IdPage(Shape):
    issues: list[IssueId]
    next_page_token: str | None = None
    warnings: list[Any] | None = None


class IssueHistories(Shape):
    issue_id: str | int
    change_histories: list[History] | None = None


class BulkChangelogPage(Shape):
    issue_change_logs: list[IssueHistories]
    next_page_token: str | None = None


class ChangelogPage(Shape):
    values: list[History]
    total: int | None = None
    is_last: bool | None = None


class CommentPage(Shape):
    entries: list[dict[str, Any]] = field(name="comments")
    total: int = 0


class WorklogPage(Shape):
    entries: list[dict[str, Any]] = field(name="worklogs")
    total: int = 0


class ValuePage(Shape):
    """A page of boards, sprints or components."""

    values: list[dict[str, Any]]
    total: int | None = None
    is_last: bool | None = None


class BoardColumn(Shape):
    name: str | None = None
    statuses: list[dict[str, Any]] | None = None


class ColumnConfig(Shape):
    columns: list[BoardColumn]


class EstimateField(Shape):
    field_id: str | None = None


class Estimation(Shape):
    type: str | None = None
    field: EstimateField | None = None


class BoardConfiguration(Shape):
    column_config: ColumnConfig
    estimation: Estimation | None = None  # Only a Scrum board has it.


class ServerInfo(Shape):
    base_url: str
    deployment_type: str | None = None
    version: str | None = None
    server_time: str | None = None


class User(Shape):
    account_id: str | None = None
    key: str | None = None
    name: str | None = None
    display_name: str | None = None

    def __post_init__(self) -> None:
        if not (self.account_id or self.key or self.name or self.display_name):
            raise ValueError("it names no user")

    @property
    def identity(self) -> str:
        return self.account_id or self.key or self.name or ""


class Project(Shape):
    id: NumericId
    key: str
    name: str | None = None


class ProjectPage(Shape):
    values: list[Project]
    is_last: bool = True


class Category(Shape):
    key: str | None = None


class SiteStatus(Shape):
    id: str
    name: str | None = None
    untranslated_name: str | None = None
    status_category: Category | None = None


class FieldSchema(Shape):
    type: str | None = None
    custom: str | None = None


class Field(Shape):
    id: str
    name: str | None = None
    untranslated_name: str | None = None
    schema: FieldSchema | None = None
    clause_names: list[str] | None = None
    former_names: list[str] = []  # From the state, not from Jira.
    is_board_estimate: bool = False  # Likewise.

    @property
    def names(self) -> list[str]:
        """Where Data Center translates a custom field's name, its name in JQL stays the original."""
        clause_names = self.clause_names if self.clause_names and self.id.startswith("customfield_") else []
        in_jql = [name for name in clause_names if not name.endswith("]")]  # Not `cf[10016]` or `Size[Number]`.
        names = self.name, self.untranslated_name, *in_jql, *self.former_names
        return list(dict.fromkeys(name.strip() for name in names if name))


class Count(Shape):
    count: int


class QueryVerdict(Shape):
    errors: list[str] | None = None


class QueryVerdicts(Shape):
    queries: list[QueryVerdict]

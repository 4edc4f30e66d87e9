"""The shapes of Jira's answers. Only what is named here is decoded.

A list that must be present has no default, so that a hollow `{}` fails to decode and is retried.
"""

from __future__ import annotations

import re
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

_T = TypeVar("_T")
_ESCAPE = re.compile(rb"\\(?:ud[89ab]\w\w\\ud[c-f]\w\w|(ud[89a-f]\w\w)|.)", re.IGNORECASE)


def decode(body: bytes, shape: type[_T]) -> _T:
    try:
        return msgspec.json.decode(body, type=shape)
    except msgspec.DecodeError:
        # Jira cuts text in the middle of an emoji, and sends the half, which is not valid Unicode.
        return msgspec.json.decode(_ESCAPE.sub(lambda m: rb"\ufffd" if m[1] else m[0], body), type=shape)


class Shape(Struct, rename="camel", gc=False):
    pass


class Item(Shape):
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


class History(Shape):
    id: str | int | None = None
    created: Any = None
    items: list[Item] | None = None


class Changelog(Shape):
    total: int | None = None
    histories: list[History] | None = None


class RawIssue(Shape):
    id: str
    key: str
    fields: dict[str, Any]
    changelog: Changelog | None = None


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
    id: str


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


class Project(Shape):
    id: str
    key: str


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


class Count(Shape):
    count: int


class QueryVerdict(Shape):
    errors: list[str] | None = None


class QueryVerdicts(Shape):
    queries: list[QueryVerdict]

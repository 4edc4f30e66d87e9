"""Issues as Jira's JSON text, at about the size that a real site sends."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from tap_jira_flow.simulator import shapes
from tap_jira_flow.simulator.records import ADMIN, Issue, Link, Note
from tap_jira_flow.simulator.shapes import array, dumps, time_text
from tap_jira_flow.simulator.site import SimulatedSite

TEAM = "customfield_10100"
POINTS = "customfield_10200"
SPRINT = "customfield_10300"
EPIC_NAME = "customfield_10500"
EPIC_LINK = "customfield_10501"
FLAGGED = "customfield_10600"
POINT_ESTIMATE = "customfield_10201"
ON_HOLD = "customfield_10810"
COST = "customfield_10811"
GO_LIVE = "customfield_10812"
SLA = "customfield_10813"
ORIGINAL_ESTIMATE = "timeoriginalestimate"
_SYSTEM = "com.atlassian.jira.plugin.system.customfieldtypes"
_SOFTWARE = "com.pyxis.greenhopper.jira"
# By id: the name, the type and the custom type. Any other field is named after its id.
SCHEMAS: dict[str, tuple[str, str, str | None]] = {
    TEAM: ("Team", "team", f"{_SYSTEM}:atlassian-team"),
    POINTS: ("Story Points", "number", f"{_SYSTEM}:float"),
    POINT_ESTIMATE: ("Story point estimate", "number", f"{_SOFTWARE}:jsw-story-points"),
    SPRINT: ("Sprint", "array", f"{_SOFTWARE}:gh-sprint"),
    EPIC_NAME: ("Epic Name", "string", f"{_SOFTWARE}:gh-epic-label"),
    EPIC_LINK: ("Epic Link", "any", f"{_SOFTWARE}:gh-epic-link"),
    FLAGGED: ("Flagged", "array", f"{_SYSTEM}:multicheckboxes"),
    ON_HOLD: ("On hold", "option", f"{_SYSTEM}:radiobuttons"),
    COST: ("Cost", "number", f"{_SYSTEM}:float"),
    GO_LIVE: ("Go-live", "date", f"{_SYSTEM}:datepicker"),
    SLA: ("Time to resolution", "sd-servicelevelagreement", "com.atlassian.servicedesk:sd-sla-field"),
    ORIGINAL_ESTIMATE: ("Original estimate", "number", None),
    "duedate": ("Due date", "date", None),
    "labels": ("Labels", "array", None),
    "components": ("Components", "array", None),
    "fixVersions": ("Fix versions", "array", None),
    "issuelinks": ("Linked Issues", "array", None),
    "worklog": ("Log Work", "array", None),
    "comment": ("Comment", "comments-page", None),
}
DESCRIPTION = "Steps to reproduce are attached."
EMBEDDED_NOTES = 20
_FLAG = '[{"value":"Impediment","id":"10019"}]'


class Payloads:
    def __init__(self, site: SimulatedSite, *, is_cloud: bool) -> None:
        self._site = site
        self._is_cloud = is_cloud
        self.has_whole_seconds = False  # Data Center's search can give `updated` so.
        description = shapes.rich_text(DESCRIPTION, is_cloud=is_cloud)
        # A field that gives None is left out.
        self.fields: dict[str, Callable[[Issue], str | None]] = {
            "summary": lambda issue: dumps(issue.summary),
            "description": lambda _: description,
            "issuetype": lambda issue: self.issue_type(issue.type),
            "project": lambda issue: self.project(issue.project),
            "status": lambda issue: shapes.status(issue.status),
            "priority": lambda issue: self.named("priority", issue.priority),
            "assignee": lambda issue: self.user(issue.assignee),
            "reporter": lambda _: self.user(ADMIN),
            "resolution": lambda issue: self.named("resolution", issue.resolution),
            "created": lambda issue: time_text(issue.created),
            "updated": self._updated,
            "resolutiondate": lambda issue: time_text(issue.resolved),
            "duedate": lambda issue: _day(issue.due),
            "parent": self._parent,
            "labels": lambda issue: array(map(dumps, issue.labels)),
            "components": lambda issue: array(self.component(issue.project, name) for name in issue.components),
            "fixVersions": lambda issue: array(dumps(shapes.version(version)) for version in issue.versions),
            "issuelinks": lambda issue: array(filter(None, (self._link(issue, link) for link in issue.links))),
            "comment": lambda issue: self.notes("comments", issue.comments, 0, EMBEDDED_NOTES if is_cloud else 10**6),
            "worklog": lambda issue: self.notes("worklogs", issue.worklogs, 0, EMBEDDED_NOTES),
            TEAM: lambda issue: self.named("team", issue.team),
            POINTS: lambda issue: self._points(issue, POINTS),
            SPRINT: self._sprints,
            FLAGGED: lambda issue: _FLAG if issue.is_flagged else "null",
            ORIGINAL_ESTIMATE: lambda issue: _plain(issue.original_estimate),
            ON_HOLD: lambda issue: shapes.yes_or_no(issue.is_on_hold),
            COST: lambda issue: _plain(issue.cost),
            GO_LIVE: lambda issue: _day(issue.go_live),
            SLA: lambda issue: shapes.sla(SCHEMAS[SLA][0], issue.created, issue.sla_elapsed),
        }
        if is_cloud:
            self.fields[POINT_ESTIMATE] = lambda issue: self._points(issue, POINT_ESTIMATE)
        else:  # An Epic Name is Data Center's only sign of an epic, besides the type's name.
            self.fields[EPIC_NAME] = lambda issue: dumps(issue.summary) if site.level(issue) == 1 else "null"
            self.fields[EPIC_LINK] = self._epic_link

    def chosen(self, asked: Sequence[str]) -> list[str]:
        """The fields that a `fields` parameter stands for."""
        names = [*asked]
        if "*all" in asked:
            names += self.fields
        if "*navigable" in asked:
            names += [name for name in self.fields if name not in {"comment", "worklog"}]
        return [name for name in dict.fromkeys(names) if name in self.fields and f"-{name}" not in asked]

    def issue(self, issue: Issue, fields: Sequence[str], more: str = "") -> str:
        values = ((name, self.fields[name](issue)) for name in fields)
        members = ",".join(f'"{name}":{value}' for name, value in values if value)
        held = f',"fields":{{{members}}}' if members else ""
        return f'{{"id":"{issue.id}","key":"{issue.key}"{held}{more}}}'

    def user(self, person: str | None) -> str:
        return shapes.user(person, self._site.name_of(person), is_cloud=self._is_cloud) if person else "null"

    def issue_type(self, name: str) -> str:
        id_ = self._site.names["type"].id(name)
        return shapes.issue_type(id_, name, self._site.levels.get(name, 0), is_cloud=self._is_cloud)

    def named(self, field: str, name: str | None) -> str:
        return shapes.named(self._site.names[field].id(name), name) if name else "null"

    def component(self, project: str, name: str) -> str:
        return shapes.named(self._site.components[project].id(name), name)

    def project(self, key: str) -> str:
        is_team_managed = key in self._site.team_managed
        return shapes.project(self._site.projects[key], key, is_team_managed=is_team_managed, is_cloud=self._is_cloud)

    def is_team_managed(self, project: str) -> bool:
        """Data Center has no such projects."""
        return self._is_cloud and project in self._site.team_managed

    def estimate_field(self, project: str, estimation: str = "points") -> str:
        """The id of the field that holds an issue's `points`, `other_points` or `original_estimate`."""
        if estimation == "original_estimate":
            return ORIGINAL_ESTIMATE
        used, unused = (POINT_ESTIMATE, POINTS) if self.is_team_managed(project) else (POINTS, POINT_ESTIMATE)
        return unused if estimation == "other_points" else used

    def notes(self, name: str, notes: Sequence[Note], start: int, size: int) -> str:
        counts = {"startAt": start, "maxResults": size, "total": len(notes)}
        return shapes.with_list(counts, name, map(self.note, notes[start : start + size]))

    def note(self, note: Note) -> str:
        author = self.user(note.author)
        text = shapes.rich_text(note.text, is_cloud=self._is_cloud)
        common = f'"id":"{note.id}","author":{author},"updateAuthor":{author}'
        common += f',"created":{time_text(note.created)},"updated":{time_text(note.updated)}'
        if not note.seconds:
            audience = f',"jsdPublic":{dumps(not note.is_internal)}' if self._is_cloud else ""
            return f'{{{common},"body":{text}{audience}}}'
        spent = f'"started":{time_text(note.created - note.seconds * 1000)},"timeSpentSeconds":{note.seconds}'
        return f'{{{common},"issueId":"{note.issue_id}","comment":{text},{spent}}}'

    def _updated(self, issue: Issue) -> str:
        return time_text(issue.updated // 1000 * 1000 if self.has_whole_seconds else issue.updated)

    def _points(self, issue: Issue, field: str) -> str:
        return _plain(issue.points if field == self.estimate_field(issue.project) else issue.other_points)

    def _sprints(self, issue: Issue) -> str:
        if not issue.sprints:
            return "null"
        return array(shapes.sprint_in_field(sprint, is_cloud=self._is_cloud) for sprint in issue.sprints)

    def _parent(self, issue: Issue) -> str | None:
        parent = self._site.issues.get(issue.parent or 0)
        return self._brief(parent) if parent and (self._is_cloud or self._site.level(issue) < 0) else None

    def _epic_link(self, issue: Issue) -> str:
        parent = self._site.issues.get(issue.parent or 0)
        return f'"{parent.key}"' if parent and self._site.level(issue) == 0 else "null"

    def _link(self, issue: Issue, link: Link) -> str | None:
        is_source = link.source == issue.id
        other = self._site.issues.get(link.target if is_source else link.source)
        if not other:
            return None
        end = "outwardIssue" if is_source else "inwardIssue"
        return f'{{"id":"{link.id}","type":{shapes.link_type(link.type)},"{end}":{self._brief(other)}}}'

    def _brief(self, issue: Issue) -> str:
        return self.issue(issue, ["summary", "status", "priority", "issuetype"])


def _plain(number: float | None) -> str:
    return "null" if number is None else str(number)


def _day(day: str | None) -> str:
    return f'"{day}"' if day else "null"

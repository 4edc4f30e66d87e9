"""Who a report is for, and so which issues go on which page."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from tap_jira_flow.errors import SettingError

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection

MOST_ISSUES_ON_A_PAGE = 150_000
_MOST_NAMES_IN_AN_ERROR = 30
_IS_WANTED = """(len($projects::text[]) = 0 or project_key in $projects)
    and (len($teams::text[]) = 0 or team in $teams)"""


@dataclass(frozen=True)
class Audience:
    """No projects means all of them, and so for teams."""

    projects: list[str]
    teams: list[str]

    @property
    def is_everyone(self) -> bool:
        return not self.projects and not self.teams

    def names(self) -> dict[str, list[str]]:
        """For the page: bare in a sentence, and with their fields in a title."""
        fields = {"Project": self.projects, "Team": self.teams}
        titles = [f"{field}: {', '.join(values)}" for field, values in fields.items() if values]
        return {"audience": [*self.projects, *self.teams], "audienceTitles": titles}


def find_audience(database: DuckDBPyConnection, projects: Sequence[str], teams: Sequence[str]) -> Audience:
    return Audience(
        projects=_spelled(database, projects, column="project_key", noun="project"),
        teams=_spelled(database, teams, column="team", noun="team"),
    )


def assign_pages(database: DuckDBPyConnection, audience: Audience) -> list[str]:
    """Creates `report_pages`, with the page of each project, team and type. Returns the projects, if each gets one."""
    wanted = {"projects": audience.projects, "teams": audience.teams}
    query = f"select project_key, count(*) from int_counted_issues where {_IS_WANTED} group by all order by all"
    sizes: dict[str, int] = dict(database.execute(query, wanted).fetchall())
    if not sizes and not audience.is_everyone:
        raise SettingError("No issue that counts is in both that --project and that --team.")
    is_split = sum(sizes.values()) > MOST_ISSUES_ON_A_PAGE and len(sizes) > 1
    split = list(sizes) if is_split else []
    page = "case when len($split::text[]) = 0 then 0 else list_position($split, project_key) - 1 end"
    database.execute(
        f"""create table report_pages as
        select project_key, team, issue_type, case when {_IS_WANTED} then {page} end as page
        from (select distinct project_key, team, issue_type from fct_issues)""",
        {**wanted, "split": split},
    )
    return split


def _spelled(database: DuckDBPyConnection, typed: Sequence[str], column: str, noun: str) -> list[str]:
    """The typed names as Jira spells them today. A comma parts names, unless it is part of one."""
    if not typed:
        return []
    query = f"select distinct {column} from int_counted_issues order by all"
    known = [name for (name,) in database.execute(query).fetchall()]
    renamed = database.execute("select former_name, name from int_former_names where kind = ?", [noun]).fetchall()
    former = [(former_name, name) for former_name, name in renamed if name in known]
    found = []
    for text in typed:
        names = [text] if _matches(text, known, former) else text.split(",")
        for name in names:
            matches = _matches(name, known, former)
            if not matches:
                raise _unknown(noun, name, known)
            found += matches
    return list(dict.fromkeys(found))


def _unknown(noun: str, name: str, known: list[str]) -> SettingError:
    listed = ", ".join(known[:_MOST_NAMES_IN_AN_ERROR]) or "none"
    more = ", …" if len(known) > _MOST_NAMES_IN_AN_ERROR else "."
    return SettingError(f'No issue has the {noun} "{name.strip()}" (--{noun}). There are: {listed}{more}')


def _matches(text: str, known: list[str], former: list[tuple[str, str]]) -> list[str]:
    """An exact match stands alone, since two teams' names may differ only in case."""
    if text in known:
        return [text]
    spellings = [*zip(known, known, strict=True), *former]
    return [name for spelling, name in spellings if spelling.strip().casefold() == text.strip().casefold()]

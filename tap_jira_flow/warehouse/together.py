"""The forecast for several slices together, from the pace and the variance that the transform found for each.

Adding up their `at_least` would promise too little, since they will not all have their worst month at once.
report/web/measures/forecast.js does the same for the page, and a test holds the two equal.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from tap_jira_flow.warehouse.text import literal


class Slice(NamedTuple):
    """None stands for all."""

    project_key: str | None = None
    team: str | None = None
    issue_type: str | None = None


# The fewest slices that hold just the chosen issues. So all the projects together are the whole site.
_MEMBERS = """
with cells as (
    select distinct project_key, team, issue_type, {is_chosen} as is_chosen
    from int_counted_issues
),

touched as (
    select
        project_key,
        team,
        issue_type,
        grouping(project_key, team, issue_type) as cut,
        bool_and(is_chosen) as is_whole
    from cells
    group by cube (project_key, team, issue_type)
    having bool_or(is_chosen)
)

select bases.*
from touched
inner join int_forecast_bases as bases
    on bases.project_key is not distinct from touched.project_key
    and bases.team is not distinct from touched.team
    and bases.issue_type is not distinct from touched.issue_type
where touched.cut = (
    select cut from touched group by cut having bool_and(is_whole) order by count(*), bit_count(cut) desc, cut limit 1
)
"""

# A member with too little to go on may have had one lucky week, so its issues are spread over the longest history.
_BASIS = """
with members as ({members}),

paced as (
    select
        *,
        case
            when reason is null then issues_per_week
            else least(coalesce(issues_per_week, 0), finished / greatest(max(history_weeks) over (), 1))
        end as pace
    from members
),

basis as (
    select
        min(history_from) as history_from,
        coalesce(max(history_weeks), 0) as history_weeks,
        coalesce(sum(finished), 0) as finished,
        sum(pace) as issues_per_week,
        case
            when count(*) = 0 then 'Nothing has been finished yet.'
            when count(*) = 1 then min(reason)
            when max(history_weeks) filter (is_active) >= 3 and sum(finished) filter (is_active) >= 5 then null
            else 'Too little to go on: a forecast needs 3 whole weeks and 5 finished issues where work goes on.'
        end as reason
    from paced
)
"""

# Counts add. So do their variances, but for the share in which the members rise and fall together.
# The rest is as in int_forecast_curves, which this equals for one member.
_CURVES = """,

parts as (
    select
        horizons.weeks,
        horizons.day,
        paced.skew,
        paced.pace * horizons.working_weeks as expected,
        expected * paced.root_variance * (1 + paced.pace_variance * horizons.working_weeks) as variance
    from paced
    inner join int_forecast_horizons as horizons on horizons.mix_id = paced.mix_id and horizons.origin = 0
    where paced.pace > 0 and (select reason from basis) is null
),

roots as (
    select
        weeks,
        day,
        greatest(sum(expected), 1e-9) as total,
        sqrt(greatest(total - sum(expected * skew) / total, 0)) as middle,
        sqrt(((1 - correlation) * sum(variance) + correlation * power(sum(sqrt(variance)), 2)) / total) as spread
    from parts
    cross join int_forecast_constants
    group by weeks, day, correlation
)

select
    weeks,
    day,
    confidence,
    cast(floor(power(greatest(middle - deviations * spread, 0), 2) + 0.500001) as int) as at_least
from roots
cross join int_forecast_confidences
"""


def forecast_together(slices: Iterable[Slice]) -> str:
    """SQL for `weeks`, `day`, `confidence` and `at_least`. There are no rows if the basis has a `reason`.

    Rows with `weeks` are like those of `flow_forecast`, and rows with a `day` like those of `flow_forecast_days`.
    """
    return forecast_of_members(_members(slices))


def basis_together(slices: Iterable[Slice]) -> str:
    """SQL for one row: `history_from`, `history_weeks`, `finished`, `issues_per_week` and `reason`."""
    return _BASIS.format(members=_members(slices)) + "select * from basis"


def forecast_of_members(members: str) -> str:
    """`members` is SQL for rows of `int_forecast_bases` that have no issue in common."""
    return _BASIS.format(members=members) + _CURVES


def _members(slices: Iterable[Slice]) -> str:
    conditions = " or ".join(_condition(Slice(*each)) for each in slices)
    return _MEMBERS.format(is_chosen=f"({conditions or 'false'})")


def _condition(chosen: Slice) -> str:
    tests = [f"{column} = {literal(value)}" for column, value in chosen._asdict().items() if value is not None]
    return " and ".join(tests) or "true"

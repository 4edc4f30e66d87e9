"""The lines that a refusal prints are safe to paste, and `overrides` outlast a narrower scope."""

import json
import random
import shlex
from pathlib import Path

import pytest
import yaml
from builders import Status, issue, listed, rows, through, transform
from click.testing import CliRunner
from extracts import store

from tap_jira_flow.commands import transform as transform_command
from tap_jira_flow.commands._advice.meltano_yml import to_paste
from tap_jira_flow.commands._advice.mending import mend_stored
from tap_jira_flow.errors import FailedCheckError, SettingError
from tap_jira_flow.settings.definitions import Definitions

REFINING = Status("11", "In Refinement")
BUILDING = Status("12", "Building")
QUEUE = Status("13", "Ready for QA")
HELD = Status("14", "On Hold")
ROUTES = [
    ["Doing", "Review"],
    [REFINING, "Doing", "Review"],
    [REFINING, BUILDING, QUEUE, "Review"],
    [BUILDING, HELD, "Doing"],
    [REFINING],
]
SETTINGS = {
    "timezone": "Asia/Tokyo",
    "working_days": "Sun-Thu",
    "holidays": ["2026-03-04"],
    "started": ["Doing", "Review"],
    "waiting": [QUEUE.id],
    "exclude_issue_types": ["Bug"],
}
CONFIG = "plugins:\n  utilities:\n  - name: jira-flow\n    config:\n      data: data\n      database: flow.duckdb\n"


def along(key, route, *, is_resolved=True, **columns):
    moves = [part for day, status in enumerate([*route, "Done"], 3) for part in (f"03-{day:02} 09:00", status)]
    return issue(key, "03-02 00:00", *moves, closed=moves[-2] if is_resolved else None, **columns)


def random_project(key, dice):
    route = dice.choice(ROUTES)
    share_resolved = dice.choice([1, 1, 0.4])
    for number in range(dice.choice([6, 30, 30])):
        own_route = [status for status in route if dice.random() < 0.85]
        columns = {"team": dice.choice(["Red", "Blue"]), "kind": dice.choice(["Story"] * 9 + ["Bug"])}
        yield along(f"{key}-{number}", own_route, is_resolved=dice.random() < share_resolved, **columns)


def random_override(dice):
    projects = {"projects": dice.sample(["A", "b", "C", "D", "TIDY"], dice.randint(1, 3))}
    teams = {"teams": [dice.choice(["Red", "blue"])]}
    return dice.choice([projects, teams, projects | teams]) | dict(dice.sample(sorted(SETTINGS.items()), 2))


def in_force_by_team(typed):
    """Worked out here, and not by the transform."""
    definitions = Definitions.load(typed)
    found = {}
    for key in "A", "B", "C", "D", "TIDY":
        for team in "RED", "BLUE":
            matching = [
                number
                for number, each in enumerate(definitions.overrides, 1)
                if key in map(str.upper, each.projects or [key]) and team in map(str.upper, each.teams or [team])
            ]
            found[key, team] = definitions.in_force()[min(matching, default=0)]
    return found


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_pasted_lines_pass_keep_the_users_settings_and_change_no_other_project(seed):
    dice = random.Random(seed)
    refused = [along(f"A-{n}", ROUTES[2 + seed % 3], team=dice.choice(["Red", "Blue"])) for n in range(40)]
    # Building is work in the others, but here it is rare, and must not come to start the cycle.
    tidy = [along(f"TIDY-{n}", [BUILDING, "Doing"] if n == 0 else ["Doing"], team="Red") for n in range(30)]
    others = [each for key in "BCD" for each in random_project(key, dice)]
    store(*refused, *tidy, *others, listed(REFINING, BUILDING, QUEUE, HELD))
    typed = {"data": "data", "started": ["Doing"], "min_started_coverage": dice.choice([0.8, 0.8, 0.95])}
    typed["overrides"] = [random_override(dice) for _ in range(3)]
    with pytest.raises(FailedCheckError) as refusal:
        transform(**typed)
    mended = typed | yaml.safe_load(to_paste(mend_stored(Definitions.load(typed))))
    transform(**mended)

    before, after = in_force_by_team(typed), in_force_by_team(mended)
    changed = set()
    for (key, team), old in before.items():
        new = after[key, team]
        assert REFINING.name not in new.started
        for name in Definitions.options().keys() - {"overrides"}:
            if getattr(old, name) != getattr(new, name):
                changed.add(key)
                assert name in {"started", "upstream", "waiting", "blocked", "finished_by"}
                assert set(getattr(old, name) or ()) <= set(getattr(new, name))
    assert "A" in changed
    assert all(f" {key}," in str(refusal.value) or f" {key}:" in str(refusal.value) for key in changed)

    # The figures of the others are those that they would have if the refused projects were never read.
    facts = "select cast(columns(* exclude (override, calendar_id)) as text) from fct_issues"
    query = f"{facts} where project_key not in {tuple(changed)} order by issue_id"
    figures = rows(query)
    Path("data").rename("all")
    kept = [each for each in [*tidy, *others] if each["issues"][0]["project_key"] not in changed]
    unread = {"projects": [{"id": key, "key": key} for key in changed]}
    store(*kept, unread, listed(REFINING, BUILDING, QUEUE, HELD), through("Z-1", team="Blue"))
    transform(**typed | {"min_started_coverage": 0})
    assert figures == [row for row in rows(query) if row[0] != "Z-1"] != []


def test_pasted_lines_keep_hours_that_yaml_gave_as_numbers():
    store(*(along(f"A-{n}", [REFINING, BUILDING]) for n in range(20)), listed(REFINING, BUILDING))
    typed = yaml.safe_load("{data: data, started: Doing, overrides: [{projects: A, working_hours: [9:00, 17:00]}]}")
    (entry,) = yaml.safe_load(to_paste(mend_stored(Definitions.load(typed))))["overrides"]
    assert entry["working_hours"] == "09:00-17:00"


def run_transform(*flags):
    return CliRunner().invoke(transform_command.command, flags, catch_exceptions=False).output


@pytest.mark.slow
def test_the_command_prints_lines_for_meltano_yml_or_a_flag_where_that_would_outrank_them():
    store(*(along(f"A-{n}", [REFINING, BUILDING]) for n in range(20)), listed(REFINING, BUILDING))
    text = f"{CONFIG}      started: [Doing]\n"
    Path("meltano.yml").write_text(text)
    with pytest.raises(SettingError, match="A, 20 of 20") as refusal:
        run_transform()
    Path("meltano.yml").write_text(text + str(refusal.value).partition("any overrides:\n")[2])
    assert "20 issues finished" in run_transform()

    with pytest.raises(SettingError) as refusal:
        run_transform("--overrides", '{"projects": "A", "timezone": "UTC"}')
    _, value = shlex.split(str(refusal.value).splitlines()[-1])
    own = {"started": ["Doing", "Building"], "upstream": ["In Refinement"], "timezone": "UTC"}
    assert json.loads(value) == [{"projects": ["A"], **own}]


def test_an_override_for_an_unread_project_of_project_keys_is_no_mistake():
    store(through("WEB-1"))
    entry = "{project_keys: [ops], teams: [Night], started: [Deleted], exclude_resolutions: [Spam]}"
    text = f"{CONFIG}      started: [Doing]\n      overrides: [{entry}]\n"
    Path("meltano.yml").write_text(
        f"{text}  extractors:\n  - {{name: tap-jira-flow, config: {{project_keys: 'WEB, OPS'}}}}"
    )
    assert "Warning" not in run_transform()
    Path("meltano.yml").write_text(text)
    with pytest.raises(SettingError, match='no issue has the project "ops"'):
        run_transform()


@pytest.mark.slow
def test_what_only_a_wider_scope_has_is_no_mistake(serve):
    pipeline = serve(80)
    pipeline.sync()
    pipeline.transform(min_started_coverage=0)
    teams = [team for (team,) in pipeline.rows("select distinct team from jira_issues where team is not null")]
    pipeline.sync(project_keys=["WEB"], jql="key = WEB-1")
    overrides = [{"projects": ["OPS"], "finished_by": "status"}, {"teams": teams, "timezone": "Asia/Tokyo"}]
    verdict = pipeline.transform(overrides=overrides, exclude_resolutions=["Won't Do", "Dupe"])
    assert pipeline.rows("select key from jira_issues") == [("WEB-1",)]
    assert verdict.warnings == ['exclude_resolutions: no issue has "Dupe".']
    with pytest.raises(FailedCheckError, match='no issue has the project "OSP"'):
        pipeline.transform(overrides=[{"projects": ["OSP"]}])

"""What init makes of workflows that differ from the company's, through the tap's reading and the transform's SQL."""

from collections import Counter
from types import SimpleNamespace

import pytest

from tap_jira_flow.commands._advice.advice import advise, beyond_settings
from tap_jira_flow.commands._advice.roles import roles_in
from tap_jira_flow.commands._advice.survey import Survey, Workflow
from tap_jira_flow.jira.site import Site
from tap_jira_flow.settings.tap import Settings
from tap_jira_flow.simulator.records import DAY, Status
from tap_jira_flow.simulator.site import SimulatedSite
from tap_jira_flow.sync.sample import read_sample

CATEGORIES = {"-": "new", "*": "indeterminate", "+": "done", "?": None}


def workflow(routes):
    """The first route gives the order. A sign in front of a status gives its category."""
    found = Workflow()
    for route, issues in routes.items():
        steps = route.split(" > ")
        found.categories |= {step[1:]: CATEGORIES[step[0]] for step in steps}
        found.routes[tuple(step[1:] for step in steps)] = issues
    return found


@pytest.mark.parametrize(
    ("routes", "expected"),
    [
        (  # Most contributors skip In Progress.
            {"-Open > *In Progress > *Patch Available > +Resolved": 30, "-Open > *Patch Available > +Resolved": 60},
            {"started": ["In Progress", "Patch Available"], "waiting": ["Patch Available"]},
        ),
        (  # A few skip it.
            {"-To Do > *Doing > *Review > +Done": 97, "-To Do > *Review > +Done": 3},
            {"started": ["Doing"]},
        ),
        (
            {"*Waiting for support > *In Progress > *Waiting for customer > +Resolved": 50},
            {"started": ["In Progress"], "upstream": ["Waiting for support"], "waiting": ["Waiting for customer"]},
        ),
        (
            {"*Eingang > *Konzept > -Zu erledigen > *In Arbeit > *Blockiert > -Prüfbereit? > +Fertig": 50},
            {
                "started": ["In Arbeit"],
                "upstream": ["Eingang", "Konzept"],
                "waiting": ["Prüfbereit?"],
                "blocked": ["Blockiert"],
            },
        ),
        (
            {"-未着手 > *進行中 > -確認待ち > *確認中 > +完了": 50},
            {"started": ["進行中"], "waiting": ["確認待ち"]},
        ),
        (  # Nobody set the categories, and one status has been deleted.
            {"-Backlog > -In Progress > -Testing > +Done": 40, "-Backlog > ?Coding > -Testing > +Done": 10},
            {"started": ["In Progress", "Coding"]},
        ),
        (  # Bugs have a workflow of their own.
            {"-New > *Building > *QA > +Done": 95, "-New > *Investigating > +Done": 4},
            {"started": ["Building", "Investigating"]},
        ),
        (
            {"-Open > *Ready for Development > *Development > *Dev Done > *Closed": 20, "-Open > *Closed": 20},
            {"started": ["Development"], "upstream": ["Ready for Development"], "waiting": ["Dev Done", "Closed"]},
        ),
        ({"-New > *Doing > *PR Open > *Accepted > +Done": 20}, {"started": ["Doing"]}),
        ({"-Open > *Accepted > +Done": 20}, {"started": ["Accepted"]}),
        ({"-Open > *In Refinement > +Done": 20}, {"upstream": ["In Refinement"]}),
        (  # Some go back to refinement, and some come by way of it.
            {"-New > *Doing > *In Refinement > +Done": 30, "-New > *In Refinement > *Doing > +Done": 20},
            {"started": ["Doing"], "upstream": ["In Refinement"]},
        ),
        ({"-To Do > +Done": 20}, {}),
    ],
)
def test_each_status_gets_its_role(routes, expected):
    roles = roles_in(workflow(routes))
    assert {setting: list(reasons) for setting, reasons in roles.items() if reasons} == expected


def test_what_no_setting_can_mend_is_named():
    found = workflow({"-Open > *Doing > *Closed": 20, "-Open > +Cancelled": 5})
    assert [warning.split(" ")[1] for warning in beyond_settings({"WEB": found})] == ["Closed"]


def advised(workflows, *listed):
    statuses = [{"id": name, "name": name, "category": None} for name in listed]
    sample = SimpleNamespace(streams={"statuses": statuses})
    return advise(SimpleNamespace(sample=sample, in_progress=[], ids_of_shared_names=dict), workflows).config()


@pytest.mark.parametrize(
    ("projects", "excluded"),
    [  # For each resolution: its issues, and how many of them were worked on.
        ([{"Fixed": (200, 190), "Done": (30, 0), "Closed": (30, 0), "Not Fixed": (30, 0)}], ["Not Fixed"]),
        ([{"Fixed": (200, 190), "Resolved as Duplicate": (3, 0)}], ["Resolved as Duplicate"]),
        ([{"Auto Closed": (200, 190), "Fixed": (20, 20)}], []),
        ([{"Fixed": (200, 190)}, {"Svarat": (40, 0), "Fixed": (5, 5)}], []),
        ([{"Won't Do": (200, 5), "Fixed": (50, 45)}], ["Won't Do"]),
    ],
)
def test_no_resolution_is_excluded_that_means_finished_or_is_how_most_work_ends(projects, excluded):
    workflows = {}
    for number, resolutions in enumerate(projects):
        found = workflows[f"P{number}"] = workflow({"-Open > *Doing > +Done": 20})
        for name, (issues, worked_on) in resolutions.items():
            found.resolutions[name], found.worked_on[name] = issues, worked_on
    assert advised(workflows, "Doing").get("exclude_resolutions", []) == excluded


def test_a_deleted_status_goes_to_the_projects_that_had_it_so_that_the_others_can_be_read_alone():
    old = workflow({"-Open > *Doing > +Done": 60, "-Open > ?Coding > +Done": 40})
    config = advised({"OPS": old, "WEB": workflow({"-Open > *Doing > +Done": 60})}, "Doing")
    assert config == {"started": ["Doing"], "overrides": [{"projects": ["OPS"], "started": ["Doing", "Coding"]}]}


OPEN = Status("1", "Open", "new")
DOING = Status("2", "In Progress", "indeterminate")
ANALYSIS = Status("3", "Analysis", "indeterminate")
SELECTED = Status("4", "Selected", "new")
DONE = Status("5", "Done", "done")
AT_CUSTOMER = Status("6", "At the customer", "indeterminate")
FORMER = Status("7", "In Progress", "indeterminate")
CANCELLED = Status("8", "Cancelled", "done")


def add(site, project, count, *route, resolution="Done", resolved_in=DONE):
    for _ in range(count):
        issue = site.create(project, OPEN)
        for status in route:
            site.clock_offset += DAY // 7
            if status == resolved_in:
                site.edit(issue.id, status=status, resolution=resolution)
            else:
                kept = site.issues[issue.id]
                site.edit(issue.id, status=status, resolution=kept.resolution, resolved=kept.resolved)


@pytest.mark.slow
def test_a_done_status_of_dropped_work_is_excluded(serve):
    site = SimulatedSite(["A"], [OPEN, DOING, DONE, CANCELLED])
    site.clock_offset = -200 * DAY
    add(site, "A", 25, DOING, DONE)
    add(site, "A", 9, DOING, CANCELLED)
    site.clock_offset = 0
    pipeline = serve(site=site)
    with Site(Settings.load(pipeline.settings)) as connection:
        survey = Survey(read_sample(connection, ["A"], 100))
    pipeline.sync()
    pipeline.transform(**advise(survey, survey.workflows(survey.plain_definitions())).config())
    assert pipeline.rows("select count(*) from flow_cohort") == [(25,)]


@pytest.mark.slow
def test_projects_that_disagree_get_overrides_that_the_transform_accepts(serve):
    site = SimulatedSite(
        ["A", "B", "C", "D", "E", "NONE"], [OPEN, DOING, ANALYSIS, SELECTED, DONE, AT_CUSTOMER, FORMER]
    )
    site.clock_offset = -200 * DAY
    add(site, "A", 25, ANALYSIS, DOING, DONE)
    add(site, "A", 12, DONE, resolution="却下")
    add(site, "B", 25, ANALYSIS, DOING, DONE)
    add(site, "C", 25, ANALYSIS, SELECTED, DOING, DONE)
    add(site, "D", 25, FORMER, DOING, DONE, AT_CUSTOMER)
    add(site, "E", 4, DOING, DONE, resolution=None)
    site.rename_status(FORMER, "Triage")
    site.clock_offset = 0
    pipeline = serve(site=site)
    with Site(Settings.load(pipeline.settings)) as connection:
        survey = Survey(read_sample(connection, list(site.projects), 1000))
    config = advise(survey, survey.workflows(survey.plain_definitions())).config()
    assert config["exclude_resolutions"] == ["却下"]

    pipeline.sync()
    pipeline.transform(**config)
    starts = pipeline.rows(
        "select project_key, status, count(*) from flow_cohort"
        " join fct_visits using (issue_id) where entered_at = started_at group by all order by 1"
    )
    assert starts == [
        ("A", "Analysis", 25),
        ("B", "Analysis", 25),
        ("C", "In Progress", 25),
        ("D", "In Progress", 25),
        ("E", "In Progress", 4),
    ]


def test_the_sample_is_spread_over_time_and_large_projects_take_what_small_ones_leave(serve, is_cloud):
    site = SimulatedSite(["LARGE", *(f"P{number}" for number in range(9))], [OPEN])
    site.clock_offset = -DAY
    for project, count in {"LARGE": 80, "P0": 2, "P8": 16}.items():
        add(site, project, count)
    site.clock_offset = 0
    pipeline = serve(site=site, is_cloud=is_cloud)
    with Site(Settings.load(pipeline.settings)) as connection:
        sample = read_sample(connection, list(site.projects), 38)
    assert sample.totals == {"LARGE": 80, "P0": 2, "P8": 16}
    assert Counter(row["project_key"] for row in sample.streams["issues"]) == {"LARGE": 20, "P0": 2, "P8": 16}
    large = [row["key"] for row in sample.streams["issues"] if row["project_key"] == "LARGE"]
    assert set(large) == {f"LARGE-{number}" for number in range(1, 81, 4)}

"""What counts, when work starts and finishes, and definitions for each project, against answers worked by hand."""

import json

import pytest
import yaml
from builders import Status, issue, listed, rows, through, transform
from extracts import store
from harness import assert_refused, run

from tap_jira_flow.commands._advice.meltano_yml import to_paste
from tap_jira_flow.commands._advice.mending import mend_stored
from tap_jira_flow.errors import FlowError
from tap_jira_flow.settings.definitions import Definitions

QUEUE = Status("6", "Ready for QA", "new")
RELEASED = Status("7", "Released", "done")
ODD = Status("8", 'Bau "en" \\ jetzt: #1')
STARTED = "03-02 00:00", "03-03 00:00", "Doing"


def many(count, project, make=through, **options):
    return [make(f"{project}-{n}", **options) for n in range(count)]


def unresolved(key, **options):
    return issue(key, *STARTED, "03-05 00:00", "Done", **options)


def cycles():
    return dict(rows("select issue_key, cycle_business_days from flow_cohort"))


def refusal(**definitions):
    with pytest.raises(FlowError) as raised:
        transform(**definitions)
    return str(raised.value)


def pasted(**definitions):
    """The definitions, with the lines that their refusal prints."""
    assert "jira-flow init ." in refusal(**definitions)
    advice = mend_stored(Definitions.load({"data": "data", "started": ["Doing"], **definitions}))
    return definitions | yaml.safe_load(to_paste(advice))


def test_only_standard_issues_count_unless_other_levels_are_added():
    others = through("A-2", issue_level="subtask"), through("A-3", issue_level="epic")
    store(through("A-1", kind="Sub-task"), *others, through("A-4", resolution="Won't Do"))
    summary = transform(exclude_resolutions="won't do").summary
    assert list(cycles()) == ["A-1"]
    assert "Left out by issue_levels: epics (1), sub-tasks (1).\n" in summary + "\n"
    assert "Left out by exclude_resolutions: Won't Do (1)." in summary
    assert "By resolution: Done (2), Won't Do (1)." in transform(issue_levels="Sub-Tasks").summary


@pytest.mark.slow
@pytest.mark.parametrize("category", ["done", "indeterminate"])
def test_an_excluded_status_ends_work_without_delivering_it_or_raising_a_doubt(category):
    cancelled = Status("9", "Cancelled", category)
    dropped = [issue(f"A-{n}", *STARTED, "03-04 00:00", cancelled) for n in range(2, 30)]
    store(through("A-1"), *dropped, listed(cancelled))
    assert "Left out by exclude_statuses: Cancelled (28)." in transform(exclude_statuses="cancelled").summary
    assert cycles() == {"A-1": 2}
    assert rows("select wip from flow_daily_wip where day(day) in (3, 4) order by day") == [(29,), (1,)]
    assert rows("from flow_data_quality") == []


@pytest.mark.slow
def test_two_exclusions_typed_as_one_are_refused_unless_that_is_a_name():
    store(through("A-1", kind="Bug"), through("A-2", kind="Bug, minor"))
    assert 'exclude_issue_types: no issue has "Task, bug". Write' in refusal(exclude_issue_types="Task, bug")
    transform(exclude_issue_types="bug, minor")
    assert list(cycles()) == ["A-1"]


@pytest.mark.slow
def test_issues_stored_without_a_level_count_with_a_warning():
    store(through("A-1", issue_level=None))
    assert "without issue_level" in transform().warnings[0]
    assert list(cycles()) == ["A-1"]


@pytest.mark.slow
def test_a_later_started_status_does_not_hide_a_missed_one_and_the_printed_line_mends_it():
    def by_way_of_review(key):
        return issue(key, "03-02 00:00", "03-03 00:00", ODD, "03-05 00:00", "Review")

    store(*many(100, "A"), *many(20, "B", by_way_of_review), listed(ODD))
    message = refusal(started=["Doing", "Review"])
    assert f"B, 20 of 20 issues, in {ODD.name} (20)" in message
    transform(**pasted(started=["Doing", "Review"]))
    assert rows("select distinct day(started_at) from flow_aging_wip") == [(3,)]
    for setting in "upstream", "waiting", "blocked":
        transform(started=["Doing", "Review"], **{setting: ODD.name})
        assert rows("select distinct day(started_at) from flow_aging_wip") == [(5,)]


@pytest.mark.slow
def test_the_printed_overrides_keep_what_the_user_had():
    store(
        *many(20, "A", unresolved, team="Red"),
        *many(20, "B", name="Review"),
        *many(20, "C", unresolved),
        *many(20, "D", unresolved),
    )
    mine = [
        {"teams": "Red", "timezone": "Asia/Tokyo"},
        {"projects": "b, C", "started": ["Doing"], "holidays": ["2026-03-04"]},
        {"projects": ["D"], "working_days": "Mon-Tue"},
    ]
    message = refusal(overrides=mine)
    assert all(f"finished in {project}: 20 of 20" in message for project in "ACD")
    mended = pasted(overrides=mine)
    holidays = {"holidays": ["2026-03-04"]}
    assert mended["overrides"] == [
        {"projects": ["A"], "teams": ["Red"], "timezone": "Asia/Tokyo", "finished_by": "status"},
        {"teams": ["Red"], "timezone": "Asia/Tokyo"},
        {"projects": ["B"], "started": ["Doing", "Review"], **holidays},
        {"projects": ["C"], "started": ["Doing"], **holidays, "finished_by": "status"},
        {"projects": ["D"], "working_days": "Mon-Tue", "finished_by": "status"},
    ]
    transform(**mended)
    found = rows("select distinct project_key, cycle_business_days from flow_cohort order by 1")
    assert found == [("A", 2), ("B", 1), ("C", 1), ("D", 1)]


@pytest.mark.slow
@pytest.mark.parametrize(("sound", "doubtful", "passes"), [(16, 4, True), (15, 5, False), (0, 19, True)])
def test_over_a_fifth_of_twenty_doubtful_issues_is_refused(sound, doubtful, passes):
    late = [unresolved(f"A-{100 + n}", closed="03-12 00:00:01") for n in range(doubtful)]
    store(*many(sound, "A", unresolved, closed="03-12 00:00"), *late)
    if passes:
        assert f"Issues with a doubtful finish: {doubtful}, in A" in transform().summary
    else:
        assert "5 of 20 issues are doubtful (5 resolved over 7 days after they were done)" in refusal()


@pytest.mark.slow
def test_imported_issues_with_true_dates_and_no_history_are_advised_to_keep_their_dates():
    store(*(issue(f"A-{n}", "02-02 00:00", first="Done", closed="03-09 00:00") for n in range(20)))
    transform(**pasted())
    assert rows("select distinct lead_business_days from flow_cohort") == [(25,)]


@pytest.mark.parametrize(
    ("finished_by", "expected"),
    [
        (None, {"A-1": 6, "A-3": 2, "A-5": 1}),
        ("Resolution", {"A-1": 6, "A-2": 1, "A-3": 2, "A-4": 2, "A-5": 1}),
        ("status", {"A-1": 2, "A-5": 4}),
    ],
)
def test_what_finishes_an_issue(finished_by, expected):
    done = "03-04 00:00", "Done"
    store(
        issue("A-1", *STARTED, "03-05 00:00", "Done", "03-10 00:00", RELEASED, closed="03-11 00:00"),
        issue("A-2", *STARTED, *done, "03-05 00:00", "Doing", closed="03-04 00:00"),
        issue("A-3", *STARTED, "03-05 00:01", "Review", closed="03-05 00:00"),
        issue("A-4", *STARTED, closed="03-05 00:00", resolution=None),
        issue("A-5", *STARTED, *done, "03-05 00:00", "Doing", "03-09 00:00", "Done", closed="03-04 00:00"),
        listed(RELEASED),
    )
    transform(finished_by=finished_by)
    assert cycles() == expected
    still_open = {key for (key,) in rows("select issue_key from flow_aging_wip")}
    assert still_open == {"A-1", "A-2", "A-3", "A-4", "A-5"} - expected.keys()
    assert rows("select count(closed_at) from jira_issues") == [(5,)]


@pytest.mark.slow
def test_work_put_back_is_parked_but_work_in_a_queue_or_a_named_status_is_not():
    put_back = "03-04 00:00", "To Do"
    store(issue("A-1", *STARTED, *put_back), issue("A-2", *STARTED, "03-04 00:00", QUEUE), listed(QUEUE))
    transform()
    assert rows("select issue_key, is_parked from flow_aging_wip order by 1") == [("A-1", True), ("A-2", False)]
    daily = rows("select day(day), wip, parked from flow_daily_wip where day(day) < 5 order by 1")
    assert daily == [(2, 0, 0), (3, 2, 0), (4, 1, 1)]
    transform(waiting="To Do")
    assert rows("select bool_or(is_parked) from flow_aging_wip") == [(False,)]


@pytest.mark.slow
def test_an_issue_whose_history_stops_short_is_counted_where_it_is():
    store(issue("A-1", *STARTED, now="Done", updated="2026-03-10T00:00:00Z"), issue("A-2", *STARTED, now="Review"))
    transform()
    on_last_day = "day(day) = 17"
    bands = rows(f"select status from flow_cumulative_flow where {on_last_day} and issues = 1 order by stage_order")
    assert bands == [("Review",), ("Done",)]
    assert rows(f"select wip from flow_daily_wip where {on_last_day}") == rows("select count(*) from flow_aging_wip")
    assert cycles() == {}


def test_an_issue_takes_the_first_override_that_matches_and_the_top_level_for_the_rest():
    def thursday_to_sunday(key, team=None):
        return issue(key, "03-02 00:00", "03-05 12:00", "Doing", "03-08 12:00", "Done", closed="03-08 12:00", team=team)

    store(*(thursday_to_sunday(*each) for each in [("A-1",), ("B-1",), ("B-2", "Red"), ("A-2", "Red")]))
    overrides = [
        {"Projects": "b", "team": "RED", "Working days": "Mon-Sun"},
        {"projects": ["B"], "timezone": "Asia/Tokyo", "working_days": ["Sun-Thu"], "holidays": []},
    ]
    flags = "--started", "Doing", "--holiday", "2026-03-06", "--overrides", json.dumps(overrides)
    run("jira-flow", "transform", "--data", "data", "--database", "flow.duckdb", *flags)
    assert cycles() == {"A-1": 0.5, "A-2": 0.5, "B-1": 1, "B-2": 2}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("overrides", "cause"),
    [
        ([{"projects": ["AA"]}], 'no issue has the project "AA". The projects are: A.'),
        ([{"teams": ["Rde"]}], 'no issue has the team "Rde". The teams are: Red.'),
        ([{"projects": ["A"], "started": ["Doin"]}], 'started: no status is called "Doin"'),
        ([{"projects": ["A"], "started": []}], "entry 1: started is empty"),
        ([{"projects": ["A"]}, {"started": ["Doing"]}], "entry 2: say which projects or teams"),
        ([{"projects": ["A"], "time_zone": "UTC"}], "did you mean timezone?"),
        ([{"projects": ["A"], "window_start": "2026-01-01"}], "it cannot set window_start"),
        ([{"projects": ["A"], "timezone": "Mars"}], "overrides: entry 1: timezone:"),
        ("[{projects: A}]", "overrides: expected JSON"),
    ],
)
def test_a_mistake_in_overrides_is_named(overrides, cause):
    store(through("A-1", team="Red"))
    assert cause in refusal(overrides=overrides)


@pytest.mark.slow
def test_an_override_may_name_a_project_of_the_scope_that_has_no_issues_yet():
    store(through("A-1"), {"projects": [{"id": "7", "key": "NEW"}]})
    transform(overrides=[{"projects": ["new"], "working_days": "Mon"}])
    assert cycles() == {"A-1": 2}


@pytest.mark.slow
def test_following_each_findings_advice_clears_it():
    store(
        issue("A-1", "03-02 00:00", "03-03 00:00", "Review", "03-04 00:00", "Doing"),
        through("A-2", "Blocked"),
        issue("A-3", "03-02 00:00", "03-04 00:00", "Done", closed="03-04 00:00", resolution="Duplicate"),
        issue("A-4", *STARTED, first=Status("99", "Triage")),
        unresolved("A-5"),
        unresolved("A-6", closed="03-17 00:00"),
        unresolved("A-7", closed="03-02 12:00"),
        issue("A-8", *STARTED, "03-04 00:00", "Done", "03-05 00:00", "Doing", closed="03-04 00:00"),
        issue("A-9", *STARTED, closed="03-05 00:00"),
    )
    transform(min_started_coverage=0)
    either = 'Add "Review" to started, or to upstream if it comes before the work.'
    exclude = "It was never in progress. `jira-flow init .` says which resolutions mean dropped work."
    by_status = "Set finished_by to status for A."
    assert rows("select issue_key, finding, status, advice from flow_data_quality order by 1") == [
        ("A-1", "worked_before_start", "Review", either),
        ("A-2", "resolved_without_start", "Blocked", 'Add "Blocked" to started.'),
        ("A-3", "resolved_without_start", "Done", exclude),
        ("A-4", "unknown_status", "Triage", 'Add "Triage" to started if work began there, or else to upstream.'),
        ("A-5", "done_without_resolution_date", "Done", by_status),
        ("A-6", "resolved_long_after_done", "Done", by_status),
        ("A-7", "resolved_before_start", "Done", by_status),
        ("A-8", "open_again", "Doing", by_status),
        ("A-9", "resolved_but_not_done", "Doing", by_status),
    ]
    advised = {"started": ["Doing", "Blocked"], "upstream": ["Review", "Triage"], "exclude_resolutions": "Duplicate"}
    transform(**advised, finished_by="status")
    assert rows("from flow_data_quality") == []


@pytest.mark.slow
def test_extra_fields_reach_the_facts_and_the_views_under_a_free_name():
    extras = {"severity": "Major", "started_at": "typed", "is_in_cohort": "no", "größe, it's": "x"}
    store(through("A-1", **extras), issue("A-2", *STARTED, **extras))
    transform()
    columns = """severity, extra_started_at, extra_is_in_cohort, "größe, it's", day(started_at)"""
    for relation in "fct_issues", "flow_cohort", "flow_aging_wip":
        assert rows(f"select distinct {columns} from {relation}") == [(*extras.values(), 3)]


@pytest.mark.slow
def test_a_wrong_level_or_finish_is_named():
    command = "jira-flow", "transform", "--started", "Doing"
    assert_refused(run(*command, "--issue-level", "story", check=False), "issue_levels", "subtask")
    assert_refused(run(*command, "--finished-by", "done", check=False), "finished_by", "resolution")


@pytest.mark.slow
def test_a_note_names_ten_projects_and_counts_the_rest():
    store(*(unresolved(f"{project}-1") for project in "ABCDEFGHIJKL"), through("Z-1"))
    assert "I (1), J (1) and 2 more. See" in transform().summary

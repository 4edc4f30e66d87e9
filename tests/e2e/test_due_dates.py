"""Due dates and release dates, from a simulated Jira to the tables."""

from datetime import date

import pytest
from harness import catalog_of, frozen_site

from tap_jira_flow.model import values
from tap_jira_flow.simulator import dataset, payloads
from tap_jira_flow.simulator.admin import Administrator
from tap_jira_flow.simulator.records import HOUR, day_of
from tap_jira_flow.sync import usage

EPICS = "select epic_key, due_date, is_done from flow_epics order by 1"


@pytest.fixture
def pipeline(serve, is_cloud):
    """WEB-1 is in the scope, jql excludes WEB-2, and PAY-1 is in another project. Each has one issue."""
    site = frozen_site(0, projects=2)
    for day, (project, priority) in enumerate([("WEB", "High"), ("WEB", "Low"), ("PAY", "High")], 1):
        site.create(project, type="Epic", priority=priority, due=f"2027-03-0{day}", go_live="2027-06-30")
    for epic in list(site.issues):
        site.create("WEB", parent=epic)
    site.clock_offset += HOUR
    pipeline = serve(site=site, is_cloud=is_cloud)
    pipeline.settings |= {"project_keys": ["WEB"], "jql": "priority != Low", "reconcile_interval_hours": 0}
    return pipeline


def days(output, stream="issues", column="due_date"):
    return {row["key"]: row[column] for row in output.records(stream) if row[column]}


@pytest.mark.slow
def test_the_tables_follow_the_dates_and_ends_of_epics_in_and_out_of_the_scope(pipeline):
    site = pipeline.site
    version = site.add_version("WEB", "2.0")
    pipeline.sync()
    site.edit(site.require("PAY-1").id, due="2027-04-01")
    site.edit(site.require("WEB-1").id, due=None, status=dataset.DONE)
    site.edit(site.require("WEB-2").id, status=dataset.DONE)
    site.edit(site.require("WEB-3").id, due="2027-01-01", status=dataset.IN_PROGRESS)
    version.release += 240 * HOUR
    site.clock_offset += HOUR
    pipeline.sync()
    pipeline.transform(started=["In Progress"], timezone="Pacific/Honolulu")
    assert pipeline.rows(EPICS) == [
        ("PAY-1", date(2027, 4, 1), False),
        ("WEB-1", None, True),
        ("WEB-2", date(2027, 3, 2), True),
    ]
    assert pipeline.rows("select due_date from fct_issues where due_date is not null") == [(date(2027, 1, 1),)]
    released = pipeline.rows("select release_date from flow_versions where version = '2.0'")
    assert released == [(date.fromisoformat(day_of(version.release)),)]


@pytest.mark.slow
@pytest.mark.parametrize("is_cloud", [True])
def test_dates_that_a_stream_map_has_rewritten_are_null(pipeline):
    pipeline.site.add_version("WEB", "2.0")
    pipeline.site.edit(pipeline.site.require("WEB-3").id, status=dataset.IN_PROGRESS)
    maps = {"issues": {"due_date": "md5(due_date or '')"}, "versions": {"release_date": "md5(release_date)"}}
    assert b"2027-03" not in pipeline.sync(stream_maps=maps).text
    pipeline.transform(started=["In Progress"])
    assert pipeline.rows("select count(*), count(due_date) from flow_epics") == [(3, 0)]
    assert pipeline.rows("select release_date from flow_versions where version = '2.0'") == [(None,)]


@pytest.mark.slow
def test_a_site_that_hides_the_field_has_no_due_dates(pipeline):
    del pipeline.jira.api.payloads.fields["duedate"]
    output = pipeline.sync()
    assert len(output.records()) == 4
    assert days(output) == days(output, "related_issues") == {}


@pytest.mark.parametrize(("typed", "column"), [("Due date", "due_date"), ("duedate", "duedate")])
def test_the_due_date_may_be_an_extra_field_too(pipeline, typed, column):
    output = pipeline.sync(extra_fields=[typed])
    assert days(output) == days(output, column=column) == {"WEB-1": "2027-03-01"}


@pytest.mark.slow
def test_a_custom_field_of_that_name_fills_the_column_only_if_it_is_an_extra_field(pipeline):
    Administrator(pipeline.site).rename_field(payloads.GO_LIVE, "Due Date")
    assert days(pipeline.extract()) == {"WEB-1": "2027-03-01"}
    assert days(pipeline.extract(extra_fields=["Due date"])) == {"WEB-1": "2027-06-30"}


@pytest.mark.slow
def test_a_catalog_from_before_the_column_gets_it(pipeline):
    catalog = catalog_of("issues", "related_issues", "runs")
    for stream in catalog["streams"]:
        stream["schema"]["properties"].pop("due_date", None)
        stream["metadata"] = [entry for entry in stream["metadata"] if "due_date" not in entry["breadcrumb"]]
    output = pipeline.extract(catalog)
    assert days(output) == {"WEB-1": "2027-03-01"}
    assert days(output, "related_issues") == {"WEB-2": "2027-03-02", "PAY-1": "2027-03-03"}


@pytest.mark.slow
def test_a_full_memory_keeps_the_epics_of_open_work(pipeline, monkeypatch):
    monkeypatch.setattr(usage, "MOST_BYTES", 700)
    for _ in range(100):
        pipeline.site.create("WEB", type="Sub-task", parent=pipeline.site.create("WEB").id)
    assert days(pipeline.extract(), "related_issues") == {"WEB-2": "2027-03-02", "PAY-1": "2027-03-03"}


@pytest.mark.slow
def test_a_day_is_never_shifted_and_anything_else_is_null():
    late_and_early = "2027-03-31", "2027-03-31T23:30:00.000-1000", "2027-03-31T00:00:00.000+1400"
    assert set(map(values.day, late_and_early)) == {"2027-03-31"}
    assert set(map(values.day, [None, "", "2027-02-30", "31/Mar/27", 20270331, {}])) == {None}

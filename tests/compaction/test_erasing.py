"""The procedure of the manual, after which a person is in no file."""

import re
import shutil

import pytest
from aging import DELETED_ID, EXTRA_STREAMS, age, contents, erase, files_with, merge, replayed, tables
from harness import catalog_of, frozen_site, iso

from tap_jira_flow.errors import FlowError
from tap_jira_flow.simulator import dataset
from tap_jira_flow.simulator.site import DAY, HOUR

PERSON = "Zenobia Quarrington"


@pytest.mark.slow
def test_an_anonymised_person_is_gone_from_every_file(serve, is_cloud):
    pipeline = serve(site=frozen_site(20), is_cloud=is_cloud)
    site = pipeline.site
    home = pipeline.home
    pipeline.jira.api.issues_per_page = 7
    pipeline.settings["extra_streams"] = EXTRA_STREAMS
    for id_ in 20_000, 20_001, DELETED_ID:
        site.edit(id_, assignee=PERSON, status=dataset.DONE)
        site.comment(id_, author=PERSON)
        site.log_work(id_, author=PERSON)
    site.edit(20_001, assignee="Chen Wei")  # The history names the one before.
    age(pipeline)
    pipeline.extract(catalog_of("raw_events"))
    merge(home)
    site.edit(20_009, assignee=PERSON)
    pipeline.extract()  # A run whose rows were never loaded.
    for holder in files_with("Quarrington", home / "data")[0], files_with("Quarrington", home / "raw")[0]:
        shutil.copy(holder, holder.with_name(f".{'0' * 32}.tmp"))  # What a killed process was writing.
    site.clock_offset += 400 * DAY
    site.anonymise(PERSON)

    pipeline.state = {}
    pipeline.sync()
    (advice,) = erase(home).warnings
    assert files_with("Quarrington", home)
    site.clock_offset += HOUR
    pipeline.sync_apart(start_date=advice.partition("START_DATE=")[2].split()[0], end_date="now")
    before = tables(pipeline.data)
    assert erase(home).warnings == []
    pipeline.transform(min_started_coverage=0)

    assert files_with("Quarrington", home) == files_with("A secret plan", home) == []
    assert "Quarrington" not in str(pipeline.state)
    assert tables(pipeline.data) == before == replayed(pipeline)
    site.edit(20_001, status=dataset.IN_PROGRESS)
    pipeline.sync()
    after = tables(pipeline.data)
    assert after["check_chain"] == []
    statuses = {int(issue["id"]): issue["status_id"] for issue in after["jira_issues"]}
    assert statuses == {id_: issue.status.id for id_, issue in site.issues.items()}


@pytest.mark.slow
def test_an_erased_issue_that_returns_is_read_again_however_old(serve):
    pipeline = serve(12)
    site = pipeline.site
    pipeline.sync()
    site.clock_offset += 200 * DAY
    pipeline.state = {}
    hidden = site.delete(next(issue.id for issue in site.issues.values() if issue.resolved))
    pipeline.sync()
    erase(pipeline.home)
    covered_from = tables(pipeline.data)["stg_coverage"][0]["covered_from"]
    site.put(hidden)
    pipeline.sync(reconcile_interval_hours=0)
    assert tables(pipeline.data) == replayed(pipeline)
    found = tables(pipeline.data)
    assert str(hidden.id) in [issue["id"] for issue in found["jira_issues"]]
    assert found["stg_coverage"][0]["covered_from"] == covered_from


def test_names_that_a_new_stream_map_hides_are_erased(serve):
    pipeline = serve(12)
    pipeline.site.edit(20_001, priority="Hush-hush")
    pipeline.sync()
    pipeline.sync(stream_maps={"issues": {"priority": None}})
    erase(pipeline.home)
    assert files_with("Hush-hush", pipeline.data) == []


@pytest.mark.slow
def test_issues_that_a_later_start_date_took_out_are_erased(serve):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.settings["start_date"] = iso(pipeline.site.now() - 100 * DAY)
    pipeline.sync(reconcile_interval_hours=0)
    before = tables(pipeline.data)
    (oldest, *_) = {issue.key for issue in pipeline.site.issues.values()} - {i["key"] for i in before["jira_issues"]}
    erase(pipeline.home)
    assert files_with(f"'{oldest}'", pipeline.data) == files_with(f'"{oldest}"', pipeline.home / "raw") == []
    assert tables(pipeline.data) == before == replayed(pipeline)


def test_the_archive_of_lost_files_goes_and_that_of_another_destination_stays(serve, tmp_path):
    pipeline = serve(12)
    other = serve(site=pipeline.site, home="other")
    other.sync(project_keys=["PAY"], raw_path=str(tmp_path / "raw"))
    others_files = contents(tmp_path / "raw")
    pipeline.site.edit(20_001, summary="A secret plan")
    pipeline.sync()
    shutil.rmtree(pipeline.data)
    pipeline.site.delete(20_001)
    pipeline.state = {}
    pipeline.sync()
    (warning,) = erase(tmp_path).warnings
    assert "not in this data" in warning
    assert contents(tmp_path / "raw").items() >= others_files.items()
    assert files_with("A secret plan", tmp_path / "raw") == []


@pytest.mark.slow
def test_an_issue_that_a_crash_has_half_stored_waits_for_the_next_reconciliation(serve):
    pipeline = serve(12)
    pipeline.sync()
    hidden = pipeline.site.delete(20_001)
    pipeline.sync(reconcile_interval_hours=0)
    pipeline.site.put(hidden)
    pipeline.site.edit(20_001, summary="Back")
    lines = pipeline.extract().text.splitlines(keepends=True)
    pipeline.load(b"".join(line for line in lines if b'"SCHEMA"' in line or b'"RECORD","stream":"issues"' in line))
    before = tables(pipeline.data)
    erase(pipeline.home)
    assert tables(pipeline.data) == before


def test_an_archive_with_no_run_of_this_data_is_left_whole(serve):
    pipeline = serve(12)
    pipeline.extract()
    pipeline.sync(archive_responses=False)
    before = contents(pipeline.home / "raw")
    assert "not in this data" in erase(pipeline.home).warnings[0]
    assert contents(pipeline.home / "raw") == before


def test_nothing_is_erased_while_the_archive_alone_has_a_backfills_rows(serve):
    pipeline = serve(12)
    pipeline.sync(start_date="30 days ago")
    own_files = set(pipeline.home.glob("data/issues/*/*/*"))
    pipeline.sync_apart(end_date="now")
    (lost,) = set(pipeline.home.glob("data/issues/*/*/*")) - own_files
    lost.unlink()
    before = contents(pipeline.home)
    with pytest.raises(FlowError, match="Nothing was erased"):
        erase(pipeline.home)
    assert contents(pipeline.home) == before


@pytest.mark.slow
def test_a_sync_whose_rows_are_on_their_way_loses_nothing(serve):
    pipeline = serve(12)
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.REVIEW)
    on_its_way = pipeline.extract().text
    (warning,) = erase(pipeline.home).warnings
    assert "Unfinished runs" in warning
    pipeline.load(on_its_way)
    assert tables(pipeline.data) == replayed(pipeline)


@pytest.mark.slow
def test_a_backfill_that_a_reconciliation_has_overtaken_loses_nothing(serve):
    pipeline = serve(12)
    pipeline.sync(start_date="30 days ago")
    state = pipeline.state
    pipeline.state = {}
    lines = pipeline.extract(end_date="now").text.splitlines(keepends=True)
    is_late = re.compile(rb'"RECORD","stream":"(status_segments|receipts)"|"is_finished":true').search
    pipeline.load(b"".join(line for line in lines if not is_late(line)))
    pipeline.state = state
    pipeline.sync(start_date="30 days ago", reconcile_interval_hours=0)
    assert "under way" in erase(pipeline.home).warnings[0]
    pipeline.load(b"".join(line for line in lines if is_late(line) or b'"SCHEMA"' in line))
    assert len(tables(pipeline.data)["jira_issues"]) == 12
    assert tables(pipeline.data) == replayed(pipeline)

"""Over months folders are lost, permissions and settings change, and backups are restored."""

import json
import random
import shutil
from dataclasses import replace

import pytest
from harness import catalog_of, iso, on_calls
from stores import Staged
from world import STREAMS

from tap_jira_flow.errors import FlowError
from tap_jira_flow.model.schemas import EXTRA_STREAMS
from tap_jira_flow.settings.jql import date_limits, user_filter
from tap_jira_flow.simulator import dataset, server
from tap_jira_flow.simulator.site import DAY, HOUR
from tap_jira_flow.sync.inventory import BUCKETS, Inventory

RELEASED_SELECTION = "issues", "status_segments", "statuses", "runs", "periods", "listings"


def ids(output):
    return {int(row["id"]) for row in output.records()}


def files(pipeline, pattern):
    return sorted(pipeline.home.glob(pattern))


@pytest.mark.slow
def test_each_lost_file_is_refused_or_harmless_and_a_replay_or_a_full_refresh_cures_it(serve):
    pipeline = serve(20)
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.QA, points=3.0)
    pipeline.sync()
    kept = files(pipeline, "data/**/*.parquet")
    pipeline.sync()
    for path in kept:
        content = path.read_bytes()
        path.unlink()
        with pytest.raises(FlowError, match="--full-refresh"):
            Staged(pipeline.data)
        path.write_bytes(content)
    kept[0].unlink()
    pipeline.sync(replay=True)
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)
    shutil.rmtree(pipeline.data)
    pipeline.sync()
    with pytest.raises(FlowError, match="--full-refresh"):
        pipeline.transform()
    pipeline.sync_apart()
    pipeline.assert_exact()


@pytest.mark.slow
def test_a_lost_file_of_replaced_rows_or_of_an_idle_run_is_no_loss(serve):
    pipeline = serve(20)
    pipeline.sync()
    before = set(files(pipeline, "data/issues/**/*.parquet"))
    pipeline.site.edit(20_001, status=dataset.QA)
    pipeline.sync()
    doomed = set(files(pipeline, "data/issues/**/*.parquet")) - before
    before = set(files(pipeline, "data/**/*.parquet"))
    pipeline.sync()
    doomed |= set(files(pipeline, "data/**/*.parquet")) - before
    pipeline.site.edit(20_001, status=dataset.DONE)
    pipeline.sync()
    assert len(doomed) == 2
    for path in doomed:
        path.unlink()
    pipeline.assert_exact()


@pytest.mark.slow
def test_the_loss_of_the_last_run_is_noticed_before_the_next(serve):
    pipeline = serve(5)
    pipeline.sync()
    (first,) = files(pipeline, "data/runs/**/*.parquet")
    pipeline.site.edit(20_001, status=dataset.QA)
    pipeline.sync()
    (set(files(pipeline, "data/runs/**/*.parquet")) - {first}).pop().unlink()
    assert "no row in runs" in Staged(pipeline.data).warnings[0]
    first.unlink()
    with pytest.raises(FlowError, match="--full-refresh"):
        Staged(pipeline.data)


def test_an_archive_without_its_oldest_run_is_refused(serve):
    pipeline = serve(20)
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.QA)
    pipeline.sync()
    shutil.rmtree(files(pipeline, "raw/journal/issues/*/*")[0])
    shutil.rmtree(pipeline.data)
    pipeline.sync(replay=True)
    with pytest.raises(FlowError, match="runs: 1"):
        Staged(pipeline.data)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start_dates", "backfill_days"),
    [
        pytest.param(["100 days ago"], 300, id="no other copy"),
        pytest.param(["300 days ago", "100 days ago"], 250, id="a copy that a later start_date took out"),
    ],
)
def test_a_backfill_that_lacks_rows_covers_nothing(serve, start_dates, backfill_days):
    pipeline = serve()
    for start_date in start_dates:
        pipeline.sync(start_date=start_date)
    covered_from = Staged(pipeline.data).coverage()[0]
    before = set(files(pipeline, "data/issues/**/*.parquet"))
    pipeline.sync_apart(start_date=f"{backfill_days} days ago", end_date="90 days ago")
    assert Staged(pipeline.data).coverage()[0] < covered_from - (backfill_days - 101) * DAY
    (set(files(pipeline, "data/issues/**/*.parquet")) - before).pop().unlink()
    staged = Staged(pipeline.data)
    assert staged.coverage()[0] == covered_from
    assert "backfill" in staged.warnings[0]


@pytest.mark.slow
def test_an_idle_run_writes_one_file_of_each_kind_even_when_it_reconciles(pipeline):
    pipeline.settings["refresh_days"] = 0
    pipeline.sync()
    for hours in 1, 30:
        before = [path for path in files(pipeline, "**/*") if path.is_file()]
        pipeline.site.clock_offset += hours * HOUR
        pipeline.sync()
        new = [path for path in files(pipeline, "**/*") if path.is_file() and path not in before]
        assert [path.relative_to(pipeline.home).parts[:2] for path in new] == [("data", "runs"), ("raw", "journal")]
    assert Staged(pipeline.data).coverage()[1] > pipeline.site.now() - HOUR


@pytest.mark.slow
def test_an_issue_edited_while_hidden_between_two_reconciliations_is_read(pipeline):
    pipeline.settings["refresh_days"] = 0
    pipeline.sync()
    pipeline.site.edit(20_001, status=dataset.QA)
    hidden = pipeline.site.delete(20_001)
    pipeline.site.clock_offset += 15 * HOUR
    pipeline.sync()
    pipeline.site.put(hidden)
    pipeline.site.clock_offset += 10 * HOUR
    assert ids(pipeline.sync()) == {20_001}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_the_inventory_finds_all_that_came_and_little_else(seed):
    rng = random.Random(seed)
    known = set(rng.sample(range(1, 10**7), 20_000))
    inventory = Inventory.unpack(Inventory(known).pack(), max(known))
    came = set(rng.sample(range(1, 10**7), rng.choice([0, 30, 5000]))) - known
    listed = known - set(rng.sample(sorted(known), 30)) | came
    lacking = inventory.may_lack(listed)
    assert came <= lacking <= listed
    assert len(came) > 30 or len(lacking - came) < 5 * len(known) / BUCKETS
    assert len(inventory.pack()) < 16_100


@pytest.mark.slow
def test_a_full_refresh_outranks_later_versions_and_keeps_what_is_too_old_for_it(serve):
    pipeline = serve()
    backup = pipeline.site.issues[20_059]
    pipeline.sync()
    covered_from = Staged(pipeline.data).coverage()[0]
    pipeline.site.clock_offset += 100 * DAY
    pipeline.site.edit(20_059, status=dataset.QA)
    pipeline.sync()
    pipeline.site.put(backup)
    assert len(ids(pipeline.sync_apart())) < 60
    pipeline.assert_exact()
    assert Staged(pipeline.data).coverage()[0] == covered_from


@pytest.mark.slow
@pytest.mark.parametrize("narrower", [{"project_keys": ["WEB"]}, {"start_date": "50 days ago"}])
def test_a_new_state_takes_over_and_the_old_one_takes_back(serve, narrower):
    pipeline = serve()
    pipeline.sync()
    pipeline.site.clock_offset += HOUR
    taken = ids(pipeline.sync_apart(**narrower))
    staged = Staged(pipeline.data)
    assert staged.ids() == taken < set(pipeline.site.issues)
    assert staged.coverage()[1] > pipeline.site.now() - HOUR
    pipeline.sync()
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)


@pytest.mark.slow
def test_two_scopes_that_keep_alternating_are_refused(serve):
    pipeline = serve(20)
    states = {"WEB": {}, "PAY": {}}
    for key in "WEB", "PAY", "WEB", "PAY":
        pipeline.state = states[key]
        pipeline.sync(project_keys=[key])
        states[key] = pipeline.state
    with pytest.raises(FlowError, match="own destination_path"):
        Staged(pipeline.data)
    pipeline.sync(project_keys=["PAY"])
    assert Staged(pipeline.data).column("select distinct project_key from jira_issues") == ["PAY"]


@pytest.mark.slow
@pytest.mark.parametrize("is_relative", [True, False])
def test_a_start_date_that_reaches_further_back_never_removes_issues(serve, is_relative):
    pipeline = serve()
    pipeline.sync()
    pipeline.site.clock_offset += 200 * DAY
    pipeline.sync(start_date="400 days ago" if is_relative else iso(pipeline.site.now() - 400 * DAY))
    assert Staged(pipeline.data).ids() == set(pipeline.site.issues)


@pytest.mark.slow
def test_a_backfill_up_to_now_resumes_and_then_begins_anew(serve):
    pipeline = serve(200)
    pipeline.jira.api.ids_per_page = 20
    pipeline.jira.interfere = on_calls({"issue/bulkfetch"}, range(7, 99), lambda request, _: server.dead_token(request))
    first = ids(pipeline.sync(may_fail=True, end_date="now"))
    pipeline.jira.interfere = None
    pipeline.site.clock_offset += HOUR
    second = ids(pipeline.sync(end_date="now"))
    assert first | second == set(pipeline.site.issues)
    assert len(first) >= 20 > len(first & second)
    assert len(ids(pipeline.sync(end_date="now"))) == 200


@pytest.mark.slow
def test_a_new_mask_leaves_the_name_in_no_live_row(serve):
    pipeline = serve(20)
    pipeline.site.edit(20_019, assignee="Private Person")
    pipeline.site.put(replace(pipeline.site.issues[20_000], assignee="Private Person", status=dataset.DONE))
    pipeline.sync_apart(start_date="400 days ago", end_date="now")
    pipeline.settings |= {"start_date": "200 days ago", "extra_streams": ["users"]}
    pipeline.sync()
    pipeline.sync(stream_maps={"issues": {"assignee": "'someone'"}, "users": {"id": "md5(id)", "name": None}})
    staged = Staged(pipeline.data)
    shown = str([staged.table(stream) for stream in ("issues", "field_changes", "users")])
    assert "someone" in shown
    assert "Private" not in shown
    assert b"Private Person".hex() not in shown


def test_issues_leave_when_a_filter_comes_to_reject_them_whatever_columns_are_dropped(serve):
    pipeline = serve(20)
    pipeline.site.edit(20_001, priority="High")
    rules = {"issues": {"__filter__": "priority != 'Low'", "run_id": None, "segment_count": "0"}}
    without = ["issues.extraction_id", "listings.issue_ids", "status_segments.extraction_id"]
    catalog = catalog_of("issues", "status_segments", "listings", without=without)
    pipeline.sync(catalog=catalog, stream_maps=rules)
    pipeline.site.edit(20_001, priority="Low")
    pipeline.site.delete(20_002)
    pipeline.sync(catalog=catalog, stream_maps=rules, reconcile_interval_hours=0)
    assert Staged(pipeline.data).ids() == {i.id for i in pipeline.site.issues.values() if i.priority != "Low"}


@pytest.mark.slow
def test_a_catalog_of_the_first_release_gets_new_columns_and_is_told_about_new_streams(serve, caplog):
    pipeline = serve(20)
    catalog = catalog_of(*RELEASED_SELECTION)
    catalog["streams"] = [entry for entry in catalog["streams"] if entry["stream"] in RELEASED_SELECTION]
    for entry in catalog["streams"]:
        for column in "issue_level", "chain_id", "link_count":
            entry["schema"]["properties"].pop(column, None)
    pipeline.sync(catalog=catalog)
    staged = Staged(pipeline.data)
    assert staged.column("select count(issue_level) from jira_issues") == [20]
    assert '"*.*"' in staged.warnings[0]
    assert '"*.*"' in caplog.text
    assert ids(pipeline.sync(catalog=catalog_of(*RELEASED_SELECTION, "sprints", "boards", "versions"))) == set()


@pytest.mark.slow
def test_the_weeks_that_a_dated_jql_shuts_out_are_not_covered(serve):
    pipeline = serve(200)
    pipeline.sync(jql="updated >= -60d")
    staged = Staged(pipeline.data)
    assert 50 * DAY < pipeline.site.now() - staged.coverage()[0] <= 60 * DAY
    assert "jql has a date" in staged.warnings[0]


@pytest.mark.parametrize(
    ("jql", "limits"),
    [
        ("labels = updated AND summary ~ 'created > 5d' AND votes > 3", (None, False)),
        ('updatedDate>="2026-01-01"', ("updated", False)),
        ("resolved >= -8w OR resolution is EMPTY", ("resolved", False)),
        ('"Created" < startOfYear()', ("resolved", True)),
        ('status CHANGED TO "Done" AFTER -30d', ("resolved", False)),
        ('"Start date" >= "-30d"', ("resolved", False)),
        ("sprint in openSprints()", ("resolved", False)),
    ],
)
def test_dates_in_jql_are_found(jql, limits):
    assert date_limits(jql) == limits


@pytest.mark.parametrize("jql", ["a = b\\", "a = b\\  order by key"])
def test_a_jql_cannot_escape_the_bracket_after_it(jql):
    with pytest.raises(ValueError, match="backslash"):
        user_filter(jql)


@pytest.mark.slow
def test_a_second_edit_in_the_same_second_on_data_center_is_read(serve):
    pipeline = serve(20, is_cloud=False)
    site = pipeline.site
    pipeline.jira.api.payloads.has_whole_seconds = True
    site.clock_offset = site.now() // 1000 * 1000
    site.is_clock_stopped = True
    for summary in "First", "Second":
        site.edit(20_001, summary=summary)
        pipeline.sync()
    site.clock_offset += HOUR
    pipeline.sync()
    assert ids(pipeline.sync()) == set()
    assert Staged(pipeline.data).column("select summary from jira_issues where id = '20001'") == ["Second"]


@pytest.mark.slow
def test_a_filter_that_misses_old_changes_is_dropped_for_good(serve):
    pipeline = serve()
    oldest = pipeline.site.issues[20_000]
    pipeline.site.migrated_at = next(change.at for change in oldest.history if change.new) + 1
    pipeline.sync()
    pipeline.jira.requests.clear()
    pipeline.site.edit(20_000, summary="Changed")
    pipeline.site.clock_offset += HOUR
    pipeline.sync()
    pipeline.assert_exact()
    (request,) = [request for request in pipeline.jira.requests if request.route == "changelog/bulkfetch"]
    assert "fieldIds" not in request.args


@pytest.mark.slow
def test_the_state_stays_under_64_kb_with_many_issues_projects_and_sprints(serve):
    site = dataset.generate(0, projects=100)
    for key in list(site.projects):
        board = site.add_board(key)
        for number in range(4):
            sprint = site.add_sprint(board, f"{key} {number}")
            for _ in range(10):
                site.create(key, sprints=(sprint,))
    pipeline = serve(site=site)
    catalog = catalog_of(*(set(STREAMS) - {*EXTRA_STREAMS, "versions", "board_columns"}), "raw_events")
    output = pipeline.extract(catalog, archive_responses=False)
    assert len({row["id"] for row in output.records("sprints")}) == 400
    assert max(len(json.dumps(message["value"])) for message in output.messages("STATE")) < 64_000


@pytest.mark.slow
def test_a_version_that_a_restore_undid_does_not_return_with_a_later_refresh(serve):
    pipeline = serve(20)
    backup = next(issue for issue in pipeline.site.issues.values() if issue.resolved)
    pipeline.site.edit(backup.id, priority="Undone")
    pipeline.sync()
    pipeline.site.put(backup)
    pipeline.state = {}
    pipeline.sync()
    pipeline.site.clock_offset += 400 * DAY  # The next refresh finds the issue too old to read.
    pipeline.state = {}
    pipeline.sync()
    assert Staged(pipeline.data).column(f"select priority from jira_issues where id = '{backup.id}'") == [
        backup.priority
    ]

"""Which models are built, and in what order."""

import duckdb
import pytest

from tap_jira_flow.engines.plan import Plan
from tap_jira_flow.errors import FailedCheckError
from tap_jira_flow.settings.definitions import Definitions
from tap_jira_flow.warehouse import models
from tap_jira_flow.warehouse.models import Model
from tap_jira_flow.warehouse.schedule import create_all


@pytest.fixture
def database():
    with duckdb.connect() as connection:
        connection.execute("attach ':memory:' as draft")
        yield connection


def test_a_scratch_model_that_nothing_kept_reads_is_built_for_compaction_alone(tmp_path, monkeypatch):
    (tmp_path / "ledger").mkdir()
    (tmp_path / "ledger/stg_step.sql").write_text("-- materialized: scratch\nselect run_id from stg_runs")
    (tmp_path / "ledger/stg_unread.sql").write_text("-- materialized: scratch\nselect run_id from stg_step")
    paths = [*models._sql_files(), *tmp_path.glob("ledger/*.sql")]
    monkeypatch.setattr(models, "_sql_files", lambda: paths)
    definitions = Definitions.load({"started": ["Doing"]})
    for built in models.models(definitions), Plan(definitions, "postgres").models:
        names = {model.name for model in built}
        assert names >= {"stg_last_sync", "check_chain", "check_backfills"}
        assert names.isdisjoint({"stg_step", "stg_unread"})
    assert {model.name for model in models.staging_models()} >= {"stg_step", "stg_unread"}


def test_the_first_model_that_is_ready_goes_first_and_scratch_tables_are_dropped(database):
    made = "select list(table_name) as made from duckdb_tables() where table_name <> 'last'"
    steps = [Model("step", "select 1", "scratch"), Model("reader", "select * from step"), Model("last", made)]
    create_all(database, steps, most_at_once=1)
    assert database.execute("from draft.last").fetchall() == [(["reader"],)]
    assert database.execute("show tables").fetchall() == []


def test_a_scratch_view_keeps_its_tables_until_its_own_last_reader_is_done(database):
    view = Model("middle", "from step", "scratch", scratch_kind="view")
    create_all(database, [Model("step", "select 7", "scratch"), view, Model("reader", "from middle")], most_at_once=1)
    assert database.execute("from draft.reader").fetchall() == [(7,)]
    assert database.execute("show tables").fetchall() == []


def test_a_refusal_carries_the_first_check_that_failed_and_its_rows(database):
    steps = [
        Model("step", "from (values ('b', 2), ('a', 1)) as found (message, lost)", "scratch"),
        Model("check_first", "from step", "scratch", "error"),
        Model("check_second", "select 'c' as message", "scratch", "error"),
    ]
    with pytest.raises(FailedCheckError, match=r"^a\nb$") as refusal:
        create_all(database, steps, most_at_once=3)
    assert refusal.value.check == "check_first"
    assert refusal.value.rows == [{"message": "a", "lost": 1}, {"message": "b", "lost": 2}]

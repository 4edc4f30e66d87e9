"""Needs pyspark and Java: pytest tests/spark"""

import time

import engines
import pytest
from pyspark.errors import SparkRuntimeException
from pyspark.sql import SparkSession

from tap_jira_flow.engines.translation import translated
from tap_jira_flow.warehouse.models import Model

# On so few rows, the time goes into planning, compiling and setting up each of 200 queries.
OPTIONS = {
    "spark.ui.enabled": "false",
    "spark.ui.showConsoleProgress": "false",
    "spark.log.level": "error",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.memory": "3g",
    "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:ReservedCodeCacheSize=256m -XX:+UseSerialGC -Xms3g",
    "spark.buffer.pageSize": "1m",
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.codegen.factoryMode": "NO_CODEGEN",
    "spark.sql.codegen.wholeStage": "false",
    "spark.sql.constraintPropagation.enabled": "false",
    "spark.sql.shuffle.partitions": "1",
    "spark.sql.ui.explainMode": "simple",
}


@pytest.fixture
def spark(monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv("TZ", "UTC")  # PySpark gives times in this process's zone, which must repeat no hour.
    time.tzset()
    with SparkSession.builder.master("local[1]").config(map=OPTIONS).getOrCreate() as session:
        yield session


def run_script(spark, script):
    """Gives the rows of its last statement."""
    for statement in script.split(";\n\n"):
        rows = spark.sql(statement).collect()
    return [tuple(row) for row in rows]


def test_lists_are_unnested_side_by_side(spark):
    query = "select unnest(['1', '2']) as id, unnest(['A-1', 'A-2']) as issue_key"
    assert run_script(spark, translated(Model("pairs", query), "spark")) == [("1", "A-1"), ("2", "A-2")]


@pytest.mark.parametrize(
    ("local_time", "instant"),
    [
        ("cast(date '2026-10-01' as timestamp)", "2026-09-30 22:00:00"),
        ("date_trunc('week', timestamptz '2026-10-04 23:00:00Z' at time zone 'Europe/Berlin')", "2026-10-04 22:00:00"),
    ],
)
def test_a_local_time_becomes_the_instant_at_which_its_zone_shows_it(spark, local_time, instant):
    query = f"select cast({local_time} at time zone 'Europe/Berlin' as text)"
    assert run_script(spark, translated(Model("instants", query), "spark")) == [(instant,)]


def test_distinct_on_adds_no_column(spark):
    query = "select distinct on (pairs.id) pairs.* from (select 1 as id, 2 as size) as pairs"
    assert run_script(spark, translated(Model("one_each", query), "spark")) == [(1, 2)]


def test_spark_matches_duckdb_in_rows_and_words(spark, tmp_path):
    with engines.untidy_pipeline(tmp_path, 500) as pipeline:
        engines.syncs(pipeline)
    printed = run_script(spark, engines.script_for(pipeline, "spark", "flow"))
    assert sorted(spark.table("jira_issues").columns) == sorted(spark.table("src_issues").columns)
    assert not spark.sql("show tables in flow like 'jira_flow_draft_*'").collect()

    # A refusal leaves the figures of the last good run, which are compared below.
    changes, words = engines.REFUSALS[-1]
    with pytest.raises(SparkRuntimeException) as refusal:
        run_script(spark, engines.script_for(pipeline, "spark", "flow", **changes))
    assert engines.refusal_of_duckdb(pipeline, changes, words) in str(refusal.value)

    later = spark.newSession()
    later.sql("use flow")
    later.sql("set time zone 'Asia/Tokyo'")
    engines.assert_same_as_duckdb(pipeline, lambda sql: later.sql(sql).collect())
    assert printed == engines.messages_of_duckdb(pipeline)

"""Needs pyspark and Java: pytest tests/spark"""

import time

import engines
from pyspark.sql import SparkSession


def test_spark_matches_duckdb_row_for_row(serve, monkeypatch):
    monkeypatch.setenv("SPARK_LOCAL_IP", "127.0.0.1")
    monkeypatch.setenv(
        "TZ", "UTC"
    )  # PySpark gives timestamps in this process's zone, which must have no repeated hour.
    time.tzset()
    pipeline = serve(3000)
    assert len(list(engines.syncs(pipeline))) == 2
    options = {"spark.ui.enabled": "false", "spark.driver.host": "127.0.0.1", "spark.sql.shuffle.partitions": "2"}
    with (
        SparkSession.builder.master("local[2]")
        .config(map=options | {"spark.driver.memory": "4g"})
        .getOrCreate() as spark
    ):
        for statement in engines.statements(pipeline, "spark"):
            spark.sql(statement).collect()
        assert spark.table("jira_issues").columns == spark.table("src_issues").columns
        engines.assert_same_as_duckdb(pipeline, lambda sql: spark.sql(sql).collect())

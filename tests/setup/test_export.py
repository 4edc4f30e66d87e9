import csv
from datetime import date, datetime
from pathlib import Path

import openpyxl
import pyarrow.parquet as pq
import pytest
from builders import Status, issue, listed, rows, through, transform
from click.testing import CliRunner
from extracts import store

from tap_jira_flow.commands import export
from tap_jira_flow.errors import FlowError

FORMULAS = ['=HYPERLINK("http://127.0.0.1")', "+1", "-2", "@a", " =1"]
TEXTS = ["007", 'a,"b"\nc', "http://127.0.0.1/", "é😀", "<r><t>a</t></r>", "{=1}"]
ODD_STAGES = [Status("8", "Created"), Status("9", '=Say "it\'s" {done}')]


def exported(*arguments):
    return CliRunner().invoke(export.command, [*arguments, "--database", "flow.duckdb"], catch_exceptions=False).output


def test_the_cohort_gets_a_date_for_each_stage_and_text_stays_text():
    moves = "03-03 20:00", "Doing", "03-04 00:00", ODD_STAGES[0], "03-05 00:00", "Doing", "03-06 00:00", ODD_STAGES[1]
    store(
        listed(*ODD_STAGES),
        issue("WEB-99", "03-02 00:00", *moves, "03-09 00:00", "Done", closed="03-09 00:00", story_points=-1),
        *(through(f"WEB-{number}", summary=text) for number, text in enumerate([*FORMULAS, *TEXTS], 10)),
    )
    transform(timezone="Asia/Tokyo")
    for ending in "csv", "XLSX", "parquet":
        assert exported("-o", f"out/stages.{ending}") == f"Wrote 12 rows to out/stages.{ending}\n"

    table = pq.read_table("out/stages.parquet")
    stages = ["To Do", "Doing", "Created (stage)", ODD_STAGES[1].name, "Done"]
    assert table.column_names[-5:] == stages
    assert table["summary"].to_pylist()[:-1] == [*FORMULAS, *TEXTS]
    assert [table[stage][-1].as_py() for stage in stages] == [date(2026, 3, day) for day in (2, 4, 4, 6, 9)]
    assert table["Created (stage)"][0].as_py() is None

    assert Path("out/stages.csv").read_bytes().startswith(b"\xef\xbb\xbfissue_id")
    with Path("out/stages.csv").open(encoding="utf-8-sig", newline="") as file:
        *others, last = csv.DictReader(file)
    assert [row["summary"] for row in others] == [*(f"'{text}" for text in FORMULAS), *TEXTS]
    assert (last["story_points"], last["started_at"]) == ("-1.0", "2026-03-04 05:00:00+09")
    assert last[f"'{ODD_STAGES[1].name}"] == "2026-03-06"

    columns = {cells[0].value: cells[1:] for cells in openpyxl.load_workbook("out/stages.XLSX").active.columns}
    assert [(cell.value, cell.data_type) for cell in columns["summary"][:-1]] == [(t, "s") for t in FORMULAS + TEXTS]
    assert columns["started_at"][-1].value == datetime.fromisoformat("2026-03-04 05:00")
    assert columns["story_points"][-1].value == -1


def test_any_relation_can_be_written_and_a_mistake_loses_nothing():
    store(through("WEB-1"))
    transform()
    for name in "flow_summary", "flow_sync", "flow_slices", "flow_sprint_issues":
        ((count,),) = rows(f"select count(*) from {name}")
        assert exported(name, "-o", "any.xlsx").startswith(f"Wrote {count} rows")
    assert exported("Cohort").splitlines()[1].startswith("WEB-1,WEB-1,")

    Path("kept.csv").write_text("mine")
    Path("out").mkdir()
    mistakes = {
        "Try: flow_cohort": ["cohrt", "-o", "kept.csv"],
        "no relation": ["flow_cohort; select 1", "-o", "kept.csv"],
        "--format": ["-o", "a.txt"],
        "Name a file": ["--format", "xlsx"],
        "the database itself": ["-o", "flow.duckdb", "--format", "csv"],
        "regular file": ["-o", "out", "--format", "csv"],
        "Cannot write": ["-o", "kept.csv/a.csv"],
    }
    for cause, arguments in mistakes.items():
        with pytest.raises(FlowError, match=cause):
            exported(*arguments)
    assert Path("kept.csv").read_text() == "mine"

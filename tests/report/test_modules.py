"""The page's modules, in Node."""

import json
from pathlib import Path

import pyarrow as pa
from harness import ROOT, require, run

from tap_jira_flow.report.columns import as_text, pack

UNPACK = """
    import { allRows } from "#facts/tables";
    import { unpack } from "#facts/unpack";
    console.log(JSON.stringify(Object.values(await unpack(process.argv[1])).map(allRows)));
"""


def test_the_unit_tests_pass():
    files = sorted(Path(__file__).with_name("unit").glob("*.test.js"))
    assert "# fail 0" in run(require("node"), "--test", "--test-reporter=tap", *files).stdout


def test_the_page_unpacks_what_was_packed():
    table = pa.table(
        {
            "issue": pa.array([3, 3, 70_000, 2], pa.int32()),
            "text": ["שלום 🙂", None, "", "</script>"],
            "is_set": [True, False, True, False],
            "instant": [1_790_852_400_123, None, -1, 2**40],
            "whole_seconds": [1_790_852_401_000, None, -1000, 0],
            "points": [0.1, None, 1e300, -2.5],
        }
    )
    tables = {"whole": table, "empty": table.slice(0, 0), "part": table.slice(1, 2)}
    text = as_text({name: pack(each) for name, each in tables.items()})
    unpacked = run(require("node"), "--input-type=module", "--eval", UNPACK, text, cwd=ROOT, encoding="utf-8")
    assert json.loads(unpacked.stdout) == [each.to_pylist() for each in tables.values()]

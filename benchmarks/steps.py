"""Prints where a transform's CPU time goes. Run it in a project, with any flags of `jira-flow transform`."""

from __future__ import annotations

import sys
import time
from collections import Counter
from collections.abc import Sequence
from contextlib import redirect_stdout
from unittest.mock import patch

from bench import heading, row
from duckdb import DuckDBPyConnection

from tap_jira_flow.bundled import bundled
from tap_jira_flow.commands.transform import command
from tap_jira_flow.warehouse import database, schedule
from tap_jira_flow.warehouse.models import Model

LARGEST = "jira_issues", "jira_status_segments", "jira_field_changes", "fct_issues"


def main() -> None:
    parts = {path.stem: path.parent.name for path in bundled("transform").glob("*/*.sql")}
    parts |= {name: name for name in LARGEST}
    seconds = Counter[str]()
    create = schedule._create

    def timed(cursor: DuckDBPyConnection, model: Model) -> None:
        began = time.process_time()
        create(cursor, model)
        seconds[parts.get(model.name, "settings")] += time.process_time() - began

    def one_at_a_time(connection: DuckDBPyConnection, models: Sequence[Model], most_at_once: int) -> None:
        schedule.create_all(connection, models, 1)

    with (
        patch.object(schedule, "_create", timed),
        patch.object(database, "create_all", one_at_a_time),
        redirect_stdout(sys.stderr),
    ):
        command.main(standalone_mode=False)
    total = time.process_time()
    seconds["outside the models"] = total - seconds.total()
    heading("The transform, one model at a time", "Table or folder", "CPU seconds", "Share")
    for part, spent in seconds.most_common():
        row(part, spent, f"{spent / total:.0%}")


if __name__ == "__main__":
    main()

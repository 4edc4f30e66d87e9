"""The entry points of the Singer plugins."""

from __future__ import annotations

import gc
import os
import sys

# Modules and rows hold no garbage, yet at the default threshold looking for it slows both start-up and the run.
# Hence also the late imports.
gc.set_threshold(200_000, 50, 100)


def tap() -> None:
    from tap_jira_flow.tap import TapJiraFlow

    # A request gives up the interpreter several times, and by default waits 5 ms each time while rows are being made.
    sys.setswitchinterval(0.001)
    TapJiraFlow.main()


def tables_tap() -> None:
    from tap_jira_flow.tables_tap import TapJiraFlowTables

    TapJiraFlowTables.main()


def parquet_loader() -> None:
    # Arrow's own allocator takes memory in large steps, so a short load would need a third more.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    from tap_jira_flow.loaders.parquet import TargetParquet

    TargetParquet.main()


def kafka_loader() -> None:
    from tap_jira_flow.loaders.kafka import TargetKafka

    TargetKafka.main()

import os

import pytest
from aging import age, copy_of, tables
from harness import Pipeline, frozen_site

from tap_jira_flow.commands.compact import run as compact
from tap_jira_flow.simulator.server import DemoJira


@pytest.fixture(autouse=True)
def _quick(monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda _: None)  # No power is cut here.
    monkeypatch.setattr(compact, "DRAFT_SECONDS", 0)


@pytest.fixture(scope="package")
def aged(tmp_path_factory):
    """A pipeline with a past, and its tables. Tests change only a copy of its files: see `home`."""
    with DemoJira(frozen_site(12)) as jira:
        pipeline = Pipeline(jira, tmp_path_factory.mktemp("aged"))
        age(pipeline)
    pipeline.tables = tables(pipeline.data)
    return pipeline


@pytest.fixture
def home(aged, tmp_path):
    return copy_of(aged.home, tmp_path / "Dana's [copy]")

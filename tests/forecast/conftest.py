import pytest
from builders import transform
from click.testing import CliRunner
from extracts import store
from forecast_site import COVERED, DEFINITIONS, scopes, slices

from tap_jira_flow.commands.forecast import command


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    folder = tmp_path_factory.mktemp("forecast")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        store(*slices(), *scopes(), covered=COVERED)
        transform(**DEFINITIONS)
    return folder / "flow.duckdb"


@pytest.fixture
def ask(database):
    def invoke(*arguments):
        result = CliRunner().invoke(command, ["--database", str(database), *arguments], catch_exceptions=False)
        return [" ".join(line.split()) for line in result.output.splitlines()]

    return invoke

import os
import signal
from contextlib import ExitStack

import pytest

pytest.register_assert_rewrite("harness", "engines", "truth")

from harness import BIN, Pipeline, frozen_site
from hypothesis import settings

from tap_jira_flow.jira import retry
from tap_jira_flow.simulator.server import DemoJira

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
# Otherwise each of the programs that the tests start would compile the package again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings, writes into the checkout, or waits out a real back-off."""
    monkeypatch.setattr(retry, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.chdir(tmp_path)
    before = dict(os.environ)
    handlers = {each: signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)}
    for name in before:
        if name.upper().endswith("_PROXY") or name.startswith(
            ("JIRA_", "KAFKA_", "REDIS_", "TAP_JIRA", "MELTANO_", "AWS_")
        ):
            del os.environ[name]
    os.environ |= {"PATH": f"{BIN}{os.pathsep}{before['PATH']}", "TZ": "Pacific/Chatham"}
    os.environ |= {"MELTANO_SEND_ANONYMOUS_USAGE_STATS": "false", "MELTANO_CLI_DISABLE_VERSION_CHECK": "true"}
    yield
    os.environ.clear()
    os.environ.update(before)
    for each, handler in handlers.items():
        signal.signal(each, handler)


@pytest.fixture(params=[True, False], ids=["cloud", "datacenter"])
def is_cloud(request):
    return request.param


@pytest.fixture
def serve(tmp_path):
    """`serve(count)` starts a simulated Jira and gives a pipeline pointed at it."""
    with ExitStack() as stack:

        def start(count=60, *, site=None, home="", **options):
            jira = stack.enter_context(DemoJira(site or frozen_site(count), **options))
            return Pipeline(jira, tmp_path / home)

        yield start


@pytest.fixture
def pipeline(serve, is_cloud):
    return serve(is_cloud=is_cloud)


def pytest_sessionfinish(session):
    """CI installs everything, so a skip there is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED

import pytest
from kafka import brokers

pytest.register_assert_rewrite("kafka.scenario")


def _started(tmp_path_factory, size):
    if not brokers.is_installed():
        pytest.skip(brokers.MISSING)
    with brokers.Cluster(tmp_path_factory.mktemp("kafka"), size) as cluster:
        yield cluster


@pytest.fixture(scope="module")
def one_broker(tmp_path_factory):
    yield from _started(tmp_path_factory, 1)


@pytest.fixture(scope="module")
def three_brokers(tmp_path_factory):
    yield from _started(tmp_path_factory, 3)

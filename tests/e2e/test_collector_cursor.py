"""The cursor and its lock: in a file, on one Redis server, and on Redis Cluster."""

import json
import os
from contextlib import contextmanager
from pathlib import Path

import pytest
import redis
import trustme
from harness import assert_refused, iso, require, run
from kafka.collecting import KEY, ONCE, SERVICE, configure, poll
from kafka.servers import HOST, SLOTS, ClusterNode, Redis, eventually, redis_cluster, reserved_port

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.events.collector import redis_cursor
from tap_jira_flow.events.collector.loop import Collector
from tap_jira_flow.events.collector.redis_cursor import lock_key
from tap_jira_flow.settings.collector import load_config
from tap_jira_flow.simulator.site import HOUR


class CursorFile:
    """Answers as much of a Redis client as the tests use."""

    path = Path("output/cursor.json")

    def get(self, _):
        return self.path.read_bytes() if self.path.exists() else None

    def flushall(self):
        self.path.unlink()


@pytest.fixture(scope="module")
def nodes(tmp_path_factory):
    require("redis-server")
    with redis_cluster(tmp_path_factory.mktemp("cluster")) as started:
        yield started


@pytest.fixture
def cluster(nodes):
    os.environ["REDIS_URL"] = nodes[0].url
    with redis.RedisCluster.from_url(nodes[0].url) as client:
        client.flushall()
        yield client


@pytest.fixture(params=["store", "cluster"])
def any_redis(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(params=["file", "store", "cluster"])
def any_store(request):
    return CursorFile() if request.param == "file" else request.getfixturevalue(request.param)


@contextmanager
def running_collector():
    collector = Collector(load_config(None))
    try:
        yield collector
    finally:
        collector.cursor.release()


@pytest.mark.slow
@pytest.mark.parametrize("key", [KEY, "{team}:cursor"])
def test_on_redis_cluster_the_cursor_keeps_its_key_whichever_node_is_named(start_jira, kafka, nodes, cluster, key):
    site = start_jira().site
    configure(cursor_key=key)
    for number, node in enumerate(nodes):
        os.environ["REDIS_URL"] = node.url
        site.edit(20_001, summary=str(number))
        poll()
    assert kafka.summaries() == ["0", "1", "2"]
    assert json.loads(cluster.get(key))["replication_key"] == "updated"
    assert cluster.keys(target_nodes="all") == [key.encode()]


@pytest.mark.slow
def test_a_running_collector_follows_a_failover_of_redis_cluster(start_jira, kafka, tmp_path):
    require("redis-server")
    site = start_jira().site
    with redis_cluster(tmp_path) as nodes, ClusterNode(tmp_path / "replica") as replica:
        owner = nodes[nodes[0].client.execute_command("CLUSTER KEYSLOT", KEY) * 3 // SLOTS]
        replica.join(nodes)
        replica.follow(owner)
        os.environ["REDIS_URL"] = owner.url
        with running_collector() as collector:
            collector.poll()
            owner.kill()
            site.edit(20_001, summary="a")
            site.clock_offset += 20 * HOUR
            replica.client.execute_command("CLUSTER FAILOVER", "TAKEOVER")
            eventually(lambda: collector.poll() is None, FlowError)
        assert json.loads(replica.client.get(KEY))["replication_key_value"] > iso(site.now() - HOUR)
    assert set(kafka.summaries()) == {"a"}


def test_the_note_of_a_first_start_is_read_under_its_stored_name(start_jira, kafka, any_redis):
    site = start_jira().site
    any_redis.set(f"{KEY}:start", iso(site.now() - 1000))
    site.edit(20_001, summary="a")
    site.clock_offset += 20 * HOUR
    poll()
    assert (kafka.summaries(), any_redis.get(f"{KEY}:start")) == (["a"], None)


@pytest.mark.slow
def test_a_cursor_that_vanishes_is_not_started_afresh(start_jira, kafka, any_store):
    site = start_jira().site
    with running_collector() as collector:
        collector.poll()
        any_store.flushall()
        site.edit(20_001, summary="a")
        site.clock_offset += 20 * HOUR
        collector.poll()
    assert kafka.summaries() == ["a"]


def test_a_cursor_that_vanishes_is_put_back_between_polls(start_jira, any_redis, monkeypatch):
    start_jira()
    monkeypatch.setattr(redis_cursor, "LEASE_SECONDS", 0.6)
    with running_collector() as collector:
        collector.poll()
        before = any_redis.get(KEY)
        any_redis.flushall()
        assert eventually(lambda: any_redis.get(KEY)) == before


def test_a_cursor_that_vanishes_just_before_a_stop_is_put_back(start_jira, any_store):
    start_jira()
    with running_collector() as collector:
        collector.poll()
        before = any_store.get(KEY)
        any_store.flushall()
    assert any_store.get(KEY) == before


def test_a_flush_in_mid_poll_costs_neither_the_poll_nor_the_cursor(start_jira, kafka, any_redis):
    jira = start_jira()
    jira.site.edit(20_001, summary="a")
    with running_collector() as collector:
        jira.interfere = lambda request, answer: any_redis.flushall() and answer
        collector.poll()
    assert (kafka.summaries(), bool(any_redis.get(KEY))) == (["a"], True)


def test_a_date_typed_under_a_running_collector_outranks_the_cursor_it_remembers(start_jira, kafka, store):
    start_jira()
    with running_collector() as collector:
        collector.poll()
        store.set(KEY, "2020-01-01")
        collector.poll()
    assert len(kafka.messages()) == 30


def test_two_collectors_on_one_cursor_do_not_both_poll(start_jira, any_store, monkeypatch):
    jira = start_jira()
    with running_collector() as first:
        monkeypatch.setattr(redis_cursor, "LEASE_SECONDS", 600)
        first.poll()
        jira.requests.clear()
        monkeypatch.setattr(redis_cursor, "WAIT_FOR_LOCK_SECONDS", 0)
        with pytest.raises(FlowError, match="Another collector"):
            poll()
        with running_collector() as second:
            second.poll_as_service()
        assert (jira.requests, second.health.status) == ([], "standing by")
    poll()


def test_a_collector_that_lost_its_lock_cannot_move_the_cursor(start_jira, any_redis):
    jira = start_jira()
    jira.interfere = lambda request, answer: any_redis.set(lock_key(KEY), "another") and answer
    with pytest.raises(FlowError, match="lock"):
        poll()
    assert (any_redis.get(KEY), any_redis.get(lock_key(KEY))) == (None, b"another")


def test_a_redis_that_is_down_is_an_error_not_a_fresh_start(start_jira, tmp_path):
    jira = start_jira()
    os.environ["REDIS_URL"] = f"redis://:hunter2@127.0.0.1:{reserved_port()}"
    result = run(*ONCE, check=False)
    assert_refused(result, "REDIS_URL")
    assert "hunter2" not in result.stderr
    assert (jira.requests, list(tmp_path.iterdir())) == ([], [])


def test_redis_over_tls_needs_a_trusted_server_and_takes_a_client_certificate(start_jira, tmp_path):
    require("redis-server")
    start_jira()
    authority = trustme.CA()
    authority.cert_pem.write_to_path("ca.pem")
    authority.issue_cert(HOST).private_key_and_cert_chain_pem.write_to_path("own.pem")
    port = reserved_port()
    files = "--tls-cert-file", "own.pem", "--tls-key-file", "own.pem", "--tls-ca-cert-file", "ca.pem"
    with Redis(tmp_path, "--tls-port", port, *files) as server:
        server.await_port(port)
        os.environ["REDIS_URL"] = f"rediss://{HOST}:{port}/0?ssl_certfile=own.pem"
        with pytest.raises(FlowError, match="certificate verify failed"):
            poll()
        os.environ["REDIS_URL"] += "&ssl_ca_certs=ca.pem"
        poll()
        assert server.client.get(KEY)


@pytest.mark.parametrize("url", ["redis://{}/0?ssl=true", "rediss://{}/0?ssl_cert_reqs=no", "http://{}"])
def test_a_redis_url_that_cannot_work_is_refused_before_the_first_poll(url):
    with pytest.raises(SettingError, match="REDIS_URL must look like"):
        redis_cursor.RedisCursor(url.format(f"{HOST}:{reserved_port()}"), KEY)


def test_a_wrong_redis_password_ends_the_service(start_jira, redis_server):
    start_jira()
    redis_server.client.config_set("requirepass", "right")
    os.environ["REDIS_URL"] = f"redis://:hunter2@127.0.0.1:{redis_server.port}"
    result = run(*SERVICE, check=False)
    assert_refused(result, "credentials", "REDIS_URL")
    assert "hunter2" not in result.stderr

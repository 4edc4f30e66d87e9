import json
import os
import signal
import subprocess
import sys
from contextlib import contextmanager

import pytest
import requests
import s3fs
from confluent_kafka import OFFSET_BEGINNING, Consumer, TopicPartition
from harness import BIN, free_port, require, wait_for
from kafka.collecting import point_at
from kafka.servers import Redis

# librdkafka's own cluster, in a process that can be frozen.
_CLUSTER = """
import sys
from confluent_kafka import Producer
producer = Producer({"test.mock.num.brokers": 3, "log_level": 0})
brokers = producer.list_topics("raw_events", timeout=30).brokers.values()
print(",".join(f"{broker.host}:{broker.port}" for broker in brokers), flush=True)
sys.stdin.read()
"""


class Kafka:
    def __init__(self, process):
        self._process = process
        self.servers = process.stdout.readline().strip()

    @contextmanager
    def outage(self):
        self._process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._process.send_signal(signal.SIGCONT)

    def messages(self):
        """(key, event) for all that the topic holds, each partition in order."""
        options = {
            "group.id": "test",
            "enable.partition.eof": True,
            "fetch.wait.max.ms": 10,
            "enable.auto.commit": False,
        }
        consumer = Consumer({"bootstrap.servers": self.servers, **options})
        unread = set(consumer.list_topics("raw_events", timeout=30).topics["raw_events"].partitions)
        consumer.assign([TopicPartition("raw_events", partition, OFFSET_BEGINNING) for partition in unread])
        found = []
        while unread:
            message = consumer.poll(30)
            if message.error():
                unread.discard(message.partition())
            else:
                found.append((message.key().decode(), json.loads(message.value())))
        consumer.close()
        return found

    def summaries(self):
        return sorted(event["message"] for _, event in self.messages())


@pytest.fixture
def kafka():
    with subprocess.Popen(
        [sys.executable, "-c", _CLUSTER], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as process:
        yield Kafka(process)
        process.kill()


@pytest.fixture
def redis_server(tmp_path_factory):
    require("redis-server")
    with Redis(tmp_path_factory.mktemp("redis")) as server:
        os.environ["REDIS_URL"] = server.url
        yield server


@pytest.fixture
def store(redis_server):
    return redis_server.client


@pytest.fixture
def start_jira(serve, kafka):
    """Starts a simulated Jira, and points the collector at it and at `kafka`."""

    def start(count=30, **options):
        jira = serve(count, **options).jira
        point_at(jira, kafka.servers)
        return jira

    return start


@pytest.fixture(scope="session")
def s3_endpoint():
    port = free_port()
    endpoint = f"http://127.0.0.1:{port}"
    command = [BIN / "moto_server", "-H", "127.0.0.1", "-p", str(port)]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for(lambda: requests.put(f"{endpoint}/flow", timeout=5).ok, requests.ConnectionError)
            yield endpoint
        finally:
            server.kill()


@pytest.fixture
def s3(s3_endpoint, monkeypatch):
    """A bucket named flow."""
    variables = {"AWS_ENDPOINT_URL": s3_endpoint, "AWS_ACCESS_KEY_ID": "x", "AWS_SECRET_ACCESS_KEY": "x"}
    for name, value in (variables | {"AWS_DEFAULT_REGION": "us-east-1", "AWS_EC2_METADATA_DISABLED": "true"}).items():
        monkeypatch.setenv(name, value)
    s3fs.S3FileSystem.clear_instance_cache()
    return s3fs.S3FileSystem(use_listings_cache=False)

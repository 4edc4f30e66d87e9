"""Server processes on loopback that can be killed and started again, and Redis as one of them."""

import random
import shutil
import signal
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import redis

HOST = "127.0.0.1"
PATIENCE_SECONDS = 240
SLOTS = 16_384
# With this, not even a test run that is itself killed leaves a server behind.
DIES_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"] if shutil.which("setpriv") else []
_claims = []


def reserved_port():
    """A port that stays ours while its server is down.

    It lies below the range that the system hands out. Holding the UDP port of that number tells other test processes.
    """
    while True:
        port = random.SystemRandom().randrange(15_000, 32_000)
        claim = socket.socket(type=socket.SOCK_DGRAM)
        try:
            claim.bind((HOST, port))
            socket.create_server((HOST, port)).close()
        except OSError:
            claim.close()
        else:
            _claims.append(claim)
            return port


def eventually(condition, *errors):
    deadline = time.monotonic() + PATIENCE_SECONDS
    last_error = None
    while time.monotonic() < deadline:
        try:
            result = condition()
            if result:
                return result
        except errors as error:
            last_error = error
        time.sleep(0.1)
    raise AssertionError(f"The condition never came true. The last error: {last_error}")


class Server:
    def __init__(self, command, folder):
        folder.mkdir(parents=True, exist_ok=True)
        self.folder = folder
        self.log = folder / "log.txt"
        self.process = None
        self._command = [*DIES_WITH_PARENT, *map(str, command)]

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(self._command, cwd=self.folder, stdout=log, stderr=log)

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    @property
    def is_running(self):
        return self.process is not None and self.process.poll() is None

    def await_port(self, port):
        def is_listening():
            assert self.is_running, self.log.read_text()[-3000:]
            socket.create_connection((HOST, port)).close()
            return True

        eventually(is_listening, OSError)

    @contextmanager
    def frozen(self):
        self.process.send_signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self.process.send_signal(signal.SIGCONT)


class Redis(Server):
    """It persists nothing, so it starts again empty."""

    def __init__(self, folder, *options):
        self.port = reserved_port()
        self.url = f"redis://{HOST}:{self.port}/0"
        self.client = redis.Redis(HOST, self.port)
        super().__init__(["redis-server", "--bind", HOST, "--port", self.port, "--save", "", *options], folder)

    def start(self):
        super().start()
        self.await_port(self.port)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.client.close()
        self.kill()


class ClusterNode(Redis):
    def __init__(self, folder):
        self._bus_port = reserved_port()
        cluster = ["--cluster-enabled", "yes", "--cluster-port", self._bus_port, "--cluster-node-timeout", 120_000]
        super().__init__(folder, *cluster, "--repl-diskless-sync-delay", 0)

    def join(self, nodes):
        for node in nodes:
            node.client.execute_command("CLUSTER MEET", HOST, self.port, self._bus_port)
        for node in nodes:
            eventually(lambda node=node: node.knows(self) and self.knows(node))

    def knows(self, other):
        seen = self.client.cluster("nodes").get(f"{HOST}:{other.port}")
        return seen and seen["connected"] and "handshake" not in seen["flags"]

    def follow(self, primary):
        # Only once it has heard from the owner of every slot can it outbid them in a failover.
        eventually(lambda: int(self.client.cluster("info")["cluster_slots_assigned"]) == SLOTS)
        primary_id = primary.client.execute_command("CLUSTER MYID")
        eventually(lambda: self.client.execute_command("CLUSTER REPLICATE", primary_id), redis.ResponseError)
        eventually(lambda: self.client.info("replication").get("master_link_status") == "up")


@contextmanager
def redis_cluster(folder):
    """Three nodes, each with a third of the slots."""
    with ExitStack() as stack:
        nodes = []
        for number in range(3):
            node = stack.enter_context(ClusterNode(folder / f"redis-{number}"))
            slots = number * SLOTS // 3, (number + 1) * SLOTS // 3 - 1
            node.client.execute_command("CLUSTER ADDSLOTSRANGE", *slots)
            node.client.execute_command("CLUSTER SET-CONFIG-EPOCH", number + 1)  # A tie would undo a failover.
            node.join(nodes)
            nodes.append(node)
        eventually(lambda: all(node.client.cluster("info")["cluster_state"] == "ok" for node in nodes))
        yield nodes

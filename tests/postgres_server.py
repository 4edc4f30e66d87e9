"""A PostgreSQL server of the tests' own, which target-postgres fills."""

import glob
import itertools
import os
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg
from harness import free_port, require, run, wait_for

_PATH = os.pathsep.join([os.environ["PATH"], *glob.glob("/usr/lib/postgresql/*/bin")])  # noqa: PTH207
_COPIES = itertools.count()


@dataclass
class Database:
    port: int
    name: str = "postgres"

    @property
    def address(self):
        return f"host=127.0.0.1 port={self.port} user=flow dbname={self.name}"

    def connect(self):
        return psycopg.connect(self.address, autocommit=True)

    def rows(self, sql):
        with self.connect() as connection:
            result = connection.execute(sql)
            return result.fetchall() if result.description else None

    def copy(self):
        copy = Database(self.port, f"copy_{next(_COPIES)}")
        Database(self.port, "template1").rows(f"create database {copy.name} template {self.name}")
        return copy

    def load(self, pipeline, messages, schema="tap_jira_flow", zone="UTC"):
        config = {"host": "127.0.0.1", "port": self.port, "user": "flow", "password": "x", "database": self.name}
        path = pipeline.save("postgres", config | {"default_target_schema": schema})
        run(require("target-postgres"), "--config", path, stdin=messages.decode(), env=os.environ | {"PGTZ": zone})

    def psql(self, script, *, check=True, options=("-v", "ON_ERROR_STOP=1")):
        return run(require("psql", _PATH), "-X", "-q", *options, self.address, stdin=script, check=check)


@contextmanager
def postgres_server():
    """Its zone, its date style and its order of text all differ from DuckDB's. It will not run as root."""
    initdb = require("initdb", _PATH)
    user = "postgres" if os.geteuid() == 0 else None
    database = Database(free_port())
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        language = ["-E", "UTF8", "--locale", "C.UTF-8", "--locale-provider", "icu", "--icu-locale", "en-US"]
        run(initdb, "-D", folder, "-U", "flow", "-A", "trust", "--no-sync", *language, user=user, cwd=folder)
        command = [require("postgres", _PATH), "-D", folder, "-k", folder, "-h", "127.0.0.1", "-p", str(database.port)]
        command += ["-F", "-c", "timezone=Asia/Tokyo", "-c", "datestyle=ISO,DMY"]
        with subprocess.Popen(command, user=user, cwd=folder, stderr=subprocess.DEVNULL) as process:
            try:
                wait_for(database.connect, psycopg.OperationalError).close()
                yield database
            finally:
                process.send_signal(signal.SIGINT)

"""Where the collector keeps its place, and the lock that lets one collector at a time use it."""

from __future__ import annotations

import json
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import redis
import redis.lock

from tap_jira_flow.errors import FlowError, SettingError
from tap_jira_flow.settings.collector import CollectorSettings
from tap_jira_flow.storage import local_path, replacing

LEASE_SECONDS = 9.0

# Writes only while the lock is still ours: a collector that stalled past its lease must not move the cursor.
_FENCED_SET = """
if redis.call('GET', KEYS[1]) ~= ARGV[1] then return 0 end
redis.call('SET', KEYS[2], ARGV[2])
if KEYS[3] ~= KEYS[2] then redis.call('DEL', KEYS[3]) end
return 1
"""


class Cursor(ABC):
    """Until a poll has succeeded there is no cursor, only a note of where the first one started."""

    def __init__(self, name: str, start_name: str) -> None:
        self.name, self._start_name = name, start_name

    def read(self) -> dict[str, Any] | None:
        """A bare date, typed by hand, is a cursor too."""
        if (stored := self._get(self.name)) is None and (stored := self._get(self._start_name)) is None:
            return None
        text = stored.decode("utf-8-sig", "replace").strip()
        try:
            bookmark = json.loads(text) if text.startswith("{") else {"replication_key_value": text.strip('"')}
        except ValueError:
            bookmark = {}
        if not bookmark.get("replication_key_value"):
            raise SettingError(f"The cursor {self.name} is damaged. Set it to the date to go on from.")
        return dict(bookmark)

    def write(self, bookmark: dict[str, Any]) -> None:
        self._set(self.name, json.dumps(bookmark))

    def note_start(self, instant: str) -> None:
        self._set(self._start_name, instant)

    @abstractmethod
    def hold(self) -> bool:
        """Takes the lock or keeps it. False if another collector has it."""

    @abstractmethod
    def release(self) -> None: ...

    @abstractmethod
    def _get(self, name: str) -> bytes | None: ...

    @abstractmethod
    def _set(self, name: str, value: str) -> None:
        """Setting the cursor also removes the note of the start."""


def cursor_for(settings: CollectorSettings) -> Cursor:
    return (
        RedisCursor(settings.redis_url, settings.cursor_key) if settings.redis_url else FileCursor(settings.cursor_path)
    )


class FileCursor(Cursor):
    def __init__(self, path: str) -> None:
        super().__init__(name := str(local_path(path)), f"{name}.start")
        self._lock = filelock.FileLock(f"{name}.lock")

    def hold(self) -> bool:
        with self._explained(), suppress(filelock.Timeout):
            if not self._lock.is_locked:
                self._lock.acquire(blocking=False)
        return self._lock.is_locked

    def release(self) -> None:
        self._lock.release()

    def _get(self, name: str) -> bytes | None:
        with self._explained(), suppress(FileNotFoundError):
            return Path(name).read_bytes()
        return None

    def _set(self, name: str, value: str) -> None:
        with self._explained():
            with replacing(Path(name)) as draft:
                draft.write_text(value, "utf-8")
            if name == self.name:
                Path(self._start_name).unlink(missing_ok=True)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FlowError(f"Cannot use the cursor {self.name} (cursor_path): {error.strerror}.") from None


class RedisCursor(Cursor):
    def __init__(self, url: str, key: str) -> None:
        super().__init__(key, f"{key}:start")
        try:
            self._redis = redis.Redis.from_url(url if "://" in url else f"redis://{url}", socket_timeout=5)
        except ValueError:
            raise SettingError("REDIS_URL must look like redis://[:password@]host:6379/0.") from None
        self._lock = redis.lock.Lock(self._redis, f"{key}:lock", LEASE_SECONDS, thread_local=False)
        self._released = threading.Event()
        threading.Thread(target=self._keep_lease, daemon=True).start()

    def hold(self) -> bool:
        with self._explained():
            # Waits out the lease of a collector that was killed.
            return bool(self._lock.owned() or self._lock.acquire(blocking_timeout=LEASE_SECONDS + 1))

    def release(self) -> None:
        self._released.set()
        with suppress(redis.RedisError):  # The lease runs out by itself.
            self._lock.release()

    def _keep_lease(self) -> None:
        while not self._released.wait(LEASE_SECONDS / 3):
            with suppress(redis.RedisError):  # Not held now. `hold` and `_set` find that out for themselves.
                self._lock.reacquire()

    def _get(self, name: str) -> bytes | None:
        with self._explained():
            value: Any = self._redis.get(name)
        return value.encode() if isinstance(value, str) else value

    def _set(self, name: str, value: str) -> None:
        keys = str(self._lock.name), name, self._start_name
        with self._explained():
            if not self._redis.eval(_FENCED_SET, len(keys), *keys, self._lock.local.token or "", value):
                raise FlowError(f"The lock on {self.name} was lost, so the cursor stays where it was.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except redis.RedisError as error:
            raise FlowError(f"Cannot use the cursor in Redis (REDIS_URL): {error}") from None

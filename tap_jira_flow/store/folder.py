"""A local folder or an object-store prefix, in which files appear whole or not at all."""

from __future__ import annotations

import errno
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from tap_jira_flow.errors import FlowError, SettingError, missing_extra
from tap_jira_flow.settings.paths import local_path
from tap_jira_flow.store.scratch import hidden_name, scratch_path

_OBJECT_STORES = {"s3", "s3a", "gs", "gcs", "az", "abfs", "abfss", "oss", "oci", "memory"}
_CONTENT_TYPE_OPTIONS = {"s3": "ContentType", "s3a": "ContentType", "gs": "content_type", "gcs": "content_type"}


class Folder:
    def __init__(self, location: str, setting: str) -> None:
        self.setting = setting
        location = re.sub("^file://(localhost(?=/))?", "", location)
        self.is_local = "://" not in location
        self.root = str(local_path(location).absolute()) if self.is_local else location.rstrip("/")
        self._protocol = "file" if self.is_local else self.root.partition("://")[0]
        if re.match(r"[^/]+://[^/@]*:[^/]*@", self.root):
            raise SettingError(f"{setting}: keep credentials out of the URL; the store reads its own variables.")

    @cached_property
    def filesystem(self) -> Any:
        import fsspec  # Slow to import, and local writes do without it.

        if self.is_local:
            return fsspec.filesystem("file")
        with self._explained("reach"):
            try:
                return fsspec.url_to_fs(self.root, use_listings_cache=False)[0]  # With the URL's host, port and user.
            except (ImportError, ValueError) as error:
                if self._protocol == "s3" and isinstance(error, ImportError):
                    raise missing_extra("s3") from error
                raise SettingError(f"{self.setting}: {error}") from error

    def write(self, name: str, content: bytes) -> None:
        """Returns once the file is durable."""
        with self._explained("write"):
            if self.is_local:
                with _adding(Path(self.root, name)) as draft:
                    draft.write_bytes(content)
            else:
                with self._uploading(name) as path:
                    self.filesystem.pipe_file(path, content)

    def publish(self, name: str, text: str, media_type: str) -> None:
        """As `write`, for a file that is replaced time and again. A browser shows it only if the store has its type."""
        with self._explained("write"):
            if self.is_local:
                with replacing(Path(self.root, name)) as draft:
                    draft.write_text(text, "utf-8")
            else:
                option = _CONTENT_TYPE_OPTIONS.get(self._protocol)
                options = {option: f"{media_type}; charset=utf-8"} if option else {}
                with self._uploading(name) as path:
                    self.filesystem.pipe_file(path, text.encode(), **options)

    def move_in(self, name: str, source: Path) -> None:
        """As `write`, for a local file that may be too large for memory."""
        with self._explained("write"):
            if self.is_local:
                with _adding(Path(self.root, name)) as draft:
                    shutil.move(source, draft)
            else:
                with self._uploading(name) as path:
                    self.filesystem.put_file(str(source), path)
                source.unlink()

    def read(self, name: str) -> bytes:
        with self._explained("read"):
            return bytes(self.filesystem.cat_file(self._path(name)))

    def head(self, name: str, byte_count: int) -> bytes:
        with self._explained("read"), self.filesystem.open(self._path(name), cache_type="none") as file:
            return bytes(file.read(byte_count))

    def tail(self, name: str, byte_count: int) -> bytes | None:
        """The file's last bytes, or all of a shorter one. None if it has gone."""
        with self._explained("read"), suppress(FileNotFoundError):
            size = self.filesystem.size(self._path(name))
            # An object store refuses any range of an empty file.
            return bytes(self.filesystem.cat_file(self._path(name), start=max(size - byte_count, 0))) if size else b""
        return None

    def has(self, name: str) -> bool:
        with self._explained("read"):
            return Path(self.root, name).is_file() if self.is_local else bool(self.filesystem.isfile(self._path(name)))

    def remove(self, name: str) -> None:
        with self._explained("change"), suppress(FileNotFoundError):
            self.filesystem.rm_file(self._path(name))

    def find(self, folder: str, suffix: str) -> list[str]:
        """The names of the files at any depth below `folder`, sorted."""
        # A leading dot marks what file managers and sync tools leave beside the real files.
        names = self.names_below(folder)
        return [name for name in names if name.endswith(suffix) and not name.rpartition("/")[2].startswith(".")]

    def drafts(self, folder: str) -> list[str]:
        """The files below `folder` that are being written, or that a killed process was writing."""
        return [name for name in self.names_below(folder) if re.search(r"/\.[0-9a-f]{32}\.tmp$", name)]

    def names_below(self, folder: str) -> list[str]:
        with self._explained("list"):
            root = self.filesystem._strip_protocol(self.root)
            return sorted(path[len(root) + 1 :] for path in self.filesystem.find(f"{root}/{folder}"))

    def _path(self, name: str) -> str:
        return f"{self.filesystem._strip_protocol(self.root)}/{name}"

    @contextmanager
    def _uploading(self, name: str) -> Iterator[str]:
        if self._protocol in _OBJECT_STORES:
            yield self._path(name)
        else:  # A file server has real folders, and shows a file while it is being written.
            folder = self._path(name).rpartition("/")[0]
            upload = f"{folder}/{hidden_name('.tmp')}"
            self.filesystem.makedirs(folder, exist_ok=True)
            yield upload
            self.filesystem.mv(upload, self._path(name))

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except FlowError:
            raise
        except Exception as error:  # Each store's client has its own exception types.
            raise FlowError(f"Cannot {verb} {self.root} ({self.setting}): {error}") from error


def folder_and_name(location: str, setting: str) -> tuple[Folder, str]:
    """Of one file's path or URL."""
    whole = Folder(location, setting)
    if whole.is_local:
        path = Path(whole.root)
        return Folder(str(path.parent), setting), path.name
    folder, _, name = location.rpartition("/")
    if not name or "://" not in folder:
        raise SettingError(f"{setting}: end the URL in a file's name. It is {location}.")
    return Folder(folder, setting), name


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yields a draft's path. If the block ends well, the draft durably becomes `path`.

    It also removes what killed processes left beside `path`.
    """
    _prepare(path)
    with scratch_path(path.parent, ".tmp") as draft:
        yield draft
        _publish(draft, path)


@contextmanager
def _adding(path: Path) -> Iterator[Path]:
    """As `replacing`, without its search and its lock, which would slow a load's thousands of writes."""
    _prepare(path)
    draft = path.with_name(hidden_name(".tmp"))
    try:
        yield draft
        _publish(draft, path)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def _prepare(path: Path) -> None:
    if path.exists() and not path.is_file():  # A rename would destroy a device or a pipe.
        raise OSError(errno.EINVAL, "it is not a regular file", str(path))
    make_folder(path.parent)


def _publish(draft: Path, path: Path) -> None:
    _fsync(draft, os.O_RDWR)
    draft.replace(path)
    _fsync_folder(path.parent)


def make_folder(folder: Path) -> None:
    if not folder.is_dir():
        make_folder(folder.parent)
        folder.mkdir(exist_ok=True)
        _fsync_folder(folder.parent)


def _fsync_folder(folder: Path) -> None:
    if os.name == "posix":
        _fsync(folder, os.O_RDONLY)


def _fsync(path: Path, mode: int) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)

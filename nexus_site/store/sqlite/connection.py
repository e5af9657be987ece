"""Connections that survive threads and forks, and fail in the store's own words."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path
from weakref import WeakSet

from nexus_site.store.errors import Unavailable

_OUT_OF_ROOM = {"SQLITE_FULL", "SQLITE_IOERR_WRITE"}

_connections: WeakSet["Connection"] = WeakSet()
_connections_lock = threading.Lock()
_held_over_fork = ExitStack()


class Connection:
    """Opens when first used, and again after a fork or a failure."""

    def __init__(self, path: Path, lock_timeout: float) -> None:
        self._path = path
        self._lock_timeout = lock_timeout
        self._database: sqlite3.Connection | None = None
        self.lock = threading.Lock()
        with _connections_lock:
            _connections.add(self)

    def __del__(self) -> None:
        self.close()

    def create_file(self) -> None:
        """Make a private file in WAL mode. SQLite gives its side files the same permissions."""
        try:
            self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            # Closing a file drops all of a process's locks on it, so never open one that exists.
            with _connections_lock, suppress(FileExistsError):
                self._path.touch(mode=0o600, exist_ok=False)
        except OSError as error:
            raise Unavailable(f"Cannot create {self._path}: {error.strerror}") from error
        with self.use() as database:
            _switch_to_wal(database, deadline=time.monotonic() + self._lock_timeout)

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        with self.lock:
            try:
                self._database = self._database or self._open()
                yield self._database
            except sqlite3.Error as error:
                # Opening needs room for the side files, so closing now could end reads as well.
                if getattr(error, "sqlite_errorname", None) not in _OUT_OF_ROOM:
                    self.close()
                raise Unavailable(f"Cannot use {self._path}: {error}") from error

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """Hold the file's write lock from the first read, so that conditions stay true."""
        with self.use() as database, database:
            database.execute("BEGIN IMMEDIATE")
            yield database

    def close(self) -> None:
        if self._database is not None:
            self._database.close()
            self._database = None

    def _open(self) -> sqlite3.Connection:
        # With mode=rw a missing file is an error, where the default would make an empty one.
        database = sqlite3.connect(
            f"{self._path.as_uri()}?mode=rw",
            uri=True,
            timeout=self._lock_timeout,
            isolation_level=None,
            check_same_thread=False,
        )
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA secure_delete = ON")
        database.execute("PRAGMA journal_size_limit = 16777216")
        return database


class Pool:
    """As many connections as are in use at once, since each has files and a cache of its own."""

    def __init__(self, path: Path, lock_timeout: float) -> None:
        self._new = partial(Connection, path, lock_timeout)
        self._idle: list[Connection] = []

    @contextmanager
    def lend(self) -> Iterator[Connection]:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._new()
        try:
            yield connection
        finally:
            self._idle.append(connection)

    @contextmanager
    def use(self) -> Iterator[sqlite3.Connection]:
        with self.lend() as connection, connection.use() as database:
            yield database

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        with self.lend() as connection, connection.transaction() as database:
            yield database


def _switch_to_wal(database: sqlite3.Connection, deadline: float) -> None:
    # When two processes try this together, SQLite fails one of them without waiting.
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def _close_all_for_fork() -> None:
    # A child inherits SQLite's record of file locks but not the locks, which can corrupt the file.
    _held_over_fork.enter_context(_connections_lock)
    for connection in _connections:
        _held_over_fork.enter_context(connection.lock)
        connection.close()


def _resume_after_fork() -> None:
    _held_over_fork.pop_all().close()


os.register_at_fork(
    before=_close_all_for_fork,
    after_in_parent=_resume_after_fork,
    after_in_child=_resume_after_fork,
)

"""The SQLite file: its schema, transactions and locks."""

import contextlib
import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, Self

APPLICATION_ID = int.from_bytes(b"PlyG")
SCHEMA_VERSION = 1
BUSY_SECONDS = 60

SCHEMA = """
CREATE TABLE events (
    id INTEGER PRIMARY KEY,
    uid TEXT NOT NULL,       -- tells it from the events of other stores
    name TEXT NOT NULL,
    game TEXT NOT NULL,
    format TEXT NOT NULL,
    status TEXT NOT NULL,
    message TEXT NOT NULL,   -- an SPRT's verdict, or why the event failed
    games INTEGER NOT NULL,
    planned INTEGER NOT NULL,
    created REAL NOT NULL,
    source TEXT,             -- what a later run finds it by, such as its file
    settings TEXT NOT NULL,  -- JSON
    identity TEXT NOT NULL   -- JSON: all that must stay the same for games to be added
);
CREATE TABLE stages (
    event INTEGER, number INTEGER, plan TEXT NOT NULL, PRIMARY KEY (event, number)
);
CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    event INTEGER NOT NULL,
    is_repeat INTEGER NOT NULL,
    number INTEGER NOT NULL,
    stage INTEGER NOT NULL,
    pair INTEGER NOT NULL,
    first TEXT NOT NULL,
    second TEXT NOT NULL,
    winner INTEGER,
    termination TEXT NOT NULL,
    forfeited_by INTEGER,
    fingerprint INTEGER NOT NULL,  -- of the players and the moves
    reason TEXT NOT NULL,
    detail TEXT NOT NULL,
    seed INTEGER NOT NULL,
    started REAL NOT NULL,
    opening_plies INTEGER NOT NULL,
    start TEXT NOT NULL,
    moves TEXT NOT NULL,           -- separated by spaces
    notes BLOB NOT NULL            -- as arena.record packs them
);
CREATE UNIQUE INDEX games_in_order ON games (event, number);
CREATE INDEX games_by_first ON games (event, first, number, second);
CREATE INDEX games_by_second ON games (event, second, number, first);
CREATE INDEX games_forfeited ON games (event, number) WHERE forfeited_by IS NOT NULL;
CREATE TABLE fingerprints (
    event INTEGER, fingerprint INTEGER, PRIMARY KEY (event, fingerprint)
) WITHOUT ROWID;

-- These three are sums over games, and change in the same transaction.
CREATE TABLE tallies (
    event INTEGER, first TEXT, second TEXT, stage INTEGER,
    wins INTEGER, draws INTEGER, losses INTEGER, repeats INTEGER,
    PRIMARY KEY (event, first, second, stage)
) WITHOUT ROWID;
CREATE INDEX tallies_by_first ON tallies (first);
CREATE INDEX tallies_by_second ON tallies (second);
CREATE TABLE pairs (
    event INTEGER, first TEXT, second TEXT, half_points INTEGER, count INTEGER,
    PRIMARY KEY (event, first, second, half_points)
) WITHOUT ROWID;
CREATE TABLE forfeits (
    event INTEGER, agent TEXT, termination TEXT, count INTEGER,
    PRIMARY KEY (event, agent, termination)
) WITHOUT ROWID;

CREATE TABLE history (
    event INTEGER, games INTEGER, snapshot TEXT NOT NULL, PRIMARY KEY (event, games)
);

-- The server's. A token with no bot is the operator's.
CREATE TABLE tokens (
    id INTEGER PRIMARY KEY, bot TEXT, digest TEXT NOT NULL UNIQUE,
    created REAL NOT NULL, revoked REAL
);
"""


class StoreError(OSError):
    """The store cannot be read or written. What it held is intact."""


class Database:
    """One connection, for one thread at a time. Any number may be open on a file."""

    def __init__(self, path: str | os.PathLike[str] = ":memory:", *, create: bool = True) -> None:
        self.path = None if path == ":memory:" else Path(path).resolve()
        if self.path and not (self.path.parent if create else self.path).exists():
            raise StoreError(f"there is no {'folder for' if create else 'store'} {path}")
        with self._explained():
            self.connection = sqlite3.connect(
                path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            self._set_up()
        except BaseException:
            self.close()
            raise

    def _set_up(self) -> None:
        if self._is_blank():
            with self.transaction() as connection:
                if self._is_blank():  # another process may have been quicker
                    for statement in SCHEMA.split(";\n"):
                        connection.execute(statement)
                    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                    connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")
        if self.query("PRAGMA application_id") != [(APPLICATION_ID,)]:
            raise StoreError(f"{self.path} is another program's database")
        if (version := self.query("PRAGMA user_version")[0][0]) != SCHEMA_VERSION:
            raise StoreError(f"{self.path} has schema {version}; this is for {SCHEMA_VERSION}")
        for _ in range(100):  # SQLite does not wait for this lock as it does for others
            with contextlib.suppress(StoreError):
                self.query("PRAGMA journal_mode = WAL")
                break
            time.sleep(0.02)
        self.query("PRAGMA synchronous = FULL")  # a reported game survives a power cut too

    def _is_blank(self) -> bool:
        return not self.query("SELECT 1 FROM sqlite_master LIMIT 1")

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise StoreError(f"{self.path or 'the store'}: {error}") from error

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> list[Any]:
        with self._explained():
            return self.connection.execute(sql, parameters).fetchall()

    @contextlib.contextmanager
    def transaction(self, *, writing: bool = True) -> Iterator[sqlite3.Connection]:
        """All or nothing, and one view of the data. One inside another joins it."""
        if self.connection.in_transaction:
            yield self.connection
            return
        with self._explained(), self.connection:
            self.connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield self.connection

    @contextlib.contextmanager
    def claim(self, event: int) -> Iterator[None]:
        """Be the event's only runner. The system drops the lock if this process dies."""
        if self.path is None:
            yield
            return
        with self._explained():
            lock = sqlite3.connect(self._lock_file(event), timeout=0.5, isolation_level=None)
        with contextlib.closing(lock):
            try:
                lock.execute("PRAGMA journal_mode = OFF")
                lock.execute("BEGIN EXCLUSIVE")
            except sqlite3.OperationalError:
                raise StoreError(
                    f"another runner is playing event {event} of {self.path}"
                ) from None
            try:
                yield
            finally:
                lock.close()
                with contextlib.suppress(OSError):
                    self._lock_file(event).unlink()

    def is_claimed(self, event: int) -> bool:
        """Whether a runner has the event now. One that was killed left its status as running."""
        if self.path is None:
            return False
        address = f"{self._lock_file(event).as_uri()}?mode=ro"
        try:
            with contextlib.closing(sqlite3.connect(address, timeout=0, uri=True)) as lock:
                lock.execute("SELECT 1 FROM sqlite_master")
        except sqlite3.OperationalError as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    def _lock_file(self, event: int) -> Path:
        return Path(f"{self.path}-{event}.lock")

    def close(self) -> None:
        self.connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

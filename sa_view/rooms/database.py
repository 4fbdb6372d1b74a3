"""The SQLite file that holds every room. All the copies of the app on a machine share it."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from platformdirs import user_data_path

from sa_engine.core.errors import InputError

VERSION = 1
_SCHEMA = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")

# Threads take turns with one connection, which is far quicker than SQLite's sleeping and retrying.
_lock = threading.RLock()
_connections: dict[Path, sqlite3.Connection] = {}


class StorageError(InputError):
    """The file cannot be read or written."""


def database_path() -> Path:
    folder = os.environ.get("ANNEAL_LAB_DATA") or user_data_path("anneal-lab", appauthor=False)
    return Path(folder) / "rooms.sqlite"


def _connect(path: Path) -> sqlite3.Connection:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    connection = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > VERSION:
        raise sqlite3.DatabaseError("a newer version of Anneal Lab wrote it")
    for pragma in ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
    if version == 0:
        connection.executescript(f"BEGIN IMMEDIATE; {_SCHEMA} COMMIT;")
    return connection


@contextmanager
def _connected() -> Iterator[sqlite3.Connection]:
    path = database_path()
    with _lock:
        try:
            if path not in _connections or not path.exists():  # the host may delete it at any time
                _connections[path] = _connect(path)
            yield _connections[path]
        except (sqlite3.Error, OSError) as error:
            raise StorageError(
                f"The server cannot use {path.name} in its data folder: "
                f"{getattr(error, 'strerror', error)}. ANNEAL_LAB_DATA can name another folder."
            ) from error


def query(sql: str, *values: object) -> list[tuple]:
    """The rows that `sql` selects. There are none, and no file is made, before the first room."""
    if not os.path.exists(database_path()):  # noqa: PTH110 (Path.exists can raise)
        return []
    with _connected() as connection:
        return connection.execute(sql, values).fetchall()


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """For changes. What a `query` finds inside it stays true to its end, on every replica."""
    with _connected() as connection, connection:
        connection.execute("BEGIN IMMEDIATE")
        yield connection


def erase(code: str) -> None:
    """Delete a room, and leave no trace of it in the file or its log."""
    with transaction() as connection:
        connection.execute("DELETE FROM rooms WHERE code = ?", (code,))
    query("PRAGMA wal_checkpoint(TRUNCATE)")


def erase_expired() -> None:
    for (code,) in query("SELECT code FROM rooms WHERE expires <= ?", time.time()):
        erase(code)

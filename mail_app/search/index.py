"""A list's search index: a disposable SQLite file on each host, which follows the list's log.

FTS5 takes a message's words out only if it is given them again, so they are kept, compressed.
"""

import re
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import islice
from pathlib import Path
from typing import NamedTuple, TypeVar

from django.conf import settings

from mail_app.mailing_list import MailingList
from mail_app.parsing import ParsedMessage, parse_message
from mail_app.store.reading import log_entries, stored_messages
from nexus_site.reads import catalogue
from nexus_site.reads.catalogue.files import remove_files
from nexus_site.reads.catalogue.folding import SIGNS, spaced
from nexus_site.store import Item, Unavailable

T = TypeVar("T")

MAX_INDEXED_CHARACTERS = 100_000
# Part of the file's name. Raise it with any change to the schema or to what is indexed.
_LAYOUT = 2
_WAIT_SECONDS = 5
_READ_TOGETHER = 25
_QUOTED = re.compile(r"^>.*\n?", re.M)
_SCHEMA = f"""
PRAGMA journal_mode = WAL;
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS state (position, entry_id, has_remnants);
INSERT INTO state SELECT 0, '', 0 WHERE NOT EXISTS (SELECT 1 FROM state);
CREATE TABLE IF NOT EXISTS messages (
    row INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT UNIQUE, time INTEGER
);
CREATE TABLE IF NOT EXISTS texts (row INTEGER PRIMARY KEY, packed BLOB);
CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    subject, rest, tokenize = "ascii tokenchars '{SIGNS}'", content = '', columnsize = 0
);
PRAGMA user_version = 1;
COMMIT;
"""


class _IndexState(NamedTuple):
    # The last entry of the log that it has followed.
    position: int
    entry_id: str
    # Whether the words of messages that have gone may still lie in the file.
    has_remnants: bool


class _OutdatedIndex(Exception):
    pass


def with_index(
    mailing_list: MailingList, seconds: float, use: Callable[[sqlite3.Connection], T]
) -> tuple[T, bool]:
    """Catches up for about so long, and then asks. Says too whether the index is complete."""
    for is_last_try in (False, True):
        try:
            with closing(_open(mailing_list)) as file:
                is_complete = _catch_up(file, mailing_list, time.monotonic() + seconds)
                return use(file), is_complete
        except (sqlite3.DatabaseError, OSError, _OutdatedIndex) as error:
            if is_last_try:
                raise Unavailable(f"The index of this list cannot be used: {error}") from error
            if getattr(error, "sqlite_errorcode", None) != sqlite3.SQLITE_BUSY:
                remove_files(_name_of(mailing_list.store_id))
    raise AssertionError


def forget_index(store_id: str, **signal: object) -> None:
    """On every host."""
    catalogue.forget_user(_name_of(store_id))


def index_path(store_id: str) -> Path:
    return Path(settings.NEXUS_DATA_DIR, "catalogues", f"{_name_of(store_id)}.{_LAYOUT}.sqlite3")


def own_words(message: ParsedMessage) -> str:
    """Without what it quotes, which would make every reply a match."""
    return _QUOTED.sub("", message.body[: 10 * MAX_INDEXED_CHARACTERS])[:MAX_INDEXED_CHARACTERS]


def _name_of(store_id: str) -> str:
    return f"mail-{store_id}"


def _open(mailing_list: MailingList) -> sqlite3.Connection:
    path = index_path(mailing_list.store_id)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)
    try:
        file.execute("PRAGMA synchronous = NORMAL")
        file.execute("PRAGMA secure_delete = ON")
        if not file.execute("PRAGMA user_version").fetchone()[0]:
            file.executescript(_SCHEMA)
    except BaseException:
        file.close()
        raise
    return file


def _state_of(file: sqlite3.Connection) -> _IndexState:
    return _IndexState(*file.execute("SELECT * FROM state").fetchone())


def _catch_up(file: sqlite3.Connection, mailing_list: MailingList, deadline: float) -> bool:
    state, has_worked = _state_of(file), False
    for entry in _entries_after(mailing_list, state):
        if entry["position"] <= state.position:
            continue
        if has_worked and time.monotonic() > deadline:
            return False
        rows = list(_rows_of(mailing_list, entry.get("added", [])))
        with file:
            file.execute("BEGIN IMMEDIATE")
            # Another process may be building it too.
            if _state_of(file) == state:
                _follow(file, entry, rows)
        state, has_worked = _state_of(file), True
    if state.has_remnants:
        _purge(file)
    return True


def _purge(file: sqlite3.Connection) -> None:
    """FTS5 only marks words as deleted, until it merges its segments."""
    with file:
        file.execute("BEGIN IMMEDIATE")
        file.execute("INSERT INTO words (words) VALUES ('optimize')")
        file.execute("UPDATE state SET has_remnants = 0")
    file.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _entries_after(mailing_list: MailingList, state: _IndexState) -> Iterator[Item]:
    entries = log_entries(mailing_list, state.position)
    if state.position and next(entries, {}).get("id") != state.entry_id:
        raise _OutdatedIndex("The table has been restored to an earlier time.")
    return entries


def _rows_of(mailing_list: MailingList, keys: list[str]) -> Iterator[tuple[str, int, str, str]]:
    waiting = iter(keys)
    while some := list(islice(waiting, _READ_TOGETHER)):
        for key, raw, seconds in stored_messages(mailing_list, some):
            message = parse_message(raw)
            rest = f"{message.sender} {message.message_id}\n{own_words(message)}"
            yield key, seconds, spaced(message.subject), spaced(rest)


def _follow(file: sqlite3.Connection, entry: Item, rows: list[tuple[str, int, str, str]]) -> None:
    for key, seconds, subject, rest in rows:
        # A new file meets a message twice if that went and came again.
        _forget(file, key)
        sql = "INSERT INTO messages (key, time) VALUES (?, ?)"
        row = file.execute(sql, (key, seconds)).lastrowid
        packed = zlib.compress(f"{subject}\n{rest}".encode(), 1)
        file.execute("INSERT INTO texts VALUES (?, ?)", (row, packed))
        sql = "INSERT INTO words (rowid, subject, rest) VALUES (?, ?, ?)"
        file.execute(sql, (row, subject, rest))
    for key in entry.get("removed", []):
        _forget(file, key)
    file.execute("UPDATE state SET position = ?, entry_id = ?", (entry["position"], entry["id"]))


def _forget(file: sqlite3.Connection, key: str) -> None:
    sql = "SELECT row, packed FROM messages JOIN texts USING (row) WHERE key = ?"
    for row, packed in file.execute(sql, (key,)).fetchall():
        subject, _, rest = zlib.decompress(packed).decode().partition("\n")
        sql = "INSERT INTO words (words, rowid, subject, rest) VALUES ('delete', ?, ?, ?)"
        file.execute(sql, (row, subject, rest))
        file.execute("DELETE FROM texts WHERE row = ?", (row,))
        file.execute("DELETE FROM messages WHERE row = ?", (row,))
        file.execute("UPDATE state SET has_remnants = 1")

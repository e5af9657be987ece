"""The one table that this process talks to, and its failures that pass by themselves."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock

from django.conf import settings

from nexus_site.store import Table, Unavailable
from nexus_site.store.format import open_table
from nexus_site.store.observed import Call, ObservedTable, Observer

_opening = Lock()
_table: Table | None = None

# Told of every call, if they were added before the table's first use.
observers: list[Observer] = []


def table() -> Table:
    global _table
    if _table is None:
        with _opening:
            _table = _table or _observed(open_table(configured_table()))
    return _table


@contextmanager
def using_table(replacement: Table) -> Iterator[None]:
    global _table
    previous, _table = _table, replacement
    try:
        yield
    finally:
        _table = previous


def _observed(opened: Table) -> Table:
    return ObservedTable(opened, _tell_observers) if observers else opened


def _tell_observers(call: Call) -> None:
    for observer in observers:
        observer(call)


def configured_table(*, is_patient: bool = False) -> Table:
    """Not yet opened, so it may be missing or in any format.

    A patient table is for long work that one slow call would make start over.
    """
    # Imported here because boto3 costs time and memory that SQLite users need not pay.
    if settings.NEXUS_STORE == "dynamodb":
        from nexus_site.store.dynamodb import DynamoTable, Patience

        if is_patient:
            return DynamoTable(settings.NEXUS_TABLE, patience=Patience(timeout=60, retry_window=60))
        return DynamoTable(settings.NEXUS_TABLE)
    from nexus_site.store.sqlite import SqliteTable

    return SqliteTable(settings.NEXUS_DATA_DIR / f"{settings.NEXUS_TABLE}.sqlite3")


_OUT_OF_ROOM = {errno.ENOSPC, errno.EDQUOT, errno.EFBIG}
# What `tempfile` says, as ENOENT, when it can write in none of its folders.
_NO_TEMPORARY_FOLDER = "No usable temporary directory"


def is_outage(error: BaseException | None) -> bool:
    """Temporary files are written in many places, Django's among them, and any can lack room."""
    if isinstance(error, OSError):
        return error.errno in _OUT_OF_ROOM or _NO_TEMPORARY_FOLDER in str(error)
    return isinstance(error, Unavailable)

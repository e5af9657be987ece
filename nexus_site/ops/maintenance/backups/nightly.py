"""The worker's nightly backup. It has a thread of its own, so no reminder waits for it."""

import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import date, timedelta
from threading import Thread

from django.conf import settings

from nexus_site.core.connection import configured_table
from nexus_site.core.keys import USERS_PARTITION
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups.folder import BackupFolder
from nexus_site.ops.maintenance.backups.status import BackupStatus, is_nightly_on
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.ops.maintenance.locks import Locked
from nexus_site.store import ABSENT, ConditionFailed, Key, Query, StoreError, Table

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 600
# After this long, another host takes over from one that died during its backup.
_CLAIMED_SECONDS = 3 * 3600
_DONE_SECONDS = 2 * 24 * 3600


def start_nightly_backups() -> None:
    if is_nightly_on():
        Thread(target=_keep_looking, name="backups", daemon=True).start()


def back_up_if_due(table: Table) -> None:
    """Never raises. A night that was missed or that failed is made up for at the next look."""
    try:
        with suppress(Locked):
            _back_up(table, BackupFolder.configured())
    except Exception as error:
        is_expected = isinstance(error, MaintenanceError | StoreError | OSError)
        logger.error("The nightly backup failed: %s", error, exc_info=not is_expected)
        problem = str(error) if is_expected else "The server's log says why it failed."
        with suppress(StoreError):
            BackupStatus.load().changed(problem=problem).save()


def _keep_looking() -> None:
    table = configured_table(is_patient=True)
    while True:
        time.sleep(LOOK_EVERY_SECONDS)
        back_up_if_due(table)


def _back_up(table: Table, backups: BackupFolder) -> None:
    night = (utc_now() - timedelta(hours=settings.NEXUS_BACKUP_HOUR)).date()
    path = backups.path(f"nightly-{night}")
    # Backups of a table that has been lost and made anew must not push out the good ones.
    if path.exists() or not table.query(Query(USERS_PARTITION, limit=1)).items:
        return
    with backups.locked(), _claiming(table, night):
        if path.exists():
            return
        unsound = backups.add(table, path).unsound
        earlier = set(backups.backups("nightly-????-??-??")) - {path}
        for old in sorted(earlier, reverse=True)[settings.NEXUS_BACKUPS - 1 :]:
            backups.remove(old)
        backups.drop_unused_files()
    problem = f"It lacks {len(unsound):,} file(s) that the storage has lost or damaged."
    BackupStatus(succeeded_at=utc_now(), problem=problem if unsound else "").save()


@contextmanager
def _claiming(table: Table, night: date) -> Iterator[None]:
    """Of the hosts that share a table, one makes each night's backup."""
    if settings.NEXUS_STORE == "sqlite":
        yield
        return
    key = Key("SITE", f"BACKUP#{night}")
    claim = key.attributes() | {"entityType": "BACKUP_CLAIM"}
    try:
        table.put(claim | {"ttl": int(time.time()) + _CLAIMED_SECONDS}, ABSENT)
    except ConditionFailed:
        raise Locked("Another host makes this night's backup.") from None
    try:
        yield
    except Exception:
        table.delete(key)
        raise
    table.put(claim | {"ttl": int(time.time()) + _DONE_SECONDS})

"""Puts a backup in the place of whatever the table holds."""

from collections.abc import Iterable, Iterator, Sequence, Set
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from django.core.files import File
from django.core.files.storage import default_storage

from nexus_site.core.connection import using_table
from nexus_site.core.keys import id_of_partition
from nexus_site.core.timers import timers_through
from nexus_site.features.files.storage import reaching_storage
from nexus_site.features.jobs import heartbeat
from nexus_site.lib.encryption import decrypt, map_secrets
from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups.age import Identity
from nexus_site.ops.maintenance.backups.layout import FILES, BackupManifest
from nexus_site.ops.maintenance.backups.reading import Backup, open_backup
from nexus_site.ops.maintenance.backups.snapshot import is_user
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.ops.maintenance.formats import is_revision, migrate, steps_from, with_new_epoch
from nexus_site.ops.maintenance.upgrading import has_unreadable, under_current_key
from nexus_site.ops.maintenance.workers import refuse_if_any_runs
from nexus_site.reads import catalogue
from nexus_site.reads.catalogue.files import remove_files
from nexus_site.store import Delete, Item, Key, Put, Table, Unavailable
from nexus_site.store import format as formats
from nexus_site.store.format import RESTORING_KEY
from nexus_site.store.sqlite import SqliteTable

# These describe the processes of the site that was backed up.
_LEFT_BEHIND = ("HEARTBEAT", "WORKER", "BACKUP_STATUS", "BACKUP_CLAIM")


class RestoredBackup(NamedTuple):
    manifest: BackupManifest
    skipped_files: list[str]


def restore_backup(
    table: Table,
    path: Path,
    *,
    identities: Sequence[Identity] = (),
    overwrite: bool = False,
    skip_damaged_files: bool = False,
    keep_format: bool = False,
) -> RestoredBackup:
    """Nexus refuses to open the table from the first write to the last."""
    with open_backup(path, identities) as backup:
        damaged = verify(backup, skip_damaged_files=skip_damaged_files)
        replaced = _partitions_to_replace(table, overwrite)
        is_for_earlier_release = (
            keep_format and backup.manifest.format_version < formats.FORMAT_VERSION
        )
        if is_for_earlier_release:
            _need_readable_secrets(backup)
        quiet_through = rung_through(table, backup.manifest.made_at)
        # First, because they replace nothing, and are the likeliest to fill a disk.
        _restore_files(backup, backup.manifest.files.keys() - damaged)
        table.put(RESTORING_KEY.attributes() | {"entityType": "RESTORING"})
        for partition_id in replaced:
            _erase_files(partition_id, kept=backup.manifest.files.keys())
        write_all(table, (Delete(key) for key in map(Key.of, table.scan()) if key != RESTORING_KEY))
        write_all(table, map(Put, _renewed(_items(backup, is_for_earlier_release))))
    with using_table(table):
        if not is_for_earlier_release:
            migrate(table)
            if not backup.manifest.is_one_instant:
                list(check_data(repair=True, with_files=False))
            silence_past_timers(table, backup.manifest.made_at, quiet_through)
        for partition_id in replaced:
            catalogue.forget_user(partition_id)
        # Apps keep indexes there too, under names of their own.
        remove_files("*")
    table.delete(RESTORING_KEY)
    return RestoredBackup(backup.manifest, damaged)


def verify(backup: Backup, *, skip_damaged_files: bool = False) -> list[str]:
    """Reads every byte. Returns the damaged files, if they may be skipped."""
    steps_from(backup.manifest.format_version)
    backup.verify_items()
    damaged = backup.damaged_files()
    if damaged and not skip_damaged_files:
        is_beside = backup.manifest.has_files_beside
        place = backup.path.parent / FILES if is_beside else backup.path
        raise MaintenanceError(
            f"{len(damaged):,} of the files in {place} are missing or damaged, such as "
            f"{damaged[0]}. Add --skip-damaged-files to restore the rest."
        )
    return damaged


def _partitions_to_replace(table: Table, overwrite: bool) -> list[str]:
    try:
        table.prepare()
        refuse_if_any_runs(table)
        owners = [item for item in table.scan() if is_user(item) or is_revision(item)]
    except Unavailable as error:
        if not isinstance(table, SqliteTable):
            raise
        advice = "If it is damaged, move it and its -wal and -shm files away, and restore again."
        raise MaintenanceError(f"{error}. {advice}") from error
    # What an interrupted restore has left is nobody's data.
    users = sum(map(is_user, owners))
    if users and not overwrite and table.get(RESTORING_KEY) is None:
        raise MaintenanceError(
            f"This table already holds the data of {users:,} user(s). Nothing was changed. "
            "Add --overwrite to replace all of it."
        )
    return sorted({id_ for item in owners if (id_ := id_of_partition(item["PK"]))})


def _items(backup: Backup, is_for_earlier_release: bool) -> Iterator[Item]:
    keys = backup.manifest.encryption_keys
    items = (under_current_key(item, keys) for item in backup.items())
    if is_for_earlier_release and backup.manifest.format_version == 1:
        return (map_secrets(item, decrypt) for item in items)
    return items


def _need_readable_secrets(backup: Backup) -> None:
    if any(map(has_unreadable, _items(backup, is_for_earlier_release=False))):
        raise MaintenanceError(
            "To go back, Nexus needs the secret key that this backup was made under. "
            "Put it in NEXUS_SECRET_KEY_FALLBACKS. Nothing was changed."
        )


def _renewed(items: Iterable[Item]) -> Iterator[Item]:
    """Revisions come last, since an account cannot be used without its own."""
    revisions = []
    for item in items:
        if is_revision(item):
            revisions.append(with_new_epoch(item))
        elif item.get("entityType") not in _LEFT_BEHIND:
            yield item
    yield from revisions


def _restore_files(backup: Backup, paths: Iterable[str]) -> None:
    for path in paths:
        with backup.open_file(path) as stream, reaching_storage():
            default_storage.save(path, File(stream))


def _erase_files(folder: str, kept: Set[str]) -> None:
    with reaching_storage(), suppress(FileNotFoundError):
        folders, names = default_storage.listdir(folder)
        for name in folders:
            _erase_files(f"{folder}/{name}", kept)
        for path in {f"{folder}/{name}" for name in names} - kept:
            default_storage.delete(path)


def rung_through(table: Table, backed_up_at: datetime) -> datetime:
    """Returns until when a worker may have run. Only the replaced table can rule time out."""
    with using_table(table):
        last, now = heartbeat.last_beat(), utc_now()
    return min(last + heartbeat.EVERY, now) if last and last > backed_up_at else now


def silence_past_timers(table: Table, backed_up_at: datetime, through: datetime) -> None:
    """What was still waiting when the backup was made had not rung, so it is left to ring."""
    with using_table(table):
        passed = [t for t in timers_through(through) if backed_up_at < t.due_at <= through]
    write_all(table, (Put(timer.changed(quiet_through=through).item()) for timer in passed))

"""Brings an older table up to this release's format and the current secret key."""

from collections.abc import Callable

from django.conf import settings

from nexus_site.lib.moments import utc_now
from nexus_site.ops.maintenance.backups.folder import BackupFolder
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.ops.maintenance.formats import migrate, steps_from
from nexus_site.ops.maintenance.locks import alone_with_the_data
from nexus_site.ops.maintenance.stored_secrets import rotate
from nexus_site.store import Table
from nexus_site.store import format as formats


def upgrade(table: Table, say: Callable[[str], object]) -> None:
    table.prepare()
    formats.refuse_if_restoring(table)
    version = formats.stored_format(table)
    if version is None or version > formats.FORMAT_VERSION:
        return
    if version < formats.FORMAT_VERSION:
        _migrate(table, version, say)
    if settings.SECRET_KEY_FALLBACKS:
        if count := rotate(table):
            table.erase_remnants()
            say(f"Encrypted the secrets of {count:,} item(s) again, under the current secret key.")
        say("No stored secret needs the earlier secret keys now. Backups made under them do.")


def _migrate(table: Table, version: int, say: Callable[[str], object]) -> None:
    steps_from(version)
    with alone_with_the_data():
        say(f"Upgrading the data from format {version} to {formats.FORMAT_VERSION}.")
        backup = _backed_up(table, version)
        say(f"The backup from before the upgrade is {backup}")
        try:
            migrate(table)
        except Exception as error:
            raise MaintenanceError(
                f"The upgrade stopped: {error!r}. Start again to carry on, "
                f"or go back: run `nexus restore {backup} --overwrite --keep-format` "
                "before you install the earlier release."
            ) from error


def _backed_up(table: Table, version: int) -> str:
    """A second attempt keeps the first one's backup, as the table is half migrated by then."""
    record = table.get(formats.FORMAT_KEY) or {}
    if "upgradeBackup" in record:
        return str(record["upgradeBackup"])
    backups = BackupFolder.configured()
    path = backups.path(f"format-{version}-{utc_now():%Y-%m-%d-%H%M%S}")
    with backups.locked():
        backups.add(table, path)
    table.put(record | {"upgradeBackup": str(path)}, {"formatVersion": version})
    return str(path)

"""The migrations that lead from each stored format to the next."""

from collections.abc import Callable

from nexus_site.core.entity import new_id
from nexus_site.ops.maintenance import format_2
from nexus_site.ops.maintenance.bulk import rewrite_all
from nexus_site.ops.maintenance.errors import MaintenanceError
from nexus_site.store import Item, Table
from nexus_site.store import format as formats

# It works on raw items, since entities follow the newest format. After an interruption it runs
# again from its start, so it must leave alone what it has already changed.
Migration = Callable[[Table], None]

# By the format that each starts from.
MIGRATIONS: dict[int, Migration] = {1: format_2.migrate}
# These change nothing that a device holds a copy of, so no phone needs to sync in full.
_KEEPING_EPOCHS = {1}


def steps_from(version: int) -> dict[int, Migration]:
    versions = range(version, formats.FORMAT_VERSION)
    if missing := [each for each in versions if each not in MIGRATIONS]:
        raise MaintenanceError(f"This release cannot migrate format {missing[0]}.")
    return {each: MIGRATIONS[each] for each in versions}


def migrate(table: Table) -> None:
    current = formats.stored_format(table) or formats.FORMAT_VERSION
    for version, migration in steps_from(current).items():
        migration(table)
        if version not in _KEEPING_EPOCHS:
            rewrite_all(table, lambda item: with_new_epoch(item) if is_revision(item) else item)
        table.modernise()
        table.put(formats.format_item(version + 1), {"formatVersion": version})


def is_revision(item: Item) -> bool:
    return item.get("entityType") == "REVISION"


def with_new_epoch(revision: Item) -> Item:
    return revision | {"epoch": new_id()}

"""The version of the stored keys and attributes, which the table itself records."""

from contextlib import suppress

from nexus_site.store.errors import ConditionFailed, NewerFormat, NotReady
from nexus_site.store.table import ABSENT, Item, Key, Table

FORMAT_VERSION = 2
FORMAT_KEY = Key("META", "FORMAT")
# Present from the first write of a restore to its last.
RESTORING_KEY = Key("META", "RESTORING")


def open_table(table: Table) -> Table:
    """Make the table ready for use, unless it is in another format or half restored."""
    table.prepare()
    refuse_if_restoring(table)
    while (record := table.get(FORMAT_KEY)) is None:
        # Another process may be starting too, and may be another release.
        with suppress(ConditionFailed):
            table.put(format_item(FORMAT_VERSION), ABSENT)
    if record["formatVersion"] > FORMAT_VERSION:
        raise NewerFormat(
            f"This data is in format {record['formatVersion']}, and this release of Nexus reads "
            f"formats up to {FORMAT_VERSION}. Upgrade Nexus to open it. Nothing was changed."
        )
    if record["formatVersion"] < FORMAT_VERSION:
        raise NotReady(
            f"This data is in the older format {record['formatVersion']}. "
            "Run `nexus serve` or `nexus upgrade` to back it up and migrate it."
        )
    return table


def stored_format(table: Table) -> int | None:
    record = table.get(FORMAT_KEY)
    return int(record["formatVersion"]) if record else None


def format_item(version: int) -> Item:
    return FORMAT_KEY.attributes() | {"entityType": "FORMAT", "formatVersion": version}


def refuse_if_restoring(table: Table) -> None:
    if table.get(RESTORING_KEY):
        raise NotReady("A restore into this table has not finished. Run `nexus restore` again.")

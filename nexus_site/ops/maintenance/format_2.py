"""The migration from format 1 to format 2."""

from collections.abc import Callable, Iterable, Iterator

from nexus_site.core.log import Change, LogPage
from nexus_site.core.revision import Revision
from nexus_site.lib.encryption import encrypt
from nexus_site.ops.maintenance.bulk import rewrite_all
from nexus_site.ops.maintenance.format_2_steps import (
    convert_html_descriptions,
    link_subtasks,
    mend_alarms,
    mend_repeats,
)
from nexus_site.store import Delete, Item, Key, Put, Query, Table

# Changes and their items together. So many are read for one unit, and fit in one transaction.
_LINES_A_PAGE = 80
# The attributes that format 1 stored in clear, by type.
_SECRETS = {
    "CALENDAR": ["feedUrl"],
    "DESTINATION": ["url", "secret"],
    "PUBLICATION": ["secret"],
    "PUSH_KEYS": ["privateKey"],
}


def with_secrets_encrypted(item: Item) -> Item:
    if item.get("entityType") == "PRIOR":
        return item | {"item": with_secrets_encrypted(item["item"])}
    names = _SECRETS.get(item.get("entityType", ""), [])
    return item | {name: encrypt(item[name]) for name in names if isinstance(item.get(name), str)}


def encrypt_secrets(table: Table) -> None:
    rewrite_all(table, with_secrets_encrypted)


def limit_device_tokens(table: Table) -> None:
    def limited(item: Item) -> Item:
        is_devices = item.get("entityType") == "TOKEN" and "client" in item
        return item | {"scope": "caldav"} if is_devices else item

    rewrite_all(table, limited)


def pack_the_heads(table: Table) -> None:
    def packed(item: Item) -> Item:
        is_plain = item.get("entityType") == "REVISION" and "totals" not in item
        return Revision.model_validate(item).item(item["PK"]) if is_plain else item

    rewrite_all(table, packed)


def pack_the_log(table: Table) -> None:
    """A page is stored in the transaction that deletes its CHANGE items."""
    for partition in {item["PK"] for item in table.scan() if item.get("entityType") == "CHANGE"}:
        for run in _runs(table.query_all(Query.prefix(partition, "CHANGE#"))):
            page = LogPage.of([Change.model_validate(item) for item in run])
            table.transact([Put(page.item(partition)), *(Delete(Key.of(item)) for item in run)])


def _runs(changes: Iterable[Item]) -> Iterator[list[Item]]:
    """A page has no gap inside it, though the log of a damaged backup may."""
    run: list[Item] = []
    for change in changes:
        is_full = sum(1 + len(each["items"]) for each in run) >= _LINES_A_PAGE
        if run and (is_full or change["revision"] != run[-1]["revision"] + 1):
            yield run
            run = []
        run.append(change)
    yield run


# They run in order, on raw items, and `bulk.rewrite_all` does the scan for most. After an
# interruption all of them run again, so each must leave alone what it has already changed.
# Epochs are kept, so phones do not hear of what a step changes.
STEPS: list[Callable[[Table], None]] = [
    encrypt_secrets,
    limit_device_tokens,
    convert_html_descriptions,
    mend_repeats,
    mend_alarms,
    link_subtasks,
    pack_the_heads,
    pack_the_log,
]


def migrate(table: Table) -> None:
    for step in STEPS:
        step(table)

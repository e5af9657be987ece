"""The migration from format 1 to format 2."""

from collections.abc import Callable

from nexus_site.lib.encryption import encrypt
from nexus_site.ops.maintenance.bulk import rewrite_all
from nexus_site.ops.maintenance.html_descriptions import convert_html_descriptions
from nexus_site.ops.maintenance.kept_parents import link_subtasks
from nexus_site.ops.maintenance.one_time_alarms import mend_alarms
from nexus_site.ops.maintenance.short_months import mend_repeats
from nexus_site.store import Item, Table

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
]


def migrate(table: Table) -> None:
    for step in STEPS:
        step(table)

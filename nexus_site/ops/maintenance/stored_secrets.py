"""The secrets in raw items: encrypting them anew, and finding those that no key opens."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from nexus_site.accounts.lost_secrets import lost_secrets
from nexus_site.core.keys import USERS_PARTITION, user_partition
from nexus_site.core.viewer import Viewer
from nexus_site.lib.encryption import decrypt, encrypt, encryption_keys, is_unreadable, map_secrets
from nexus_site.store import ConditionFailed, Item, Key, Query, Table


def under_current_key(item: Item, other_keys: Sequence[str] = ()) -> Item:
    """A secret that needs no change, or that no key opens, stays as it is."""
    current, *earlier = encryption_keys()

    def renewed(stored: bytes) -> bytes:
        if not is_unreadable(decrypt(stored, [current])):
            return stored
        return encrypt(decrypt(stored, [current, *earlier, *other_keys]))

    changed: Item = map_secrets(item, renewed)
    return changed


def rotate(table: Table) -> int:
    """Safe while other hosts serve. Returns how many items were under an earlier key."""
    keys = [Key.of(item) for item in table.scan() if under_current_key(item) != item]
    for key in keys:
        while (item := table.get(key)) and (renewed := under_current_key(item)) != item:
            # Whatever replaces an item that holds a secret changes its version or its digest.
            unchanged = {name: item.get(name) for name in ("entityType", "version", "GSI4PK")}
            with suppress(ConditionFailed):
                table.put(renewed, unchanged)
    return len(keys)


def report_of_lost(table: Table) -> Iterator[str]:
    """For the operator. It has no line if every secret can be read."""
    partitions = {item["PK"] for item in table.scan() if has_unreadable(item)}
    if not partitions:
        return
    yield (
        "Some secrets were encrypted under another secret key. To get them back, put that key in"
        " NEXUS_SECRET_KEY_FALLBACKS. Without it, everything else works, and users find this"
        " list in their settings:"
    )
    for entry in table.query_all(Query(USERS_PARTITION)):
        if user_partition(entry["userId"]) in partitions:
            for lost in lost_secrets(Viewer.load(entry["userId"])):
                yield f"  {entry['name']}: {lost.label}"
    if "SITE" in partitions:
        yield "  Everyone: turn push notifications on again, on each device"


def has_unreadable(item: Item) -> bool:
    found: list[bytes] = []
    map_secrets(item, found.append)
    return any(is_unreadable(decrypt(stored)) for stored in found)

"""Where the community's rows are stored. docs/data-model.md describes them."""

from nexus_site.core.keys import user_partition
from nexus_site.features.sharing.records import blocked_senders
from nexus_site.store import Key

SITE_RULES = Key("SITE", "COMMUNITY")
REPORTS_PARTITION = "REPORTS"
SHOWN_PREFIX = "SHOWN#"
MARK_PREFIX = "MARK#"
_CROWD_PREFIX = "CROWD#"
_COUNT_PREFIX = "COUNT#"


def place_key(item_id: str) -> Key:
    """Leads from an id alone to the partition that holds the item."""
    return Key(f"{_CROWD_PREFIX}{item_id}", "PLACE")


def hidden_key(item_id: str) -> Key:
    return Key(f"{_CROWD_PREFIX}{item_id}", "HIDDEN")


def places_partition(partition_id: str) -> str:
    """In the cross-links index, so that erasing a user or a space finds their places."""
    return f"PLACED#{partition_id}"


def shown_key(partition_key: str, type_name: str, item_id: str = "") -> Key:
    """Lists an item among those that a user shows, or that are shown to a space."""
    return Key(partition_key, f"{SHOWN_PREFIX}{type_name}#{item_id}")


def mark_key(partition_key: str, mark: str, type_name: str, subject_id: str = "") -> Key:
    return Key(partition_key, f"{MARK_PREFIX}{mark}#{type_name}#{subject_id}")


def count_key(subject_id: str, shard: int = 0) -> Key:
    return Key(f"{_COUNT_PREFIX}{subject_id}#{shard}", "COUNT")


def counted_id(key: Key) -> str:
    return key.partition.removeprefix(_COUNT_PREFIX).rpartition("#")[0]


def profile_key(partition_key: str) -> Key:
    return Key(partition_key, "PROFILE")


def block_key(blocker_id: str, blocked_id: str) -> Key:
    """One block covers invitations and all that is shown."""
    return Key(user_partition(blocker_id), blocked_senders.possible_sort_keys(blocked_id)[0])

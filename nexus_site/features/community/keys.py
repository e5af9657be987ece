"""Where the community's rows are stored. docs/data-model.md describes them."""

from nexus_site.store import Item, Key

SITE_RULES = Key("SITE", "COMMUNITY")
REPORTS_PARTITION = "REPORTS"
REPORT_PREFIX = "REPORT#"
HIDING_PREFIX = "HIDING#"
SHOWN_PREFIX = "SHOWN#"
MARK_PREFIX = "MARK#"
_CROWD_PREFIX = "CROWD#"
_COUNT_PREFIX = "COUNT#"


def place_key(item_id: str) -> Key:
    """Leads from an id alone to the partition that holds the item."""
    return Key(f"{_CROWD_PREFIX}{item_id}", "PLACE")


def placed_id(place: Item) -> str:
    return str(place["PK"]).removeprefix(_CROWD_PREFIX)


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


def mark_in(key: Key) -> tuple[str, str]:
    """The mark, and its subject's id."""
    _, mark, _, subject_id = key.sort.split("#")
    return mark, subject_id


def count_key(subject_id: str, shard: int = 0) -> Key:
    return Key(f"{_COUNT_PREFIX}{subject_id}#{shard}", "COUNT")


def counted_id(key: Key) -> str:
    return key.partition.removeprefix(_COUNT_PREFIX).rpartition("#")[0]


def report_key(subject_id: str, reporter_id: str = "") -> Key:
    return Key(REPORTS_PARTITION, f"{REPORT_PREFIX}{subject_id}#{reporter_id}")


def hiding_key(subject_id: str) -> Key:
    """Lists what `hidden_key` hides, for the admin."""
    return Key(REPORTS_PARTITION, f"{HIDING_PREFIX}{subject_id}")

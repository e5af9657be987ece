"""The UID of an event that is made here holds its id, so that no guard need lead from it."""

import re
from uuid import UUID

from nexus_site.core.entity import new_id

# Version 8 leaves the layout of a UUID to its maker (RFC 9562, section 5.8).
_UID = re.compile(r"([0-9a-f]{8})-([0-9a-f]{4})-8([0-9a-f]{3})-8([0-9a-f]{3})-([0-9a-f]{10})00")


def new_ids() -> dict[str, str]:
    """The `id` and the `uid` for a new event."""
    id_ = new_id()
    return {"id": id_, "uid": str(UUID(f"{id_[:12]}8{id_[12:15]}8{id_[15:]}00"))}


def id_in_uid(uid: str) -> str | None:
    """An event with this id need not exist, or be in the calendar that is asked about."""
    match = _UID.fullmatch(uid)
    return "".join(match.groups()) if match else None

"""The names that clients choose for collections and their members.

A name is the decoded end of an address. A member's can hold any printable character, even "/".
"""

import re
from collections.abc import Iterable
from hashlib import sha256

from nexus_site.core.repository import E, Repository
from nexus_site.core.viewer import Viewer

MAX_NAME_LENGTH = 500
NAME_RULE = f"A name in an address can have up to {MAX_NAME_LENGTH} printable characters."

_NAME = re.compile(rf"[^\x00-\x1f\x7f\ud800-\udfff]{{1,{MAX_NAME_LENGTH}}}")


def is_name(text: str) -> bool:
    return bool(_NAME.fullmatch(text)) and text not in (".", "..")


def name_guard(collection_id: str, name: str) -> str:
    """For `Repository.guards`. All components of a collection share one space of names."""
    return f"DAV_NAME#{collection_id}#{sha256(name.encode()).hexdigest()[:32]}"


def named(
    viewer: Viewer, repository: Repository[E], collection_id: str, names: Iterable[str]
) -> dict[str, E]:
    """The repository's entities that hold the guards of these names, by name."""
    names_by_guard = {name_guard(collection_id, name): name for name in names}
    holders = repository.holders(viewer, names_by_guard)
    found = repository.find_many(viewer, holders.values())
    return {names_by_guard[guard]: found[id_] for guard, id_ in holders.items() if id_ in found}

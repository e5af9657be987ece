"""Gives an item the ids of the account that it arrives in, wherever they stand.

Some index keys hold an id without its user, so an export's own ids are never used again.
"""

import re
from functools import cache
from hashlib import sha256
from typing import Any

from nexus_site.core.kinds import all_kinds
from nexus_site.features.imports.records import Ids

# Also within a longer id, such as a time block's, and within an address or a `[[link^note:id]]`.
ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{27,28}(?![0-9a-f])")
# A time block's or an occurrence's, which follows from that of its task or series.
_DERIVED = re.compile(rf"{ID.pattern}(_\d{{8}}\w*|-{ID.pattern})")
_HOLDS_IDS = re.compile(r"(.*_)?id|.*Id|dependsOn|depends_on")


def remapped(value: Any, ids: Ids, user_id: str, field: str = "") -> Any:
    match value:
        case dict():
            return {name: remapped(each, ids, user_id, name) for name, each in value.items()}
        case list():
            return [remapped(each, ids, user_id, field) for each in value]
        case str():
            return _in_text(value, ids, user_id, field)
    return value


def _in_text(text: str, ids: Ids, user_id: str, field: str) -> str:
    def whole(old_id: str) -> str | None:
        return None if _DERIVED.fullmatch(old_id) else ids.of(old_id)

    def in_parts(old: str) -> str:
        return ID.sub(lambda part: ids.of(part[0]) or _unknown(part[0], user_id, field), old)

    def reference(found: re.Match[str]) -> str:
        if found["whole"] and (new_id := whole(found["whole"])):
            return found[0].removesuffix(found["whole"]) + new_id
        return in_parts(found[0])

    if _HOLDS_IDS.fullmatch(field) and (new_id := whole(text)):
        return new_id
    return _reference_pattern().sub(reference, text)


@cache
def _reference_pattern() -> re.Pattern[str]:
    """Where an id must stand it can have any shape, such as one that a browser gave offline."""
    paths = "|".join(kind.slug for kind in all_kinds() if kind.route)
    return re.compile(rf"(?:\^[a-z]{{1,40}}:|/(?:{paths})/)(?P<whole>[0-9A-Za-z_-]+)|{ID.pattern}")


def _unknown(old_id: str, user_id: str, field: str) -> str:
    """In a text it may be no id at all. In a field it names something that is gone."""
    if not _HOLDS_IDS.fullmatch(field):
        return old_id
    return sha256(f"{user_id}#{old_id}".encode()).hexdigest()[:28]

"""How many of a list's titles the user has seen.

The count is kept in the user's catalogue and follows the two logs, so that opening a long list
costs no more than opening a short one, also just after a tick.
"""

from collections.abc import Iterable, Mapping
from operator import attrgetter
from typing import Any, NamedTuple

from pydantic_core import from_json, to_json

from lists_app.actions import TITLE_FACET
from lists_app.films import matches
from lists_app.models import ListItem, TitleProgress
from lists_app.progress import count_watched
from lists_app.repositories import list_items, title_progress
from nexus_site.core.connection import table
from nexus_site.core.log import Action, changes_since, is_in_log, prior_key
from nexus_site.core.repository import E, Repository
from nexus_site.core.revision import Position
from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from nexus_site.reads.index_reads import wait_until_visible

# Past either of these, counting afresh is the quicker way.
_MOST_REVISIONS, _MOST_CHANGED = 100, 20


class _Place(NamedTuple):
    """Where one partition's log stood when the count was made."""

    log: str
    head: Position
    # Of the last change to the one type that matters there.
    mark: Position

    @classmethod
    def of(cls, part: Viewer, type_name: str) -> "_Place":
        log = f"{part.partition.id} {part.revision.epoch}"
        return cls(log, part.revision.position(), part.revision.position([type_name]))


def watched_count(viewer: Viewer, there: Viewer, list_id: str) -> int:
    own, name = viewer.personal, f"watched in {list_id}"
    if not (own.count(TitleProgress.TYPE) and there.count(ListItem.TYPE)):
        return 0
    now = [_Place.of(own, TitleProgress.TYPE), _Place.of(there, ListItem.TYPE)]
    count = None
    if memo := catalogue.read_memo(own, name):
        known, *stored = from_json(memo)
        then = [_Place(log, Position(*head), Position(*mark)) for log, head, mark in stored]
        if [(it.log, it.mark) for it in then] == [(it.log, it.mark) for it in now]:
            return int(known)
        records = _earlier(own, title_progress, then[0], now[0])
        items = _earlier(there, list_items, then[1], now[1], f"{list_id}-")
        if records is not None and items is not None:
            count = known + _difference(own, there, list_id, records, items)
    if count is None:
        count = count_watched(own, there, list_id)
    if _stand_still([own, there]):
        catalogue.write_memo(own, name, to_json([count, *now]).decode())
    return count


def _earlier(
    part: Viewer, repository: Repository[E], then: _Place, now: _Place, prefix: str = ""
) -> dict[str, E | None] | None:
    """By id, what each entity that has changed was then. It is None if that is not to be had."""
    if then.log != now.log or not 0 <= now.head.revision - then.head.revision <= _MOST_REVISIONS:
        return None
    if then.mark == now.mark:
        return {}
    if not is_in_log(part, then.head):
        return None
    firsts: dict[str, Any] = {}
    for change in changes_since(part, then.head.revision):
        for item in change.items:
            if item.type == repository.entity_class.TYPE and item.id.startswith(prefix):
                is_new = item.action is Action.CREATED
                firsts.setdefault(item.id, not is_new and prior_key(part, item.id, change.revision))
    wanted = set(filter(None, firsts.values()))
    if len(firsts) > _MOST_CHANGED or (priors := part.fetch(wanted)).keys() != wanted:
        return None
    wait_until_visible(part)
    return {
        id_: repository.decode(priors[key]["item"]) if key else None for id_, key in firsts.items()
    }


def _difference(
    own: Viewer,
    there: Viewer,
    list_id: str,
    old_records: Mapping[str, TitleProgress | None],
    old_items: Mapping[str, ListItem | None],
) -> int:
    """Among the items that have changed, and those that a changed record is or was about."""
    old = list(filter(None, old_records.values()))
    records = [*old, *title_progress.find_many(own, old_records).values()]
    touched = {
        item.id: item
        for key in {key for record in records for key in record.keys}
        for item in catalogue.every(there, ListItem, {TITLE_FACET: key})
        if item.list_id == list_id and item.id not in old_items
    }
    before = [*touched.values(), *filter(None, old_items.values())]
    after = [*touched.values(), *list_items.find_many(there, old_items).values()]
    held = title_progress.by_key(own, (key for it in (*before, *after) for key in it.title_keys))
    held_before = {key: record for key, record in held.items() if record.id not in old_records}
    held_before |= {key: record for record in old for key in record.keys}
    return _watched(after, held) - _watched(before, held_before)


def _watched(items: Iterable[ListItem], held: Mapping[str, TitleProgress]) -> int:
    found = ((item, matches(item.title_keys, held.get, attrgetter("keys"))) for item in items)
    return sum(records[0].in_view_of(item).is_done for item, records in found if records)


def _stand_still(parts: list[Viewer]) -> bool:
    """What was read during another commit may be half from after it, and is not kept."""
    heads = table().batch_get({part.partition.head_key for part in parts})
    return all(
        heads.get(part.partition.head_key, {}).get("number") == part.revision.number
        for part in parts
    )

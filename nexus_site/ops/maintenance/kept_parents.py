"""Format 1 kept the RELATED-TO of a to-do, without making its task a subtask."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from nexus_site.features.ical_originals.original import Original
from nexus_site.ops.maintenance.bulk import write_all
from nexus_site.store import Item, Key, Put, Table

_MAX_DEPTH = 20


class _Task(NamedTuple):
    key: Key
    id: str
    # Empty for the list that tasks are in unless they say otherwise.
    list_id: str
    uid: str
    parent_id: str | None
    awaited_uid: str


def link_subtasks(table: Table) -> None:
    links = parents_among(item for item in table.scan() if item.get("entityType") == "TASK")
    write_all(table, (Put(under(task, id_)) for key, id_ in links if (task := table.get(key))))


def parents_among(tasks: Iterable[Item]) -> list[tuple[Key, str]]:
    """The key of each task that is to become a subtask, with the id of its parent."""
    by_user = defaultdict(list)
    for item in tasks:
        # One that is damaged stays as it is.
        with suppress(ValueError, IndexError):
            by_user[item["PK"]].append(_read(item))
    return [link for own in by_user.values() for link in _links(sorted(own))]


def _read(item: Item) -> _Task:
    ical, parent_id = Original.model_validate(item.get("ical", {})), item.get("parentId")
    awaited = "" if parent_id or ical.is_parent_linked else ical.parent_uid
    uid = ical.uid or item["id"]
    return _Task(Key.of(item), item["id"], ical.collection_id, uid, parent_id, awaited)


def _links(tasks: list[_Task]) -> Iterator[tuple[Key, str]]:
    """Each subtask with the id of its parent, unless that makes a loop or too deep a chain."""
    ids = {(task.list_id, task.uid): task.id for task in tasks}
    parents = {task.id: task.parent_id for task in tasks}
    for task in tasks:
        parent_id = ids.get((task.list_id, task.awaited_uid)) or ids.get(("", task.awaited_uid))
        above = [parent_id]
        while (last := above[-1]) and len(above) <= _MAX_DEPTH:
            above.append(parents.get(last))
        if parent_id and above[-1] is None and task.id not in above:
            parents[task.id] = parent_id
            yield task.key, parent_id


def under(item: Item, parent_id: str) -> Item:
    return item | {"parentId": parent_id, "ical": item["ical"] | {"isParentLinked": True}}

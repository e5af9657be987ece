"""LINK items, one for each link, through which GSI4 leads from a target to its sources."""

from collections.abc import Iterable, Mapping, Set

from nexus_site.core.account import Account
from nexus_site.core.connection import table
from nexus_site.core.entity import Entity
from nexus_site.core.index_reads import recently_changed
from nexus_site.core.kinds import entity_in
from nexus_site.core.links.model import Linkable, awaited_names, digest_of
from nexus_site.core.reference import Target
from nexus_site.core.targets import linkable_kinds
from nexus_site.store import Delete, Index, Item, Key, Put, Query, Write

_INDEX = Index.CROSS_LINKS


def end_at(target: Target) -> str:
    """An end is what a link is filed under. An occurrence's links are filed with its series."""
    return f"{target.type}#{target.id}"


def end_awaiting(account: Account, title_digest: str) -> str:
    return f"TITLE#{account.partition.id}.{title_digest}"


def ends_of(account: Account, entity: Entity | None) -> set[str]:
    if not isinstance(entity, Linkable):
        return set()
    targets = (*entity.links, *(each.target for each in entity.mentions if each.target))
    awaited = (end_awaiting(account, digest_of(name)) for name in awaited_names(entity))
    return {*map(end_at, targets), *awaited}


def stored_ends(account: Account, source: Target) -> set[str]:
    prefix = _key(account, source, "").sort
    items = account.read(Query.prefix(account.partition.key, prefix))
    return {item["SK"].removeprefix(prefix) for item in items}


def link_writes(account: Account, source: Target, held: Set[str], wanted: Set[str]) -> list[Write]:
    return [
        *(Put(_item(account, source, end)) for end in sorted(wanted - held)),
        *(Delete(_key(account, source, end)) for end in sorted(held - wanted)),
    ]


def sources_of(account: Account, ends: Set[str]) -> list[Linkable]:
    """The index only suggests them. Each is read and checked, as is all that has just changed."""
    ids: dict[str, set[str]] = {kind.type: set() for kind in linkable_kinds()}
    for end in ends:
        for item in table().query_all(Query(f"LINKED#{end}", index=_INDEX)):
            if item["PK"] == account.partition.key:
                type_name, _, source_id = item[_INDEX.sort_attribute].partition("#")
                ids[type_name].add(source_id)
    found = {each.id: each for each in _with_links(recently_changed(account))}
    for kind in linkable_kinds():
        if unread := ids[kind.type] - found.keys():
            found |= kind.repository.find_many(account, unread)
    return [each for each in found.values() if not ends.isdisjoint(ends_of(account, each))]


def _with_links(items: Mapping[Key, Item | None]) -> Iterable[Linkable]:
    linking = (item for item in items.values() if item and item.keys() & {"links", "mentions"})
    return (entity for entity in map(entity_in, linking) if isinstance(entity, Linkable))


def _key(account: Account, source: Target, end: str) -> Key:
    return account.key(f"LINK#{end_at(source)}#{end}")


def _item(account: Account, source: Target, end: str) -> Item:
    return _key(account, source, end).attributes() | {
        "entityType": "LINK",
        _INDEX.partition_attribute: f"LINKED#{end}",
        _INDEX.sort_attribute: end_at(source),
    }

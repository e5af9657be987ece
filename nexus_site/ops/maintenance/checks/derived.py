"""Guards, LINK items and index keys, all of which follow from the entities."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, all_kinds, kind_named, kind_of
from nexus_site.core.reference import Target
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.actions import TIMER_TYPE as LINKS_TIMER
from nexus_site.ops.maintenance.checks.findings import Beyond, Suspicion
from nexus_site.ops.maintenance.checks.survey import Survey, links_for
from nexus_site.ops.maintenance.checks.timers import Timers
from nexus_site.store import Delete, Item, Key, Put, Query, Write
from nexus_site.store.rules import INDEX_KEYS

_INDEX_ATTRIBUTES = {name for names in INDEX_KEYS.values() for name in names}


def of_index_keys(
    viewer: Viewer, kind: Kind[Any], entity: Entity, item: Item
) -> Iterator[Suspicion]:
    if _filed(viewer, kind, entity, item) != item:
        remedy = partial(_refile, kind, Key.of(item))
        yield Suspicion("index", f"{item['SK']} has the wrong index keys", remedy)


def of_guards(survey: Survey) -> Iterator[Suspicion]:
    for name in sorted(survey.guards.keys() | survey.claims.keys()):
        holder, claims = survey.guards.get(name), survey.claims.get(name, [])
        if claims and name in survey.unguarded:
            claims = [*claims, survey.unguarded[name]]
        is_unknown = any(key.endswith(f"#{holder}") for key in survey.unreadable)
        if [holder] != [each.id for each in claims] and not is_unknown:
            fault = "is missing" if holder is None else "has the wrong holder"
            yield Suspicion("guard", f"{name} {fault}", partial(_reguard, name, claims))


def of_links(survey: Survey, timers: Timers) -> Iterator[Suspicion]:
    """A link to a deleted item is no fault: it shows as gone, and an undo brings it back."""
    names = survey.links.keys() | survey.wanted_links.keys()
    wrong = (name for name in names if survey.links.get(name) != survey.wanted_links.get(name))
    for source in sorted({"#".join(name.split("#")[1:3]) for name in wrong}):
        is_unknown = any(key.endswith(source[source.find("#") :]) for key in survey.unreadable)
        if not is_unknown:
            text = f"the LINK items of {source} differ from its links"
            yield Suspicion("link", text, partial(_relink, source, timers))


def _filed(viewer: Viewer, kind: Kind[Any], entity: Entity, item: Item) -> Item:
    wanted = kind.repository.index_keys(viewer, entity)
    rest = {name: value for name, value in item.items() if name not in _INDEX_ATTRIBUTES}
    return rest | {name: wanted[name] for name in _INDEX_ATTRIBUTES & wanted.keys()}


def _refile(kind: Kind[Any], key: Key, viewer: Viewer) -> list[Write]:
    item = viewer.fetch([key]).get(key)
    filed = item and _filed(viewer, kind, kind.repository.decode(item), item)
    return [Put(filed)] if filed and filed != item else []


def _reguard(name: str, claims: list[Target], viewer: Viewer) -> list[Write]:
    key = viewer.key(name)
    guard = viewer.fetch([key]).get(key)
    holder = guard.get("holderId", "") if guard else None
    candidates = {(each.type, each.id) for each in claims}
    candidates |= {(kind.type, holder) for kind in all_kinds() if holder}
    rivals = {id_: it for type_, id_ in candidates if (it := _claimant(viewer, type_, id_, name))}
    if len(rivals) > 1:
        raise Beyond(f"{' and '.join(sorted(rivals))} each claim it, so delete all but one")
    rightful = [id_ for id_, it in rivals.items() if name in kind_of(it).repository.guards(it)]
    if not rightful:
        return [Delete(key)] if guard else []
    repaired = key.attributes() | {"entityType": "GUARD", "holderId": rightful[0]}
    return [] if holder == rightful[0] else [Put(repaired)]


def _claimant(viewer: Viewer, type_name: str, entity_id: str, name: str) -> Entity | None:
    repository = kind_named(type_name).repository
    entity: Entity | None = repository.find(viewer, entity_id)
    return entity if entity and name in repository.unique_names(entity) else None


def _relink(source: str, timers: Timers, viewer: Viewer) -> list[Write]:
    type_name, _, entity_id = source.partition("#")
    kind = next((kind for kind in all_kinds() if kind.type == type_name), None)
    entity = kind.repository.find(viewer, entity_id) if kind else None
    wanted = links_for(viewer, Target(type=type_name, id=entity_id), entity) if entity else {}
    items = viewer.read(Query.prefix(viewer.partition.key, f"LINK#{source}#"))
    stored = {item["SK"]: item for item in items}
    # Links that did not fit in their commit are on their way.
    if stored == wanted or timers.is_set_now(viewer.partition.id, LINKS_TIMER, source):
        return []
    return [
        *(Put(item) for name, item in wanted.items() if stored.get(name) != item),
        *(Delete(viewer.key(name)) for name in stored.keys() - wanted.keys()),
    ]

"""One pass over an account: what is stored, and what its entities say should be."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, all_kinds
from nexus_site.core.linkable import AWAITED, awaited_names
from nexus_site.core.reference import Target
from nexus_site.core.viewer import Viewer
from nexus_site.features.links.index import ends_of, link_writes
from nexus_site.lib.errors import Refusal
from nexus_site.reads.anchors import ANCHORS, anchor_in_force
from nexus_site.store import Item, Key, Put, Query


@dataclass
class Survey:
    viewer: Viewer
    counts: Counter[str] = field(default_factory=Counter)
    unreadable: list[str] = field(default_factory=list)
    # By sort key: the id that holds each guard, and the entities that should.
    guards: dict[str, str] = field(default_factory=dict)
    claims: defaultdict[str, list[Target]] = field(default_factory=lambda: defaultdict(list))
    # The entities that need a name for themselves, and store no guard for it.
    unguarded: dict[str, Target] = field(default_factory=dict)
    links: dict[str, Item] = field(default_factory=dict)
    wanted_links: dict[str, Item] = field(default_factory=dict)
    # Items that are no entities, and that wait for the worker.
    waiting: list[Item] = field(default_factory=list)

    def entities(self) -> Iterator[tuple[Kind[Any], Entity, Item]]:
        """Fills the survey as it goes, and keeps no entity in memory."""
        kinds = {name: kind for kind in all_kinds() for name in kind.repository.stored_types}
        for item in self.viewer.read(Query(self.viewer.partition.key)):
            if kind := kinds.get(item["SK"].partition("#")[0]):
                try:
                    entity = kind.repository.decode(item)
                except (ValueError, Refusal):
                    self.unreadable.append(item["SK"])
                else:
                    self._add_entity(kind, entity)
                    yield kind, entity, item
            else:
                self._add_other(item)

    def _add_entity(self, kind: Kind[Any], entity: Entity) -> None:
        source = Target(type=entity.TYPE, id=entity.id)
        self.counts.update(kind.counted_as(entity))
        self.counts[AWAITED] += len(awaited_names(entity))
        self.counts[ANCHORS] += bool(anchor_in_force(entity))
        guards = set(kind.repository.guards(entity))
        for guard in guards:
            self.claims[guard].append(source)
        self.unguarded |= dict.fromkeys(set(kind.repository.unique_names(entity)) - guards, source)
        self.wanted_links |= links_for(self.viewer, source, entity)

    def _add_other(self, item: Item) -> None:
        name = Key.of(item).sort
        prefix = name.partition("#")[0]
        # A guard that expires belongs to a notification, and to no entity.
        if item.get("entityType") == "GUARD" and "ttl" not in item:
            self.guards[name] = item.get("holderId", "")
        elif prefix == "LINK":
            self.links[name] = item
        elif prefix in ("JOB", "DELIVERY", "BACKLOG", "INTENT") and "ttl" not in item:
            self.waiting.append(item)


def links_for(viewer: Viewer, source: Target, entity: Entity | None) -> dict[str, Item]:
    writes = link_writes(viewer, source, set(), ends_of(viewer, entity))
    return {write.key.sort: write.item for write in writes if isinstance(write, Put)}

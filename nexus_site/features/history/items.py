"""Finds the item that a history's address names."""

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound


def item_with_history(viewer: Viewer, type_name: str, entity_id: str) -> Entity:
    for kind in all_kinds():
        if kind.type == type_name.upper() and kind.keeps_history:
            entity: Entity = kind.repository.get(viewer, entity_id)
            return entity
    raise NotFound

"""Reads an item's history by its key prefix, however long the change log is."""

from collections.abc import Iterator
from heapq import merge
from operator import attrgetter

from nexus_site.core.entity import Entity
from nexus_site.core.history_words import HistoryEntry, Phrase, say
from nexus_site.core.kinds import all_kinds, entity_in, kind_of, lender_id_of
from nexus_site.core.linkable import DERIVED_FIELDS
from nexus_site.core.log import Action, change_at, priors_of, replaced_at, revision_of
from nexus_site.core.space import SpaceMember
from nexus_site.core.viewer import Viewer
from nexus_site.features.history.versions import SET_ASIDE
from nexus_site.lib.errors import NotFound
from nexus_site.reads.spaces import spaces
from nexus_site.store import Item


def history_of(viewer: Viewer, entity: Entity) -> Iterator[HistoryEntry]:
    """The newest comes first, and each is read when it is taken. Changes are kept for 30 days."""
    kind, by_time = kind_of(entity), attrgetter("at")
    related = sorted(kind.history.related(viewer, entity), key=by_time, reverse=True)
    yield from merge(related, _changes(viewer, entity), key=by_time, reverse=True)
    yield HistoryEntry(entity.created_at, kind.history.origin(viewer, entity) or say("Created"))


def _changes(viewer: Viewer, after: Entity) -> Iterator[HistoryEntry]:
    for prior in priors_of(viewer, after.id, limit=6):
        if prior.get(SET_ASIDE):
            words = say("Your version was set aside for one from elsewhere")
            yield HistoryEntry(replaced_at(prior), words, revision_of(prior))
            continue
        before = entity_in(prior["item"])
        yield from _between(viewer, prior, before, after)
        after = before


def _between(viewer: Viewer, prior: Item, before: Entity, after: Entity) -> Iterator[HistoryEntry]:
    kind, revision = kind_of(after), revision_of(prior)
    differing = set(after.fields_differing_from(before)) - set(DERIVED_FIELDS)
    # Only the log tells a deletion from an edit, and a restored item comes back as it was.
    if not differing and _was_deleted(viewer, before, revision):
        yield HistoryEntry(after.updated_at, say("Restored"))
        yield HistoryEntry(replaced_at(prior), say("Deleted"))
        return
    comparable = revision if differing.intersection(kind.history.compared_fields) else None
    for phrase in kind.history.words(viewer, before, after):
        yield HistoryEntry(after.updated_at, phrase, comparable)
        comparable = None
    if "space_id" in differing and isinstance(after, SpaceMember) and not lender_id_of(after):
        yield HistoryEntry(after.updated_at, _space_words(viewer, after))


def _space_words(viewer: Viewer, entity: SpaceMember) -> Phrase:
    if entity.space_id is None:
        return say("Taken out of its space")
    space = spaces.find(viewer, entity.space_id)
    return say("Moved to the space {}", space.title) if space else say("Moved to a space")


def _was_deleted(viewer: Viewer, entity: Entity, revision: int) -> bool:
    change = change_at(viewer, revision)
    items = change.items if change else ()
    return any(item.id == entity.id and item.action is Action.DELETED for item in items)


def item_with_history(viewer: Viewer, type_name: str, entity_id: str) -> Entity:
    for kind in all_kinds():
        if kind.type == type_name.upper() and kind.keeps_history:
            entity: Entity = kind.repository.get(viewer, entity_id)
            return entity
    raise NotFound

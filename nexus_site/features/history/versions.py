"""Finds and restores an earlier version of an item's text."""

from collections.abc import Iterator
from itertools import takewhile

from nexus_site.core.entity import Entity
from nexus_site.core.items import edit_item
from nexus_site.core.kinds import entity_in, kind_of
from nexus_site.core.linkable import Mention, awaited_names
from nexus_site.core.log import prior_item, prior_key, priors_of, revision_of
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound
from nexus_site.store import Put

# Marks an earlier value that the item never had.
SET_ASIDE = "isSetAside"


def earlier_version(viewer: Viewer, entity: Entity, revision: int) -> Entity:
    """The one that this revision replaced."""
    is_possible = kind_of(entity).history.compared_fields and revision <= viewer.revision.number
    keys = [prior_key(viewer, entity.id, revision)] if is_possible else []
    for prior in viewer.fetch(keys).values():
        return entity_in(prior["item"])
    raise NotFound("This version is no longer kept.")


@use_case
def restore_version(work: Work, seen: Entity, revision: int, version: int | None) -> Entity:
    """A new change, which leaves alone all but the text."""
    kind = kind_of(seen)
    current, earlier = (
        kind.repository.get(work, seen.id, version),
        earlier_version(work, seen, revision),
    )
    text = {name: getattr(earlier, name) for name in kind.history.compared_fields}
    mentions = tuple(_mentions_since(work, earlier, revision))
    return edit_item(work, kind, current.id, None, **text, mentions=mentions)


@use_case
def set_version_aside(work: Work, unsaved: Entity) -> None:
    """Keeps in an item's history a version that lost a conflict. The item stays as it is."""
    repository = kind_of(unsaved).repository
    work.save(repository.get(work, unsaved.id), even_if_unchanged=True)
    prior = prior_item(work, repository.encode(work, unsaved), work.revision.number + 1, False)
    work.write(Put(prior | {SET_ASIDE: True}))


def _mentions_since(viewer: Viewer, earlier: Entity, revision: int) -> Iterator[Mention]:
    """Its own come last. A link that still waited for a title was bound by a later version."""
    if awaited := set(awaited_names(earlier)):
        priors = priors_of(viewer, earlier.id)
        for prior in takewhile(lambda each: revision_of(each) > revision, priors):
            later = getattr(entity_in(prior["item"]), "mentions", ())
            yield from (each for each in later if each.name in awaited)
    yield from getattr(earlier, "mentions", ())

"""Helps a form tell which members a run of commits has touched."""

from collections.abc import Iterable, Set

from nexus_site.core.log import Action, Change, prior_key
from nexus_site.core.repository import E, Repository
from nexus_site.core.viewer import Viewer
from nexus_site.dav.errors import StaleToken


def states_during(
    viewer: Viewer, changes: Iterable[Change], repository: Repository[E], placed_by: Set[str]
) -> list[E]:
    """Each changed entity as it is now, and as it was before it was deleted or moved.

    `placed_by` has the fields, in camelCase, that decide an entity's collection and name.
    Raises `StaleToken` if an earlier value is no longer kept.
    """
    ids, prior_keys = set(), set()
    for change in changes:
        for item in change.items:
            if item.type == repository.entity_class.TYPE:
                ids.add(item.id)
                if item.action is Action.DELETED or not placed_by.isdisjoint(item.fields):
                    prior_keys.add(prior_key(viewer, item.id, change.revision))
    priors = viewer.fetch(prior_keys)
    if len(priors) < len(prior_keys):
        raise StaleToken
    earlier = (repository.decode(prior["item"]) for prior in priors.values())
    return [*earlier, *repository.find_many(viewer, ids).values()]

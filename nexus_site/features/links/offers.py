"""Link targets that an app offers before they are stored. Linking to one is what saves it."""

import re
from collections.abc import Callable, Iterable

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.linkable import AskedLink, Linkable
from nexus_site.core.reference import Reference, Target
from nexus_site.core.targets import references_of
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.links.syntax import texts_of
from nexus_site.reads.catalogue import fold_title

# It gives a few unsaved entities, with the same ids each time, that the viewer may save.
LinkOffers = Callable[[Viewer], Iterable[Entity]]

_offers: dict[str, LinkOffers] = {}


def add_link_offers(type_name: str, offers: LinkOffers) -> None:
    _offers[type_name] = offers


def with_offers(viewer: Viewer, found: list[Reference], query: str, limit: int) -> list[Reference]:
    """They take what room the stored items leave."""
    words, known = fold_title(query).split(), {each.id for each in found}
    offered = [it for offers in _offers.values() if len(found) < limit for it in offers(viewer)]
    unknown = (each for each in references_of(viewer, offered).values() if each.id not in known)
    return [*found, *(it for it in unknown if all(w in fold_title(it.title) for w in words))][
        :limit
    ]


def offered_references(viewer: Viewer, targets: Iterable[Target]) -> dict[Target, Reference]:
    return {it.target: it for it in references_of(viewer, _unsaved(viewer, targets)).values()}


def save_offered(work: Work, entity: Linkable) -> None:
    """What the entity is about to link to, in its text or by the picker."""
    targets: list[Target] = [link.target for link in entity.links if isinstance(link, AskedLink)]
    for type_name in _offers:
        address = rf"\^{type_name.lower()}:([\w-]{{1,128}})"
        ids = (id_ for text in texts_of(entity) if "^" in text for id_ in re.findall(address, text))
        targets += (Target(type=type_name, id=id_) for id_ in ids)
    for each in _unsaved(work.whole, set(targets) - {each.target for each in entity.mentions}):
        work.whole.save(each)


def _unsaved(viewer: Viewer, targets: Iterable[Target]) -> list[Entity]:
    targets, found = list(targets), dict[str, Entity]()
    for type_name, offers in _offers.items():
        ids = {each.id for each in targets if each.type == type_name}
        if ids and (ids := ids - kind_named(type_name).repository.find_many(viewer, ids).keys()):
            found |= {each.id: each for each in offers(viewer) if each.id in ids}
    return list(found.values())

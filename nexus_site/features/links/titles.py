"""Which item a title means.

A mention that found no item is left as it is when one appears, so that making an item costs no
read and changes no other. It is looked up whenever it is shown, and bound by its next save. If the
item is renamed before then, a RENAMED record keeps the two together.
"""

from collections.abc import Collection, Iterable

from nexus_site.core.cache import ViewerCache
from nexus_site.core.entity import Value, attributes_of
from nexus_site.core.keys import ordered
from nexus_site.core.linkable import Mention, digest_of
from nexus_site.core.reference import Target
from nexus_site.core.targets import linkable_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.reads import catalogue
from nexus_site.store import Item, Query


class Renamed(Value):
    title_digest: str
    target: Target
    revision: int

    def item(self, viewer: Viewer) -> Item:
        key = viewer.key(f"RENAMED#{ordered(self.revision)}#{self.target.id}")
        return key.attributes() | {"entityType": "RENAMED"} | attributes_of(self)


_renames: ViewerCache[list[Renamed]] = ViewerCache(capacity=10_000)


def renames(viewer: Viewer) -> list[Renamed]:
    """Oldest first."""
    query = Query.prefix(viewer.partition.key, "RENAMED#")
    return _renames.get(
        viewer,
        viewer.revision.number,
        lambda: [Renamed.model_validate(item) for item in viewer.read(query)],
    )


def holders_of(viewer: Viewer, names: Collection[str]) -> dict[str, list[Target]]:
    """The items that have each title now, oldest first."""
    types = {kind.type for kind in linkable_kinds()}
    return {
        name: [Target(type=t, id=id_) for t, id_ in items if t in types]
        for name, items in catalogue.titled(viewer, names).items()
    }


class Meanings:
    """Looks many mentions up at once, and then says where each leads."""

    def __init__(self, viewer: Viewer, mentions: Iterable[Mention]) -> None:
        waiting = [mention for mention in mentions if mention.target is None]
        self._holders = holders_of(viewer, {mention.name for mention in waiting})
        has_waited = any(mention.since < viewer.revision.number for mention in waiting)
        self._renames = renames(viewer) if has_waited else []

    def target(self, mention: Mention, source_id: str) -> Target | None:
        if mention.target:
            return mention.target
        digest = digest_of(mention.name)
        renamed = (
            each.target
            for each in self._renames
            if each.title_digest == digest and each.revision > mention.since
        )
        # An item that mentions its own title means another of that title, if there is one.
        holders = sorted(self._holders.get(mention.name, ()), key=lambda it: it.id == source_id)
        return next(renamed, None) or next(iter(holders), None)

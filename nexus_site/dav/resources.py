"""A member of a collection, as it is served and as a client sends it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from hashlib import sha256
from typing import Any

from nexus_site.core.cache import ViewerCache
from nexus_site.core.entity import Entity, Shareable
from nexus_site.core.kinds import entity_in
from nexus_site.core.log import priors_of
from nexus_site.core.personal_values import as_own, relatives_of, values_for
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.ical.reading import RawComponent, SourceCalendar
from nexus_site.reads.catalogue import Outline

MAX_RESOURCE_BYTES = 2 * 1024 * 1024

_written: ViewerCache[bytes] = ViewerCache(capacity=16 * 1024 * 1024)


@dataclass(slots=True)
class Resource:
    """Cheap to make: `write` is called only for `data`, whose result is cached by ETag."""

    viewer: Viewer = field(repr=False)
    name: str
    component: str
    uid: str
    # All that it is written from, the main one first. Their ids and versions make the ETag.
    parts: Sequence[Entity | Outline[Any]]
    # Gives the whole VCALENDAR, the same bytes every time.
    write: Callable[[], bytes]
    # Whatever else the bytes depend on, such as the user's time zone.
    stamp: str = ""
    # The stamp that it had in an earlier release, which wrote the same item in another way.
    earlier_stamp: str | None = None
    etag: str = field(init=False)

    def __post_init__(self) -> None:
        self.etag = self._etag_under(self.stamp)

    @property
    def entities(self) -> list[Entity]:
        """With the member's own values, so they are saved through a merged work."""
        decoded = [part.decoded() if isinstance(part, Outline) else part for part in self.parts]
        return as_own(self.viewer.whole, decoded)

    @property
    def etag_before_sharing(self) -> str | None:
        """A device that has not synced since its user shared the item holds this."""
        own, earlier = self.viewer.personal.committed, []
        for part in self.parts if self.viewer.partition.is_shared else ():
            prior = next(priors_of(own, part.id, limit=1), None)
            if prior is None or prior["item"]["version"] + 1 != part.version:
                return None
            earlier.append(entity_in(prior["item"]))
        return replace(self, viewer=own, parts=earlier).etag if earlier else None

    @property
    def earlier_etag(self) -> str | None:
        """A device that has not synced since the upgrade holds this, and has missed no change."""
        return None if self.earlier_stamp is None else self._etag_under(self.earlier_stamp)

    def _etag_under(self, stamp: str) -> str:
        versions = sorted(map(self._version_of, self.parts))
        if self.viewer.partition.is_shared:
            versions += self._own_values()
        text = " ".join([self.viewer.revision.epoch, self.component, self.uid, stamp, *versions])
        return f'"{sha256(text.encode()).hexdigest()[:24]}"'

    def _own_values(self) -> list[str]:
        """The member's, on its parts and on what those inherit from, such as an earlier series."""
        whole, ids = self.viewer.whole, {part.id for part in self.parts}
        for part in self.parts:
            ids.update(relatives_of(whole, part) if isinstance(part, Shareable) else ())
        own = values_for(whole, ids)
        return [f"{id_}{sorted(own[id_].values.items())}" for id_ in sorted(ids) if id_ in own]

    def _version_of(self, part: Entity | Outline[Any]) -> str:
        """A point-in-time recovery uses versions again, so the time tells them apart.

        What was last changed under format 1 keeps the ETag that devices hold.
        """
        since = self.viewer.revision.tagged_since
        if since is None and isinstance(self.viewer, Work):
            since = self.viewer.now
        if since is None or part.updated_at < since:
            return f"{part.id}.{part.version}"
        return f"{part.id}.{part.version}.{part.updated_at.timestamp()}"

    @property
    def modified_at(self) -> datetime:
        return max(part.updated_at for part in self.parts)

    @property
    def data(self) -> bytes:
        """As Nexus writes it, which is what queries read. `contents` has what clients get."""
        return _written.get(self.viewer, self.etag, self.write)


@dataclass(frozen=True)
class PutBody:
    """The body of a PUT: one VCALENDAR, whose entries share one component and one UID."""

    data: bytes
    component: str
    uid: str
    calendar: SourceCalendar
    entries: Sequence[RawComponent]
    # Whether it is an edit of the text that an earlier release served.
    edits_earlier_text: bool = False
    # Whether it came under a Schedule-Tag, so that its sender may have missed people's answers.
    keeps_answers: bool = False

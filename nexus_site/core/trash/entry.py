"""The record that an item is in the trash."""

from datetime import datetime
from typing import ClassVar

from nexus_site.core.changes import PRIOR_LIFETIME
from nexus_site.core.entity import Entity
from nexus_site.core.keys import ordered
from nexus_site.core.repository import Repository
from nexus_site.core.work import Work


class TrashEntry(Entity):
    """Its id begins with the revision of the deletion, so a range of keys is a span of time."""

    TYPE: ClassVar[str] = "TRASH"

    item_type: str
    item_id: str
    title: str

    @property
    def revision(self) -> int:
        return int(self.id.partition("_")[0])

    @property
    def expires_at(self) -> datetime:
        return self.created_at + PRIOR_LIFETIME


trash = Repository(TrashEntry)


def discard(work: Work, entity: Entity, title: str) -> None:
    """Delete an item so that the user can restore it. `work.delete` leaves no entry."""
    work.delete(entity)
    work.save(
        TrashEntry(
            id=f"{ordered(work.revision.number + 1)}_{entity.id}",
            item_type=entity.TYPE,
            item_id=entity.id,
            title=title or "(No title)",
            created_at=work.now,
        )
    )

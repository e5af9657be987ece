"""The scheduling inbox and outbox (RFC 6638, 2), and the iTIP messages that the inbox holds.

A message has been applied to the calendar already, so it only tells a client what has happened.
"""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, ClassVar

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.log import Change
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import in_chunks
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import Collection, CollectionSource, Description, ResourceFormat
from nexus_site.dav.errors import ReadOnly, StaleToken
from nexus_site.dav.resources import Resource
from nexus_site.store import Item

# Each is the name in the address and the resource type.
INBOX, OUTBOX = "schedule-inbox", "schedule-outbox"
SHOWN_FOR = timedelta(days=14)
MAX_MESSAGE_BYTES = 200 * 1024
_SUFFIX = ".ics"


class ScheduleMessage(Entity):
    # The name is short because it takes room on the head of the log.
    TYPE: ClassVar[str] = "INBOX"
    IS_LOGGED = False

    sender_id: str
    uid: str = ""
    # Empty once it is deleted. The log does not name it, so the row stays to tell other devices.
    calendar: str = ""
    written_in: int


class ScheduleMessages(Repository[ScheduleMessage]):
    def encode(self, viewer: Viewer, entity: ScheduleMessage) -> Item:
        expiry = entity.updated_at + 2 * SHOWN_FOR
        return super().encode(viewer, entity) | {"ttl": int(expiry.timestamp())}


messages = ScheduleMessages(ScheduleMessage)
message_kind = Kind(
    messages,
    keeps_history=False,
    is_byproduct=True,
    counts=uncounted,
    not_exported="The events hold all that it says.",
)


def deliver(work: Work, sender_id: str, uid: str, calendar: bytes) -> None:
    """To the inbox of the work's user. The change that it tells of counts without it."""
    if len(calendar) <= MAX_MESSAGE_BYTES:
        own, text = work.personal, calendar.decode()
        written_in = own.revision.number + 1
        own.save(
            ScheduleMessage(sender_id=sender_id, uid=uid, calendar=text, written_in=written_in)
        )


def remove_messages_from(viewer: Viewer, user_id: str, **signal: Any) -> None:
    """Through another viewer, so that the request's own undo stays what it was."""
    own = viewer.refreshed()
    theirs = (each for each in messages.every(own) if each.sender_id == user_id)
    in_chunks(own, [each.id for each in theirs if each.calendar], _remove)
    viewer.refresh()


def _remove(work: Work, id_: str) -> None:
    own = work.personal
    if message := messages.find(own, id_):
        own.save(message.changed(uid="", calendar="", written_in=own.revision.number + 1))


class ScheduleMessageFormat(ResourceFormat):
    component = "VEVENT"
    types = (ScheduleMessage.TYPE,)

    def every(self, viewer: Viewer, collection: Collection) -> Iterable[Resource]:
        return self._shown(viewer, messages.every(viewer))

    def find_many(
        self, viewer: Viewer, collection: Collection, names: Sequence[str]
    ) -> dict[str, Resource]:
        ids = (name.removesuffix(_SUFFIX) for name in names if name.endswith(_SUFFIX))
        found = self._shown(viewer, messages.find_many(viewer, ids).values())
        return {each.name: each for each in found}

    def touched(
        self, viewer: Viewer, collection: Collection, changes: Sequence[Change]
    ) -> Iterable[str]:
        if changes[0].at < viewer.now - SHOWN_FOR:
            raise StaleToken
        return [
            each.id + _SUFFIX
            for each in messages.every(viewer)
            if each.written_in >= changes[0].revision or (each.calendar and _is_old(viewer, each))
        ]

    def remove(self, work: Work, collection: Collection, resource: Resource) -> None:
        _remove(work, resource.parts[0].id)

    def _shown(self, viewer: Viewer, stored: Iterable[ScheduleMessage]) -> Iterable[Resource]:
        return (
            Resource(viewer, it.id + _SUFFIX, self.component, it.uid, [it], it.calendar.encode)
            for it in stored
            if it.calendar and not _is_old(viewer, it)
        )


def _is_old(viewer: Viewer, message: ScheduleMessage) -> bool:
    return message.updated_at < viewer.now - SHOWN_FOR


class MailboxSource(CollectionSource):
    """It stores no description, so listing the home reads nothing for these two."""

    def __init__(self) -> None:
        formats = (ScheduleMessageFormat(),)
        self._both = (
            Collection(
                self, INBOX, INBOX, Description("Inbox"), (), own_formats=formats, mailbox=INBOX
            ),
            Collection(self, OUTBOX, OUTBOX, Description("Outbox"), (), mailbox=OUTBOX),
        )

    def every(self, viewer: Viewer) -> Iterable[Collection]:
        return self._both

    def describe(self, viewer: Viewer, collection: Collection, description: Description) -> None:
        raise ReadOnly("The inbox and the outbox keep no properties.")

"""The iTIP messages that wait to be mailed for a user. They commit with the change they tell of."""

import zlib
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

from django.dispatch import Signal

from calendar_app.invitations.meeting import meeting_id
from calendar_app.invitations.messages import ItipMessage
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.moments import format_moment
from nexus_site.store import Delete, Item, Key, Put, Query

TYPE = "ITIP"
KEPT_FOR = timedelta(days=7)

# Sent inside the commit with the sender's own part of the `work`, so that a timer can join it.
message_stored = Signal()


class OutgoingItip(NamedTuple):
    """One message for one recipient."""

    key: Key
    method: str
    email: str
    name: str
    # The address that stands for the sender in `calendar`: its ORGANIZER, or the one who replies.
    sender_address: str
    meeting_id: str
    # None when it is about the whole event.
    recurrence_id: str | None
    title: str
    is_update: bool
    calendar: bytes
    queued_at: datetime
    # Later than `queued_at` once the mail server has put this recipient off.
    try_at: datetime
    # That of the sender's log. A restore gives the log another.
    epoch: str


def store_message(work: Work, message: ItipMessage, sender_address: str, name: str) -> None:
    """Messages go by commit, and within one by `name`."""
    own, subject = work.personal, message.subject
    # Only a commit that changes an entity moves the revision, and any other follows the last one.
    place = f"{own.revision.number + 1:012}#" if work.edits else f"{own.revision.number:012}#~"
    attributes = {
        "entityType": TYPE,
        "method": message.method,
        "recipients": [[each.email, each.name] for each in message.recipients],
        "waiting": len(message.recipients),
        "senderAddress": sender_address,
        "meetingId": meeting_id(subject),
        "recurrenceId": subject.recurrence_id and format_moment(subject.recurrence_id),
        "title": subject.title,
        "isUpdate": message.is_update,
        "calendar": zlib.compress(message.calendar),
        "epoch": own.revision.epoch,
        "ttl": int((work.now + KEPT_FOR).timestamp()),
    }
    own.write(Put(own.key(f"{TYPE}#{place}{name}").attributes() | attributes))
    message_stored.send(OutgoingItip, work=own)


def waiting_messages(viewer: Viewer) -> Iterator[OutgoingItip]:
    """In the order in which they must be sent."""
    for item in table().query_all(Query.prefix(viewer.personal.partition.key, f"{TYPE}#")):
        yield from _messages_in(item)


def messages_of(work: Work) -> list[OutgoingItip]:
    """Those that this work will store."""
    items = (write.item for write in work.personal.writes if isinstance(write, Put))
    return [each for it in items if it.get("entityType") == TYPE for each in _messages_in(it)]


@rerun_on_clash
def remove_message(message: OutgoingItip) -> None:
    """Once it has been sent, or given up. It is harmless to repeat."""
    if item := table().get(message.key):
        left = [each for each in item["recipients"] if each[0] != message.email]
        unchanged = {"waiting": item["waiting"]}
        rest = item | {"recipients": left, "waiting": len(left)}
        table().transact([Put(rest, unchanged) if left else Delete(message.key, unchanged)])


@rerun_on_clash
def postpone_message(message: OutgoingItip, until: datetime) -> None:
    if item := table().get(message.key):
        times = item.get("tryAt", {}) | {message.email: int(until.timestamp())}
        table().put(item | {"tryAt": times}, {"waiting": item["waiting"]})


def _messages_in(item: Item) -> Iterator[OutgoingItip]:
    calendar, queued = zlib.decompress(item["calendar"]), item["ttl"] - KEPT_FOR.total_seconds()
    for email, name in item["recipients"]:
        yield OutgoingItip(
            key=Key.of(item),
            method=item["method"],
            email=email,
            name=name,
            sender_address=item["senderAddress"],
            meeting_id=item["meetingId"],
            recurrence_id=item.get("recurrenceId"),
            title=item["title"],
            is_update=item["isUpdate"],
            calendar=calendar,
            queued_at=datetime.fromtimestamp(queued, UTC),
            try_at=datetime.fromtimestamp(item.get("tryAt", {}).get(email, queued), UTC),
            epoch=item.get("epoch", ""),
        )

"""Adds messages to a list, a batch at a time. One that the list has already is left as it is."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import NamedTuple

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.mbox import MAX_MESSAGE_BYTES
from mail_app.parsing import ParsedMessage, parse_message
from mail_app.store.batches import MailBatch, writing
from mail_app.store.hooks import MailArrival, mail_arrived
from mail_app.store.joining import (
    MAX_DISCUSSION_MESSAGES,
    DiscussionJoiner,
    named_keys,
    store_discussion,
)
from mail_app.store.pacing import PART_BYTES
from mail_app.store.partitions import bytes_key, log_key
from mail_app.store.quota import refuse_if_full
from mail_app.store.reading import find_discussions, postings_of, stored_discussions
from mail_app.store.rows import Posting, message_key
from mail_app.store.threading import ancestor_keys
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotAllowed
from nexus_site.lib.moments import utc_now
from nexus_site.store import Item, Unavailable

BATCH_MESSAGES = 200
BATCH_BYTES = 4 * 2**20
# A date further ahead would keep its discussion at the top of the list.
_CLOCK_ERROR = timedelta(days=1)


@dataclass
class Added:
    added: int = 0
    known: int = 0
    # Each names its message.
    problems: list[str] = field(default_factory=list)


class _Prepared(NamedTuple):
    posting: Posting
    message: ParsedMessage
    packed: bytes
    problems: tuple[str, ...]


def add_messages(
    viewer: Viewer,
    mailing_list: MailingList,
    raws: Iterable[bytes],
    *,
    is_historic: bool = False,
    import_id: str | None = None,
) -> Added:
    """The right to add, and the room, are checked anew for each batch."""
    result, origin = Added(), {"isHistoric": is_historic, "importId": import_id}
    for some in in_batches(raws):
        now = viewer.whole.refreshed()
        current = writable_list(now, mailing_list.id)
        prepared = list(_prepare(some, result))
        with writing(current) as batch:
            _announce(batch)
            _stage(now.home_of(current), batch, prepared, result, origin)
            batch.commit()
            _announce(batch)
    return result


def writable_list(viewer: Viewer, mailing_list_id: str) -> MailingList:
    mailing_list = mailing_lists.get(viewer, mailing_list_id)
    if not viewer.can_edit(mailing_list):
        raise NotAllowed("You can read this shared list, but not add to it.")
    return mailing_list


def in_batches(raws: Iterable[bytes]) -> Iterator[list[bytes]]:
    some: list[bytes] = []
    size = 0
    for raw in raws:
        some.append(raw)
        size += len(raw)
        if len(some) == BATCH_MESSAGES or size >= BATCH_BYTES:
            yield some
            some, size = [], 0
    if some:
        yield some


def set_subsystems(batch: MailBatch, discussion_key: str, names: Iterable[str]) -> None:
    """Files a stored discussion anew."""
    found = stored_discussions(batch.mailing_list, [discussion_key], batch.get_many)
    for key, postings in postings_of(batch.mailing_list, found.values(), batch.get_many).items():
        store_discussion(batch, key, postings, set(names), found[key], postings)


def _prepare(raws: Sequence[bytes], result: Added) -> Iterator[_Prepared]:
    """All that needs no lease, so that another writer gets a turn meanwhile."""
    date = now = utc_now()
    for raw in raws:
        if len(raw) > MAX_MESSAGE_BYTES:
            limit = f"{MAX_MESSAGE_BYTES // 2**20} MB"
            name = _name_of(parse_message(raw[: 2**16]))
            result.problems.append(f"{name} was left out, since it is over {limit}.")
            continue
        message = parse_message(raw)
        problems = message.problems
        if message.date and message.date > now + _CLOCK_ERROR:
            problems += ("Its date is in the future.",)
        else:
            # A message with no date is taken to be as old as the one before it.
            date = message.date or date
        yield _Prepared(_posting(message, date), message, zlib.compress(raw), problems)


def _posting(message: ParsedMessage, date: datetime) -> Posting:
    return Posting(
        key=message_key(message.message_id),
        message_id=message.message_id,
        subject=message.subject,
        author_name=message.sender.name,
        author_address=message.sender.email,
        time=int(date.timestamp()),
        serial=0,
        ancestors=ancestor_keys(message.references),
    )


def _stage(
    here: Viewer, batch: MailBatch, prepared: list[_Prepared], result: Added, origin: Item
) -> None:
    joiner = DiscussionJoiner(batch, named_keys(each.posting for each in prepared))
    joiner.load(named_keys(it.posting for it in prepared if not joiner.has(it.posting.key)))
    head, taken, size = batch.head, list[str](), 0
    for posting, message, packed, problems in prepared:
        if joiner.has(posting.key):
            result.known += 1
        elif joiner.join(posting._replace(serial=head.serial + len(taken) + 1), message):
            taken.append(posting.key)
            size += len(packed)
            for item in _bytes_items(batch.mailing_list, posting, packed):
                batch.put_ahead(item)
        else:
            result.problems.append(
                f"{_name_of(message)} was left out, since a discussion holds at most"
                f" {MAX_DISCUSSION_MESSAGES:,} messages."
            )
            continue
        # Also of one that is known, since a kill can come between its batch and the report.
        if problems:
            result.problems.append(f"{_name_of(message)} was kept. {' '.join(problems)}")
    if not taken:
        return
    refuse_if_full(here, head.message_count + len(taken), size)
    batch.head = head.changed(
        message_count=head.message_count + len(taken),
        serial=head.serial + len(taken),
        size=head.size + size,
    )
    changes = {each.key: each.merged_keys for each in joiner.stage()}
    batch.log(added=taken, discussions=changes, serial=batch.head.serial, **origin)
    result.added += len(taken)


def _bytes_items(mailing_list: MailingList, posting: Posting, packed: bytes) -> Iterator[Item]:
    starts = range(0, len(packed), PART_BYTES)
    for part, start in enumerate(starts):
        item = {"entityType": "MAIL_MESSAGE", "bytes": packed[start : start + PART_BYTES]}
        facts = {} if part else {"time": posting.time, "size": len(packed), "parts": len(starts)}
        yield bytes_key(mailing_list, posting.key, part).attributes() | item | facts


def _name_of(message: ParsedMessage) -> str:
    return f"“{message.subject[:60] or '(No subject)'}” <{message.message_id[:80]}>"


def _announce(batch: MailBatch) -> None:
    """Sends `mail_arrived` for the batches that it has not been sent for."""
    mailing_list, head = batch.mailing_list, batch.head
    for position in range(head.announced + 1, head.position + 1):
        entry = batch.get(log_key(mailing_list.store_id, position)) or {}
        if entry.get("added") and mail_arrived.has_listeners():
            arrivals, is_historic = _arrivals(mailing_list, entry), entry["isHistoric"]
            answers = mail_arrived.send_robust(
                MailingList, mailing_list=mailing_list, arrivals=arrivals, is_historic=is_historic
            )
            # A receiver's fault must not shut a list for good. Django has logged it.
            for _, error in answers:
                if isinstance(error, Unavailable):
                    raise error
    batch.head = head.changed(announced=head.position)


def _arrivals(mailing_list: MailingList, entry: Item) -> list[MailArrival]:
    found, added = find_discussions(mailing_list, entry["discussions"]), set(entry["added"])
    postings = postings_of(mailing_list, found.values())
    return [
        MailArrival(
            each, [it for it in postings[each.key] if it.key in added], entry["discussions"][key]
        )
        for key, each in found.items()
    ]

"""What is kept about messages and discussions, and how it lies in the table's items."""

import json
import re
import zlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from hashlib import sha256
from typing import NamedTuple, Self

from mail_app.mailing_list import MailingList
from mail_app.store import partitions
from nexus_site.store import Item

KEY = re.compile(r"[0-9a-f]{20}")
POSTINGS_A_PAGE = 50


def message_key(message_id: str) -> str:
    """Of a Message-ID without its brackets. That can hold what a key or an address cannot."""
    return sha256(message_id.encode(errors="replace")).hexdigest()[:20]


class Posting(NamedTuple):
    """A message without its text."""

    key: str
    message_id: str
    subject: str
    author_name: str
    author_address: str
    # Seconds since 1970.
    time: int
    # It rises with each message that the list takes.
    serial: int
    # The keys of the messages that it refers to, nearest first. They need not have arrived.
    ancestors: Sequence[str]

    @property
    def date(self) -> datetime:
        return datetime.fromtimestamp(self.time, UTC)

    @property
    def author(self) -> str:
        return self.author_name or self.author_address


class ThreadNode(NamedTuple):
    posting: Posting
    # The nearest of its ancestors that the list has.
    parent: Posting | None
    # It is never more than `threading.MAX_DEPTH`.
    depth: int
    has_missing_parent: bool


@dataclass(frozen=True)
class Discussion:
    """The messages that references connect. The first in thread order gives it its subject."""

    mailing_list_id: str
    key: str
    root_message_id: str
    subject: str
    author_name: str
    author_address: str
    started_at: datetime
    last_at: datetime
    last_author_name: str
    message_count: int
    author_count: int
    subsystems: tuple[str, ...]
    # The serials and then the times of its messages. Most readers need neither.
    numbers: bytes = field(repr=False)

    @property
    def id(self) -> str:
        return f"{self.mailing_list_id}-{self.key}"

    @cached_property
    def _numbers(self) -> list[int]:
        return array("q", zlib.decompress(self.numbers)).tolist()

    @property
    def serials(self) -> list[int]:
        """In rising order."""
        return self._numbers[: self.message_count]

    @property
    def times(self) -> list[int]:
        """In rising order."""
        return self._numbers[self.message_count :]

    @property
    def page_count(self) -> int:
        return -(-self.message_count // POSTINGS_A_PAGE)

    @classmethod
    def of(
        cls, list_id: str, key: str, thread: Sequence[ThreadNode], subsystems: Iterable[str]
    ) -> Self:
        postings = [node.posting for node in thread]
        root, last = postings[0], max(postings, key=lambda each: (each.time, each.key))
        times = sorted(each.time for each in postings)
        numbers = array("q", [*sorted(each.serial for each in postings), *times])
        return cls(
            mailing_list_id=list_id,
            key=key,
            root_message_id=root.message_id,
            subject=root.subject,
            author_name=root.author_name,
            author_address=root.author_address,
            started_at=datetime.fromtimestamp(times[0], UTC),
            last_at=last.date,
            last_author_name=last.author,
            message_count=len(postings),
            author_count=len({each.author_address.casefold() for each in postings}),
            subsystems=tuple(sorted(subsystems)),
            numbers=zlib.compress(numbers.tobytes()),
        )

    @classmethod
    def from_item(cls, list_id: str, item: Item) -> Self:
        return cls(
            mailing_list_id=list_id,
            key=item["key"],
            root_message_id=item["rootMessageId"],
            subject=item["subject"],
            author_name=item["authorName"],
            author_address=item["authorAddress"],
            started_at=datetime.fromtimestamp(item["startedAt"], UTC),
            last_at=datetime.fromtimestamp(item["lastAt"], UTC),
            last_author_name=item["lastAuthorName"],
            message_count=item["messageCount"],
            author_count=item["authorCount"],
            subsystems=tuple(item["subsystems"]),
            numbers=item["numbers"],
        )

    def item(self, mailing_list: MailingList) -> Item:
        return partitions.discussion_key(mailing_list, self.key).attributes() | {
            "entityType": "MAIL_DISCUSSION",
            "key": self.key,
            "rootMessageId": self.root_message_id,
            "subject": self.subject,
            "authorName": self.author_name,
            "authorAddress": self.author_address,
            "startedAt": int(self.started_at.timestamp()),
            "lastAt": int(self.last_at.timestamp()),
            "lastAuthorName": self.last_author_name,
            "messageCount": self.message_count,
            "authorCount": self.author_count,
            "subsystems": list(self.subsystems),
            "numbers": self.numbers,
        }


def page_item(mailing_list: MailingList, key: str, page: int, postings: Sequence[Posting]) -> Item:
    """One page of a discussion's postings, which are in the order in which they joined it."""
    some = postings[page * POSTINGS_A_PAGE : (page + 1) * POSTINGS_A_PAGE]
    packed = zlib.compress(json.dumps(some, separators=(",", ":")).encode())
    place = partitions.outline_key(mailing_list, key, page).attributes()
    return place | {"entityType": "MAIL_OUTLINE", "postings": packed}


def postings_in(page: Item) -> list[Posting]:
    return [Posting(*each) for each in json.loads(zlib.decompress(page["postings"]))]


def id_item(mailing_list: MailingList, key: str, discussion_key: str, *, is_here: bool) -> Item:
    """Leads from a Message-ID, of a message that is here or only referred to, to its discussion."""
    item = {"entityType": "MAIL_ID", "discussion": discussion_key, "isHere": is_here}
    return partitions.id_key(mailing_list, key).attributes() | item

"""What is stored about series, beside a list's messages. docs/data-model.md describes the rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

from mail_app.mailing_list import MailingList
from mail_app.patches.facts import MessageFacts
from mail_app.patches.series import PatchSeries
from mail_app.patches.trailers import mailbox_of
from mail_app.store.packed import PackedRows
from mail_app.store.partitions import row_key
from nexus_site.core.keys import ordered
from nexus_site.store import Item, Key

ALL = "ALL"
# The discussions that hold no series, and that name someone who has not written in them.
UNANSWERED = "UNANSWERED"
_MAX_LISTED = 200


@dataclass(slots=True)
class ThreadFacts:
    messages: list[MessageFacts]
    # The series that have a message in it.
    series_keys: tuple[str, ...] = ()
    # The names of the rows in `sendings` that list it.
    sendings: tuple[str, ...] = ()


thread_facts = PackedRows("THREAD_FACTS", ThreadFacts)
stored_series = PackedRows("SERIES", PatchSeries)
# By author, number of patches and half hour: the discussions that may hold parts of one series,
# and whether each lacked a patch.
sendings = PackedRows("SENDING", dict[str, bool])
# By what two revisions have in common: the series that have it, and their places in time.
clues = PackedRows("CLUE", dict[str, str])


def digest_of(*parts: object) -> str:
    return sha256(" ".join(map(str, parts)).casefold().encode(errors="replace")).hexdigest()[:20]


def subsystem_index(name: str) -> str:
    return f"SUBSYSTEM.{digest_of(*name.split())}"


def subsystem_mark(name: str) -> str:
    """Shorter than most names, for a row that lists many."""
    return subsystem_index(name)[-10:]


def sent_index(address: str) -> str:
    return f"SENT.{digest_of(mailbox_of(address))}"


def reviewed_index(address: str) -> str:
    return f"REVIEWED.{digest_of(mailbox_of(address))}"


def listed_key(mailing_list: MailingList, index: str, position: str = "") -> Key:
    return row_key(mailing_list, f"LISTED#{index}", f"LISTED#{index}#{position}")


def position_of(series: PatchSeries) -> str:
    return f"{ordered(int(series.date.timestamp()))}#{series.version:03d}#{series.key}"


def series_listings(mailing_list: MailingList, series: PatchSeries) -> Iterator[Item]:
    """The row in `ALL` says who is involved, so that "Needs me" need not read each series."""
    position = position_of(series)
    involved = {
        "named": list(series.named[: _MAX_LISTED * 2]),
        "writers": [mailbox_of(series.author), *series.repliers[:_MAX_LISTED]],
        "subsystems": [subsystem_mark(each) for each in series.subsystems[:2000]],
    }
    yield _listing(mailing_list, ALL, position) | involved
    for index in (
        sent_index(series.author),
        *map(reviewed_index, sorted(series.reviewers)[:_MAX_LISTED]),
        *map(subsystem_index, series.subsystems),
    ):
        yield _listing(mailing_list, index, position)


def discussion_listings(
    mailing_list: MailingList, key: str, messages: Sequence[MessageFacts]
) -> Iterator[Item]:
    """For a discussion with no series."""
    writers = sorted({mailbox_of(each.sender) for each in messages})
    named = sorted({it for each in messages for it in each.named}.difference(writers))
    if named:
        started = ordered(int(min(each.date for each in messages).timestamp()))
        involved = {"named": named[: _MAX_LISTED * 2], "writers": writers[:_MAX_LISTED]}
        yield _listing(mailing_list, UNANSWERED, f"{started}#000#{key}") | involved


def _listing(mailing_list: MailingList, index: str, position: str) -> Item:
    return listed_key(mailing_list, index, position).attributes() | {"entityType": "MAIL_LISTED"}

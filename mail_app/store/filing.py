"""The rows by which discussions are listed: by latest activity, by day, by author, by subsystem."""

from collections.abc import Iterable
from hashlib import sha256

from mail_app.mailing_list import MailingList
from mail_app.store.partitions import row_key
from mail_app.store.rows import Discussion, Posting
from nexus_site.core.keys import ordered
from nexus_site.store import Key

LATEST = "LATEST"
# A discussion has a row here for each day, in UTC, on which it has a message.
DAYS = "DAYS"
DAY_SECONDS = 86_400


def author_index(address_or_name: str) -> str:
    return f"AUTHOR.{_digest(address_or_name)}"


def subsystem_index(name: str) -> str:
    return f"SUBSYSTEM.{_digest(name)}"


def index_key(mailing_list: MailingList, index: str, position: str = "") -> Key:
    return row_key(mailing_list, index, f"FILED#{index}#{position}")


def filed_keys(
    mailing_list: MailingList, discussion: Discussion, postings: Iterable[Posting]
) -> set[Key]:
    authors = {name for it in postings for name in (it.author_address, it.author_name) if name}
    indexes = (LATEST, *map(author_index, authors), *map(subsystem_index, discussion.subsystems))
    times = discussion.times
    last_of_day = {time // DAY_SECONDS: time for time in times}
    places = [*((it, times[-1]) for it in indexes), *((DAYS, it) for it in last_of_day.values())]
    return {
        index_key(mailing_list, index, f"{ordered(time)}#{discussion.key}")
        for index, time in places
    }


def _digest(name: str) -> str:
    return sha256(" ".join(name.casefold().split()).encode(errors="replace")).hexdigest()[:20]

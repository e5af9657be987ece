"""How much guests may book, and how much mail they may cause. All hosts share the counters.

A counter commits with what it counts, so a refused booking costs nothing, and many that are sent
at once get no further than one by one.
"""

from collections.abc import Mapping
from math import ceil
from typing import NamedTuple

from nexus_site.accounts.credentials import digest
from nexus_site.core.work import Work
from nexus_site.lib.errors import RateLimited
from nexus_site.store import Key, Put

_HOUR, _DAY = 3600, 24 * 3600


class GuestLimit(NamedTuple):
    name: str
    most: int
    # It starts again this long after the first that it counted.
    seconds: int
    refusal: str = ""


BY_CLIENT = GuestLimit("CLIENT", 60, _HOUR, "Too many bookings have come from your network.")
BY_CLIENT_ON_PAGE = GuestLimit("CLIENT_PAGE", 50, _DAY, BY_CLIENT.refusal)
BY_GUEST = GuestLimit("GUEST", 40, _DAY, "This e-mail address has made too many bookings.")
BY_PAGE = GuestLimit("PAGE", 200, _DAY, "This page has taken too many bookings for now.")
# Nothing proves that the address is the guest's own, so past this it is sent nothing.
MAIL_TO_GUEST = GuestLimit("MAIL", 10, _DAY)


def count_booking(work: Work, page_id: str, client: str, email: str) -> None:
    """For a new booking or a move. Raises `RateLimited`."""
    subjects = {
        BY_CLIENT: client,
        BY_CLIENT_ON_PAGE: f"{client} {page_id}",
        BY_GUEST: _mailbox(email),
        BY_PAGE: page_id,
    }
    count_against(work, subjects)


def count_against(work: Work, subjects: Mapping[GuestLimit, str]) -> None:
    """Counts one for each limit's subject. Raises `RateLimited`."""
    work.fetch(_key(limit, subject) for limit, subject in subjects.items())
    for limit, subject in subjects.items():
        if seconds := _count(work, limit, subject):
            wait = f"{ceil(seconds / _HOUR)} hours" if seconds > _HOUR else "an hour"
            raise RateLimited(f"{limit.refusal} Try again in {wait}.", seconds)


def may_mail(work: Work, email: str) -> bool:
    """Counts one message, if there is room for it."""
    return not _count(work, MAIL_TO_GUEST, _mailbox(email))


def _count(work: Work, limit: GuestLimit, subject: str) -> int:
    """Returns the seconds to wait, and counts one if there are none."""
    key, now = _key(limit, subject), int(work.now.timestamp())
    stored = work.fetch([key]).get(key)
    is_running = stored is not None and stored["ttl"] > now
    tries, ends = (stored["tries"], stored["ttl"]) if stored and is_running else (0, 0)
    if tries >= limit.most:
        return ends - now
    counter = {"entityType": "THROTTLE", "tries": tries + 1, "ttl": ends or now + limit.seconds}
    unchanged = {"tries": stored["tries"] if stored else None}
    work.write_beside_log(Put(key.attributes() | counter, unchanged))
    return 0


def _key(limit: GuestLimit, subject: str) -> Key:
    return Key("THROTTLE", f"BOOKING#{limit.name}#{digest(subject)}")


def _mailbox(email: str) -> str:
    """Many providers deliver to one inbox whatever the case, the dots and the +tag."""
    name, _, domain = email.lower().partition("@")
    return f"{name.partition('+')[0].replace('.', '')}@{domain}"

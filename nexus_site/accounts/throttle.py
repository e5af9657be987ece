"""Slows down guessing. The counters are in the table, so every process and host shares them."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from django.utils.crypto import salted_hmac

from nexus_site.accounts.credentials import digest
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.accounts.user import folded
from nexus_site.core.connection import table
from nexus_site.lib.errors import RateLimited
from nexus_site.store import Delete, Item, Key, Put, Query

_PARTITION = "THROTTLE"
_FIRST_WAIT_SECONDS = 30
_FORGOTTEN_AFTER_SECONDS = 3600


class Limit(NamedTuple):
    """After the free tries, each one must wait twice as long as the last, up to a ceiling."""

    counter: str
    free_tries: int
    longest_wait_seconds: int
    # Whether the counter is one person's alone, so that their success can clear it.
    is_personal: bool = False

    @property
    def key(self) -> Key:
        return Key(_PARTITION, self.counter)

    def seconds_to_wait(self, counter: Item | None) -> int:
        if counter is None or counter["tries"] < self.free_tries:
            return 0
        wait = _FIRST_WAIT_SECONDS * 2 ** (counter["tries"] - self.free_tries)
        return int(counter["lastAt"] + min(wait, self.longest_wait_seconds) - int(time.time()))


def for_password(name: str, address: str, browser: str | None) -> list[Limit]:
    """A browser that has signed in before counts apart, so no stranger can lock it out."""
    own = Limit(_of_name(name) + digest(browser or address), 8, 15 * 60, is_personal=True)
    if browser:
        return [own]
    return [own, Limit(f"{_of_name(name)}ALL", 30, 60), Limit(f"ADDRESS#{digest(address)}", 30, 60)]


def for_token(name: str, address: str) -> list[Limit]:
    """Apart from passwords, so that a device with a wrong token never bars the login page."""
    return [
        Limit(f"{_of_name(name)}TOKEN#{digest(address)}", 8, 15 * 60),
        Limit(f"ADDRESS#{digest(address)}#TOKEN", 30, 60),
    ]


def for_wrong_token(name: str, token: str) -> Limit:
    """Its digest is keyed and short, because what was sent may be the user's password."""
    short = salted_hmac("wrong token", token, algorithm="sha256").hexdigest()[:6]
    return Limit(f"{_of_name(name)}WRONG#{short}", 8, 15 * 60)


def for_sign_up(address: str) -> list[Limit]:
    return [Limit(f"SIGN_UP#{digest(address)}", 10, 15 * 60)]


def for_reset_mail(name: str, address: str) -> list[Limit]:
    return [
        Limit(f"{_of_name(name)}RESET", 3, 15 * 60),
        Limit(f"RESET#{digest(address)}", 10, 15 * 60),
    ]


def for_verification_mail(user_id: str, email: str) -> list[Limit]:
    """Anyone can type a stranger's address, so that has a counter too."""
    return [
        Limit(f"VERIFICATION#{user_id}", 5, 15 * 60),
        Limit(f"VERIFICATION#{digest(email.lower())}", 5, 15 * 60),
    ]


def for_test_message(user_id: str) -> list[Limit]:
    return [Limit(f"TEST_MESSAGE#{user_id}", 20, 60)]


def for_invitations(user_id: str) -> list[Limit]:
    return [Limit(f"INVITATION#{user_id}", 60, 15 * 60)]


def for_unknown_names(user_id: str) -> list[Limit]:
    """An invitation tells whether a name exists, so guesses have a lower limit."""
    return [Limit(f"INVITATION#{user_id}#UNKNOWN", 20, 15 * 60)]


@rerun_on_clash
def spend(limits: Sequence[Limit]) -> None:
    """Count a try before it is made, so that many sent at once get no further than one by one."""
    counters = check(limits)
    table().transact([_counted(limit.key, counters.get(limit.key)) for limit in limits])


def check(limits: Sequence[Limit]) -> dict[Key, Item]:
    """Refuse if a try must wait, without counting one. Gives the counters."""
    counters = table().batch_get(limit.key for limit in limits)
    seconds = max(limit.seconds_to_wait(counters.get(limit.key)) for limit in limits)
    if seconds > 0:
        raise RateLimited(f"Too many tries. Try again in {_in_words(seconds)}.", seconds)
    return counters


def has_counted(limit: Limit) -> bool:
    return table().get(limit.key) is not None


@rerun_on_clash
def refund(limits: Sequence[Limit]) -> None:
    """Take back a try that succeeded."""
    shared = table().batch_get(limit.key for limit in limits if not limit.is_personal).values()
    writes = [Put(c | {"tries": max(c["tries"] - 1, 0)}, {"tries": c["tries"]}) for c in shared]
    table().transact([*writes, *(Delete(limit.key) for limit in limits if limit.is_personal)])


def lift_from_name(name: str) -> None:
    _forget(_of_name(name))


def lift_from_addresses() -> None:
    _forget("ADDRESS#")


def _counted(key: Key, counter: Item | None) -> Put:
    now = int(time.time())
    if counter:
        tries = counter["tries"]
        return Put(counter | {"tries": tries + 1, "lastAt": now}, {"tries": tries})
    first = {"tries": 1, "lastAt": now, "ttl": now + _FORGOTTEN_AFTER_SECONDS}
    return Put(key.attributes() | {"entityType": "THROTTLE"} | first, {"tries": None})


def _forget(prefix: str) -> None:
    for counter in table().query_all(Query.prefix(_PARTITION, prefix)):
        table().delete(Key.of(counter))


def _of_name(name: str) -> str:
    """By name and not by user, so that a name which does not exist behaves the same."""
    return f"NAME#{digest(folded(name))}#"


def _in_words(seconds: int) -> str:
    if seconds > 90:
        return f"{math.ceil(seconds / 60)} minutes"
    return "a second" if seconds == 1 else f"{seconds} seconds"

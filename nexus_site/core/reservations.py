"""Gives a slow commit its turn.

Every commit is conditional on its partition's head, so a use case that takes longer than the gap
between other commits would lose every time. It reserves the revision, and the others wait.
"""

import time
from contextlib import suppress
from datetime import timedelta

from nexus_site.core.account import Account
from nexus_site.core.connection import table
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.store import ConditionFailed, Contended, Unavailable

# A reservation that a crash has left behind holds the others up for no longer than this.
LIFETIME = timedelta(seconds=8)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.002, 0.05


def reserve(account: Account, holder: str) -> bool:
    """False if another commit or reservation came first."""
    reserved = account.revision.changed(reserved_by=holder, reserved_until=utc_now() + LIFETIME)
    try:
        table().put(reserved.item(account.partition.key), account.revision.unchanged)
    except (ConditionFailed, Contended):
        return False
    account.partition = account.partition.at(reserved)
    return True


def release(account: Account, holder: str) -> None:
    """For a use case that ends with no change. A change clears the reservation by itself."""
    if account.revision.reserved_by != holder:
        return
    with suppress(ConditionFailed, Contended, NotFound, Unavailable):
        # Signing in or out rewrites the head, and keeps the reservation.
        account.refresh()
        head = account.revision
        if head.reserved_by == holder:
            free = head.changed(reserved_by=None, reserved_until=None)
            table().put(free.item(account.partition.key), head.unchanged)
            account.partition = account.partition.at(free)


def wait_for_turn(account: Account, holder: str) -> None:
    # The monotonic clock bounds the wait where the hosts' clocks differ.
    deadline, pause = time.monotonic() + LIFETIME.total_seconds(), _FIRST_PAUSE_SECONDS
    while _is_reserved_by_another(account, holder) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        account.refresh()


def _is_reserved_by_another(account: Account, holder: str) -> bool:
    until = account.revision.reserved_until
    return until is not None and until > utc_now() and account.revision.reserved_by != holder

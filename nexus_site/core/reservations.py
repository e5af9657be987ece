"""Gives a slow commit its turn.

Every commit is conditional on its partition's head, so a use case that takes longer than the gap
between other commits would lose every time. It reserves the revision, and the others wait.
"""

import time
from contextlib import suppress
from datetime import timedelta

from nexus_site.core.connection import table
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.store import ConditionFailed, Contended, Unavailable

# A reservation that a crash has left behind holds the others up for no longer than this.
LIFETIME = timedelta(seconds=8)
_FIRST_PAUSE_SECONDS, _LONGEST_PAUSE_SECONDS = 0.002, 0.05


def reserve(viewer: Viewer, holder: str) -> bool:
    """False if another commit or reservation came first."""
    reserved = viewer.revision.changed(reserved_by=holder, reserved_until=utc_now() + LIFETIME)
    try:
        table().put(reserved.item(viewer.partition.key), viewer.revision.unchanged)
    except (ConditionFailed, Contended):
        return False
    viewer.partition = viewer.partition.at(reserved)
    return True


def release(viewer: Viewer, holder: str) -> None:
    """For a use case that ends with no change. A change clears the reservation by itself."""
    if viewer.revision.reserved_by != holder:
        return
    with suppress(ConditionFailed, Contended, NotFound, Unavailable):
        # Signing in or out rewrites the head, and keeps the reservation.
        viewer.refresh()
        head = viewer.revision
        if head.reserved_by == holder:
            free = head.changed(reserved_by=None, reserved_until=None)
            table().put(free.item(viewer.partition.key), head.unchanged)
            viewer.partition = viewer.partition.at(free)


def wait_for_turn(viewer: Viewer, holder: str) -> None:
    # The monotonic clock bounds the wait where the hosts' clocks differ.
    deadline, pause = time.monotonic() + LIFETIME.total_seconds(), _FIRST_PAUSE_SECONDS
    while _is_reserved_by_another(viewer, holder) and time.monotonic() < deadline:
        time.sleep(pause)
        pause = min(pause * 2, _LONGEST_PAUSE_SECONDS)
        viewer.refresh()


def _is_reserved_by_another(viewer: Viewer, holder: str) -> bool:
    until = viewer.revision.reserved_until
    return until is not None and until > utc_now() and viewer.revision.reserved_by != holder

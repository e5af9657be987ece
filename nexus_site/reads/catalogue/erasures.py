"""Clears what is left on each host's disk once text has been deleted for good."""

import logging
import os
import time
from pathlib import Path

from django.conf import settings

from nexus_site.core.connection import table
from nexus_site.reads.catalogue import files
from nexus_site.store import Key, Query, StoreError

logger = logging.getLogger(__name__)

SWEEP_EVERY_SECONDS = 30
_PARTITION = "ERASURES"
_KEPT_SECONDS = 7 * 24 * 3600
# Allows for clocks that differ, and for a notice that was slow to be written.
_OVERLAP_SECONDS = 60


def forget_user(user_id: str) -> None:
    """Drops the user's catalogue here at once, and on other hosts at their next sweep."""
    files.remove_files(user_id)
    if _has_other_hosts():
        now = int(time.time())
        notice = {"entityType": "ERASURE", "userId": user_id, "ttl": now + _KEPT_SECONDS}
        table().put(Key(_PARTITION, f"{now:012}#{user_id}").attributes() | notice)
    table().erase_remnants()


class Sweeper:
    """Every process has one, since a host may run only a worker, or only the web server."""

    def __init__(self) -> None:
        self._due_at = 0.0
        self._seen: set[str] = set()

    def sweep_if_due(self, **_: object) -> None:
        if time.monotonic() >= self._due_at:
            self._due_at = time.monotonic() + SWEEP_EVERY_SECONDS
            self.sweep()

    def sweep(self) -> None:
        try:
            table().erase_remnants()
            if _has_other_hosts():
                self._follow_notices()
        except (StoreError, OSError) as error:
            logger.warning("What deleted text has left on disk could not be cleared: %s", error)

    def _follow_notices(self) -> None:
        mark, now = Path(settings.NEXUS_DATA_DIR, "swept"), time.time()
        since = int(mark.stat().st_mtime) - _OVERLAP_SECONDS if mark.exists() else 0
        if now - since > _KEPT_SECONDS:
            # Notices may have expired while this host was off.
            files.remove_files("*")
        notices = table().query_all(Query(_PARTITION, low=f"{since:012}"))
        owners = {notice["SK"]: notice["userId"] for notice in notices}
        for name in owners.keys() - self._seen:
            files.remove_files(owners[name])
        self._seen = set(owners)
        mark.touch()
        os.utime(mark, (now, now))


def _has_other_hosts() -> bool:
    return bool(settings.NEXUS_STORE == "dynamodb")

"""When a worker last ran. It is kept apart from the timers, so that writing it wakes nobody."""

from datetime import datetime, timedelta

from nexus_site.core.connection import table
from nexus_site.lib.moments import format_moment, utc_now
from nexus_site.store import Key

EVERY = timedelta(seconds=30)
_SILENT_AFTER = 3 * EVERY
_KEY = Key("SITE", "WORKER")


def beat() -> None:
    table().put(_KEY.attributes() | {"entityType": "HEARTBEAT", "at": format_moment(utc_now())})


def last_beat() -> datetime | None:
    item = table().get(_KEY)
    return datetime.fromisoformat(item["at"]) if item else None


def is_recent(beat_at: datetime | None) -> bool:
    return beat_at is not None and utc_now() - beat_at < _SILENT_AFTER

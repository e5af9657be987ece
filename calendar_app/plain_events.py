"""Most of a year is plain events, which can be counted without being decoded."""

from collections.abc import Iterable
from datetime import date, datetime, timedelta, tzinfo
from math import ceil
from typing import NamedTuple

from calendar_app.event import Event, EventStatus
from nexus_site.store import Item

_SECOND, _MINUTE, _DAY = timedelta(seconds=1), timedelta(minutes=1), timedelta(days=1)


class PlainEvent(NamedTuple):
    """A single event that takes some time within one day, and has no tags."""

    calendar_id: str
    day: date
    minutes: int


def split_plain(items: Iterable[Item], zone: tzinfo) -> tuple[list[PlainEvent], list[Item]]:
    """The plain events, and the items that are anything else."""
    plain, others = [], []
    for item in items:
        if event := _plain(item, zone):
            plain.append(event)
        else:
            others.append(item)
    return plain, others


def _plain(item: Item, zone: tzinfo) -> PlainEvent | None:
    if item["entityType"] != Event.TYPE or item.get("status") == EventStatus.CANCELLED:
        return None
    if item.get("tags") or not item["startUtc"].endswith("Z"):
        return None
    start, end = datetime.fromisoformat(item["startUtc"]), datetime.fromisoformat(item["endUtc"])
    day = start.astimezone(zone).date()
    if not (start < end < start + _DAY and (end - _SECOND).astimezone(zone).date() == day):
        return None
    return PlainEvent(item["calendarId"], day, ceil((end - start) / _MINUTE))

"""The small values that an event's times are made of."""

from collections.abc import Mapping
from datetime import UTC, datetime, timedelta, tzinfo

from pydantic import Field

from nexus_site.core.entity import Value
from nexus_site.lib.fields import AnyMoment, Line
from nexus_site.lib.moments import (
    FIRST_YEAR,
    LAST_YEAR,
    Moment,
    is_instant,
    resolve,
    wall_clock,
)
from nexus_site.lib.zones import zone_named

MAX_LENGTH_DAYS = 200 * 366


class Duration(Value):
    """RFC 5545 3.3.6: days follow the wall clock, and seconds are elapsed time."""

    days: int = Field(default=0, ge=0, le=MAX_LENGTH_DAYS)
    seconds: int = Field(default=0, ge=0, le=MAX_LENGTH_DAYS * 86400)

    def after(self, start: Moment, zone: tzinfo) -> Moment:
        if self.days and is_instant(start):
            start = resolve(wall_clock(start, zone) + timedelta(self.days), zone)
        else:
            start += timedelta(self.days)
        return start + timedelta(seconds=self.seconds)


class ExtraDate(Value):
    """An RDATE. It has an end of its own when it was given as a PERIOD."""

    start: AnyMoment
    end: AnyMoment | None = None


class Move(Value):
    """Where occurrences went when their series was split or moved, so that addresses can follow."""

    # The series that has them now: a new one after a split, and otherwise the same.
    master_id: str
    # The first recurrence id that went. None is all of them.
    since: AnyMoment | None = None
    # The zone that the series had, and how far they moved on its wall clock.
    tzid: Line | None = None
    days: int = 0
    seconds: int = 0
    # A rule that goes by months moves each occurrence by about that many days.
    is_approximate: bool = False

    def applied_to(self, moment: Moment, definitions: Mapping[str, str]) -> datetime | None:
        """The new wall-clock time of a recurrence id, or None if it stayed."""
        zone = zone_named(self.tzid, definitions) if self.tzid else UTC
        wall = wall_clock(moment, zone)
        if self.since and wall < wall_clock(self.since, zone):
            return None
        moved = wall + timedelta(self.days, self.seconds)
        return moved if FIRST_YEAR <= moved.year <= LAST_YEAR else None

"""The month from which a guest picks a day, and then a time."""

from calendar import Calendar, day_name, monthrange
from collections import defaultdict
from dataclasses import dataclass
from datetime import date, datetime

from calendar_app.booking.booking import Booking
from calendar_app.booking.guest_clock import GuestClock
from calendar_app.booking.hosts import PublicPage
from calendar_app.booking.slots import bookable_period, free_slots
from nexus_site.lib.moments import DAY, Window

# How far the first view looks for a month that has a free time.
_MONTHS_TRIED = 3
_ALTERNATIVE_DAYS, _MOST_ALTERNATIVES = 31, 200


@dataclass(frozen=True)
class GuestMonth:
    first: date
    today: date
    first_weekday: int
    starts: dict[date, list[datetime]]
    chosen: date | None
    # A day of each neighbouring month, if that can be booked.
    previous: date | None
    next: date | None

    @property
    def weeks(self) -> list[list[date]]:
        return Calendar(self.first_weekday).monthdatescalendar(self.first.year, self.first.month)

    @property
    def weekdays(self) -> list[str]:
        return [day_name[(self.first_weekday + number) % 7] for number in range(7)]


def month_for(
    public: PublicPage, clock: GuestClock, asked: date | None, moving: Booking | None
) -> GuestMonth:
    """With no day asked for, it opens on the first free one."""
    earliest, latest = map(clock.date_of, bookable_period(public))
    day = max(earliest, min(asked or earliest, latest))
    for _ in range(_MONTHS_TRIED):
        first, length = day.replace(day=1), monthrange(day.year, day.month)[1]
        starts = _starts_by_day(public, Window(first, length, clock.zone), clock, moving)
        day = first + length * DAY
        if starts or asked or day > latest:
            break
    return GuestMonth(
        first=first,
        today=clock.date_of(public.owner.now),
        first_weekday=clock.first_weekday,
        starts=starts,
        chosen=asked if asked in starts else min(starts, default=None),
        previous=(first - DAY).replace(day=1) if first > earliest else None,
        next=day if day <= latest else None,
    )


def is_on_offer(public: PublicPage, start: datetime, moving: Booking | None) -> bool:
    day = Window(start.date(), 1, GuestClock().zone)
    return any(slot.start == start for slot in free_slots(public, day, moving=moving))


def alternatives(
    public: PublicPage, clock: GuestClock, gone: datetime | None, moving: Booking | None
) -> list[datetime]:
    """The free times nearest to one that has gone, in order."""
    earliest, latest = bookable_period(public)
    near = max(earliest, min(gone or earliest, latest))
    window = Window(clock.date_of(near) - 7 * DAY, _ALTERNATIVE_DAYS, clock.zone)
    starts = (slot.start for slot in free_slots(public, window, moving=moving))
    return sorted(sorted(starts, key=lambda start: abs(start - near))[:_MOST_ALTERNATIVES])


def _starts_by_day(
    public: PublicPage, window: Window, clock: GuestClock, moving: Booking | None
) -> dict[date, list[datetime]]:
    found = defaultdict(list)
    for slot in free_slots(public, window, moving=moving):
        if not (moving and slot.start == moving.start_utc):
            found[clock.date_of(slot.start)].append(slot.start)
    return dict(found)

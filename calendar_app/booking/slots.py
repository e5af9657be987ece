"""The times that a page offers. Showing them and taking one both go through `open_slots`."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import NamedTuple

from calendar_app.booking.booking import BookedTime, Booking
from calendar_app.booking.hosts import PublicPage, hosts_of
from calendar_app.booking.page import BookingPage, HostRule
from calendar_app.booking.repositories import booked_times
from calendar_app.event import Event
from calendar_app.kinds.timeline import in_calendars, takes_up_time
from calendar_app.occurrences import EventRow
from nexus_site.core.entry import Entry, EntrySource, LeftOut
from nexus_site.core.preferences import WorkingHours
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.planned_work import TimeSpan, planned_work
from nexus_site.lib.moments import DAY, Window, local_date, resolve
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near

_MINUTE = timedelta(minutes=1)
# Work that is due this long after a page's last day is still protected from its bookings.
_DEADLINES_BEYOND = 14 * DAY


class OpenSlot(NamedTuple):
    start: datetime
    end: datetime
    # The hosts who are free for it. A guest is never shown these.
    host_ids: tuple[str, ...]


def free_slots(
    public: PublicPage, window: Window, *, moving: Booking | None = None
) -> list[OpenSlot]:
    """Those that start in the window, which can be in any zone. The earliest is first."""
    return open_slots(public, hosts_for(public, moving), window.start, window.end, moving)


def hosts_for(public: PublicPage, moving: Booking | None) -> list[Viewer]:
    """A booking that moves keeps its hosts, so it needs every one of them."""
    hosts = hosts_of(public)
    if moving and not {host.user_id for host in hosts}.issuperset(moving.host_ids):
        return []
    return hosts


def bookable_period(public: PublicPage) -> TimeSpan:
    """Slots start from the first of these instants, and before the second."""
    page, owner = public.page, public.owner
    last_day = owner.today + page.horizon_days * DAY
    return owner.now + page.notice_minutes * _MINUTE, resolve(last_day + DAY, owner.zone)


def open_slots(
    public: PublicPage,
    hosts: Sequence[Viewer],
    start: datetime,
    end: datetime,
    moving: Booking | None = None,
) -> list[OpenSlot]:
    """Those that start from `start` and before `end`. `moving` does not stand in its own way."""
    page, zone = public.page, public.owner.zone
    earliest, latest = bookable_period(public)
    start, end = max(start, earliest), min(end, latest)
    if start >= end or not hosts:
        return []
    days = [_HostDays(public, host, start, end, moving) for host in hosts]
    full = _full_days(page, zone, (held for each in days for held in each.held))
    days = [each for each in days if not moving or each.host.user_id in moving.host_ids]

    def on_offer(host_days: _HostDays) -> list[TimeSpan]:
        spans = (span for span in host_days.grid() if start <= span[0] < end)
        return [span for span in spans if not (full and local_date(span[0], zone) in full)]

    if page.host_rule is HostRule.ALL or moving:
        spans = on_offer(days[0])
        for each in days:
            spans = each.free_among(spans)
        return [OpenSlot(*span, tuple(each.host.user_id for each in days)) for span in spans]
    free: dict[TimeSpan, tuple[str, ...]] = {}
    for each in days:
        for span in each.free_among(on_offer(each)):
            free[span] = (*free.get(span, ()), each.host.user_id)
    return [OpenSlot(*span, host_ids) for span, host_ids in sorted(free.items())]


def _full_days(page: BookingPage, zone: tzinfo, held: Iterable[BookedTime]) -> set[date]:
    if page.daily_cap is None:
        return set()
    starts = {each.booking_id: each.start_utc for each in held if each.page_id == page.id}
    counts = Counter(local_date(start, zone) for start in starts.values())
    return {day for day, count in counts.items() if count >= page.daily_cap}


class _HostDays:
    """One host's hours and commitments around some slots."""

    def __init__(
        self,
        public: PublicPage,
        host: Viewer,
        start: datetime,
        end: datetime,
        moving: Booking | None,
    ) -> None:
        self.page, self.host, self._moving = public.page, host, moving
        is_owner = host.user_id == public.owner.user_id
        self._calendar_ids = self.page.busy_calendar_ids if is_owner else None
        self._hours = self.page.hours or host.preferences.working_hours
        self._hours_zone = public.owner.zone if self.page.hours else host.zone
        # A day either side covers a slot's length, its buffers and the day that a cap counts.
        first, last = local_date(start, host.zone) - DAY, local_date(end, host.zone) + DAY
        self._last_due = None
        if self.page.protects_deadlines:
            by = bookable_period(public)[1] + _DEADLINES_BEYOND
            self._last_due = planned_work().last_deadline(host, start, by)
        if self._last_due:
            first, last = min(first, host.today), max(last, local_date(self._last_due, host.zone))
        self._window = Window(first, (last - first).days + 1, host.zone)
        self._periods = list(_periods(self._hours, start - DAY, end + DAY, self._hours_zone))
        held = booked_times.around(host, self._window.start, self._window.end + DAY)
        self.held = [each for each in held if not (moving and each.booking_id == moving.id)]

    def grid(self) -> list[TimeSpan]:
        """Steps are elapsed time, so a day on which the clocks change has more slots or fewer."""
        length = self.page.minutes * _MINUTE
        step = (self.page.step_minutes or self.page.minutes) * _MINUTE
        starts = {
            opens + number * step
            for opens, closes in self._periods
            for number in range((closes - opens - length) // step + 1)
        }
        return [(start, start + length) for start in sorted(starts)]

    def free_among(self, spans: Sequence[TimeSpan]) -> list[TimeSpan]:
        hours, page = _Stretches(self._periods), self.page
        if not (spans := [span for span in spans if hours.hold(*span)]):
            return []
        is_chosen = self._calendar_ids is not None
        rows = rows_near(self.host, self._window, only_bookings=True)
        entries, left_out = agenda_of(self.host, rows, self._window, only_bookings=True)
        entries = self._without_moving(entries)
        held = [(each.start_utc, each.end_utc) for each in self.held]
        unknown = list(self._unknown(left_out))
        events = (it for it in entries if it.is_busy and not it.is_block)
        taken = [*self._chosen_events(rows)] if is_chosen else [*map(self._span, events), *unknown]
        blocks = planned_work().fixed_blocks(self.host, entries)
        busy = _Stretches([*taken, *held, *map(self._span, blocks)])
        # Two buffers may share time, but no meeting lies in another's buffer.
        buffered = _Stretches(_with_buffers(it.start_utc, it.end_utc, it) for it in self.held)
        spans = [
            span
            for span in spans
            if not (busy.touch(*_with_buffers(*span, page)) or buffered.touch(*span))
        ]
        if not (spans and self._last_due):
            return spans
        away = [*held, *unknown]
        return planned_work().spare_among(self.host, spans, self._last_due, entries, away)

    def _chosen_events(self, rows: Sequence[EntrySource]) -> Iterator[TimeSpan]:
        """The chosen calendars count whether or not they are shown, or block time elsewhere."""
        events = (row for row in rows if isinstance(row, EventRow))
        ids = set(self._calendar_ids or ())
        chosen = in_calendars(events, ids)
        entries, left_out = agenda_of(self.host, chosen, self._window, with_hidden=True)
        for entry in self._without_moving(entries):
            if isinstance(entry.source, Event | EventRow) and takes_up_time(entry.source):
                yield self._span(entry)
        yield from self._unknown(left_out)

    def _without_moving(self, entries: list[Entry]) -> list[Entry]:
        """Each host's copy of its event has the same UID."""
        if (moving := self._moving) is None:
            return entries
        there = (it for it in entries if it.start == moving.start_utc)
        own = [it for it in there if getattr(it.entity, "uid", None) == moving.uid]
        return [entry for entry in entries if not any(entry is each for each in own)]

    def _unknown(self, left_out: LeftOut) -> Iterator[TimeSpan]:
        """What could not be worked out must not pass for free."""
        return ((cut.since, self._window.end) for cut in left_out.cuts if cut.item.is_busy)

    def _span(self, entry: Entry) -> TimeSpan:
        return resolve(entry.start, self._window.zone), resolve(entry.end, self._window.zone)


def _with_buffers(start: datetime, end: datetime, terms: BookingPage | BookedTime) -> TimeSpan:
    return start - terms.buffer_before_minutes * _MINUTE, end + terms.buffer_after_minutes * _MINUTE


def _periods(
    hours: WorkingHours, start: datetime, end: datetime, zone: tzinfo
) -> Iterator[TimeSpan]:
    first = local_date(start, zone)
    for day in Window(first, (local_date(end, zone) - first).days + 1, UTC).dates:
        midnight = datetime.combine(day, time.min)
        for period in hours:
            if period.weekday == day.weekday():
                opens, closes = period.from_minute * _MINUTE, period.until_minute * _MINUTE
                yield resolve(midnight + opens, zone), resolve(midnight + closes, zone)


class _Stretches:
    """Spans joined where they touch, so that one search answers for each slot."""

    def __init__(self, spans: Iterable[TimeSpan]) -> None:
        self._starts: list[datetime] = []
        self._ends: list[datetime] = []
        for start, end in sorted(span for span in spans if span[0] < span[1]):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def touch(self, start: datetime, end: datetime) -> bool:
        index = bisect_right(self._ends, start)
        return index < len(self._ends) and self._starts[index] < end

    def hold(self, start: datetime, end: datetime) -> bool:
        index = bisect_right(self._starts, start) - 1
        return index >= 0 and end <= self._ends[index]

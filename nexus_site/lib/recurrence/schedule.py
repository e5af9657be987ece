"""When a series occurs: its start, its rule and its extra dates, less its exclusions."""

import heapq
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property
from itertools import groupby

from nexus_site.lib.moments import DAY, LAST_YEAR, Moment, is_day, is_instant, resolve, wall_clock
from nexus_site.lib.recurrence.budget import spend
from nexus_site.lib.recurrence.pattern import (
    SHORT_PERIODS,
    DayTimes,
    Pattern,
    PlainPattern,
    is_plain,
    second_of_day,
)
from nexus_site.lib.recurrence.rule import Rule, refusal

# How far a search for the next time goes, and how long a COUNT rule can run.
SEARCH_YEARS = 200
# An EXRULE can exclude everything, so a search gives up after this many starts in a row.
MAX_RULED_OUT = 5000
_MOST_DAYS_LOOKED_AT = 60
SECOND = timedelta(seconds=1)
END_OF_TIME = datetime(LAST_YEAR, 12, 30)


class Schedule:
    """The starts of a series, in order, each in the form of `start` (instants are in UTC).

    The rule runs on the wall clock of `zone`. For a floating or all-day series, `zone` is the
    viewer's, and serves only to compare it with instants. The start is always the first
    occurrence. A time that the clocks skip moves later by the gap, and one that they repeat means
    the first (RFC 5545 3.3.5). Pass a stored `count_ends_at` to save counting up to it.
    """

    def __init__(
        self,
        start: Moment,
        zone: tzinfo,
        rule: Rule | None = None,
        rdates: Iterable[Moment] = (),
        exdates: Iterable[Moment] = (),
        *,
        count_ends_at: Moment | None = None,
        exrules: Iterable[Rule] = (),
    ) -> None:
        self._zone = zone
        self._is_all_day, self._is_zoned = is_day(start), is_instant(start)
        self._wall_start = wall_clock(start, zone)
        self._start = self._point(start)
        if rule and self._is_all_day:
            rule = replace(rule, hours=frozenset(), minutes=frozenset(), seconds=frozenset())
        self._rule = rule
        self._plain = (
            PlainPattern(rule, self._wall_start.date()) if rule and is_plain(rule) else None
        )
        self._stored_count_end = count_ends_at
        self._listed = sorted({self._start, *map(self._listed_point, rdates)})
        exdates = list(exdates)
        spend(40 + 3 * (len(self._listed) + len(exdates)))
        self._excluded_days = {moment for moment in exdates if is_day(moment)}
        self._excluded = {self._listed_point(moment) for moment in exdates if not is_day(moment)}
        self._exclusions = [self._exclusion(start, each) for each in exrules]

    def between(self, low: Moment, high: Moment) -> Iterator[Moment]:
        """The starts from `low` up to but not including `high`, made as they are asked for."""
        last = self._point(high) - timedelta.resolution
        return map(self._moment, self._points(self._point(low), last))

    def is_surely_empty(self, low: date, high: date) -> bool:
        """A quick look at the days in UTC from `low` to `high`. False means that it may not be."""
        # A day in the zone can be the one before or after the day in UTC.
        low, high = low - DAY, high + DAY
        # A longer search belongs under the limit on work.
        if self._plain is None or (high - low).days > _MOST_DAYS_LOOKED_AT:
            return False
        if self._listed[-1].date() >= low and self._listed[0].date() <= high:
            return False
        return not any(self._plain.days(low, high))

    def after(self, moment: Moment) -> Moment | None:
        """The first start later than the moment."""
        return self.first_from(self._point(moment).replace(microsecond=0) + SECOND)

    def first_from(self, moment: Moment) -> Moment | None:
        return next(self.onwards(moment), None)

    def onwards(self, moment: Moment) -> Iterator[Moment]:
        """The starts from the moment on, as far as a search goes."""
        low = self._point(moment)
        horizon = self._point(_years_after(max(low, self._start)))
        return map(self._moment, self._points(low, max(horizon, self._listed[-1])))

    def fits(self, wall: datetime) -> bool:
        """Whether the rule's pattern has this wall-clock time, wherever the series ends."""
        return any(self._days(wall, wall))

    def wall_time_of(self, start: Moment) -> datetime:
        """The time that the rule names for a start, even if the clocks skip that time."""
        point = self._point(start)
        if point == self._start:
            return self._wall_start
        *skipped, shown = self._readings(point)
        named = (wall for wall in skipped if wall < shown and self._point(wall) == point)
        return next(filter(self.fits, named), shown)

    def count_before(self, wall: datetime) -> int:
        """How much of a COUNT is used up before a wall-clock time that follows the start."""
        days = self._days(self._wall_start + SECOND, wall - SECOND)
        return 1 + sum(len(times) for _, times in days)

    def includes(self, moment: Moment) -> bool:
        point = self._point(moment)
        return any(self._points(point, point))

    def is_ruled_out(self, moment: Moment) -> bool:
        """Whether an EXRULE (RFC 2445, 4.8.5.2) gives this time."""
        point = self._point(moment)
        return any(each._gives(point) for each in self._exclusions)

    def last(self) -> Moment | None:
        """The final start. None if the series is endless, or if every start is excluded."""
        if self.is_endless:
            return None
        sources = reversed(self._listed), self._ruled_backwards()
        finals = (next(self._kept(points), None) for points in sources)
        found = max(filter(None, finals), default=None)
        return found and self._moment(found)

    @property
    def is_endless(self) -> bool:
        return self._rule is not None and not (self._rule.count or self._rule.until)

    @property
    def ends_before_it_starts(self) -> bool:
        return self._rule_end < self._start

    @property
    def upper_bound(self) -> Moment | None:
        """No start is later than this. Unlike `last`, it needs no search."""
        return None if self.is_endless else self._moment(max(self._rule_end, self._listed[-1]))

    @cached_property
    def count_ends_at(self) -> Moment | None:
        """The last start of a COUNT rule. Excluded starts count, and extra dates do not."""
        if not (self._rule and self._rule.count):
            return None
        return self._stored_count_end or self._moment(self._point(self._nth(self._rule.count)))

    def check_repeats(self) -> None:
        """Refuse a rule that the user cannot have meant."""
        if not self._rule:
            return
        if self._is_all_day and self._rule.frequency in SHORT_PERIODS:
            raise refusal("Something that lasts all day can repeat once a day at most.")
        if self.ends_before_it_starts:
            raise refusal("The repeat ends before it starts.")
        if self._nth(2) == self._wall_start:
            raise refusal("No date after the start fits this repeat rule.")

    # Inside, every start is a "point": a UTC datetime in a zoned series, and otherwise a naive one.

    def _point(self, moment: Moment) -> datetime:
        return resolve(moment, self._zone) if self._is_zoned else wall_clock(moment, self._zone)

    def _moment(self, point: datetime) -> Moment:
        return point.date() if self._is_all_day else point

    def _listed_point(self, moment: Moment) -> datetime:
        """An extra or excluded date in another form than the start is read as it is written."""
        if not isinstance(moment, datetime) or self._is_all_day:
            moment = datetime.combine(moment, self._wall_start.time())
        return self._point(moment if self._is_zoned else moment.replace(tzinfo=None))

    def _points(self, low: datetime, high: datetime) -> Iterator[datetime]:
        spend(25)
        listed = self._listed[bisect_left(self._listed, low) : bisect_right(self._listed, high)]
        ruled = self._ruled(max(low, self._start), min(high, self._rule_end))
        merged = heapq.merge(listed, ruled) if listed else ruled
        return self._kept(point for point, _ in groupby(merged))

    def _kept(self, points: Iterable[datetime]) -> Iterator[datetime]:
        kept = filter(self._is_kept, points)
        return self._not_ruled_out(kept) if self._exclusions else kept

    def _not_ruled_out(self, points: Iterable[datetime]) -> Iterator[datetime]:
        in_a_row = 0
        for point in points:
            in_a_row = in_a_row + 1 if self.is_ruled_out(point) else 0
            if in_a_row > MAX_RULED_OUT:
                return
            if not in_a_row:
                yield point

    def _exclusion(self, start: Moment, rule: Rule) -> "Schedule":
        """Unlike a series, it has the start only if its rule gives that."""
        exclusion = Schedule(start, self._zone, rule)
        if rule.count and not exclusion.fits(self._wall_start):
            return Schedule(start, self._zone, replace(rule, count=rule.count + 1))
        return exclusion

    def _gives(self, point: datetime) -> bool:
        spend(25)
        return self._start <= point <= self._rule_end and any(self._ruled(point, point))

    def _is_kept(self, point: datetime) -> bool:
        spend(8)
        if self._excluded_days and wall_clock(point, self._zone).date() in self._excluded_days:
            return False
        return point not in self._excluded

    def _ruled(self, low: datetime, high: datetime) -> Iterator[datetime]:
        if low > high:
            return iter(())
        if self._plain:
            return self._plainly_ruled(self._plain, low, high)
        walls = self._walls(min(self._readings(low)), max(self._readings(high)))
        points = _instants_in_order(walls, self._zone) if self._is_zoned else walls
        return (point for point in points if low <= point <= high)

    def _plainly_ruled(
        self, pattern: PlainPattern, low: datetime, high: datetime
    ) -> Iterator[datetime]:
        start, zone = self._wall_start, self._zone if self._is_zoned else None
        at = time(start.hour, start.minute, start.second, 0, zone)
        # A day in the zone can be the one before or after the day in UTC.
        for day in pattern.days(low.date() - DAY, high.date() + DAY):
            spend(6)
            point = datetime.combine(day, at)
            point = point.astimezone(UTC) if zone else point
            if low <= point <= high and day not in self._excluded_days:
                yield point

    def _readings(self, point: datetime) -> list[datetime]:
        """What a clock may show at the point, given that it may have just been changed."""
        if not self._is_zoned:
            return [point]
        return [wall_clock(point - DAY, self._zone) + DAY, wall_clock(point, self._zone)]

    def _walls(self, low: datetime, high: datetime) -> Iterator[datetime]:
        for day, times in self._days(low, high):
            if day not in self._excluded_days:
                midnight = datetime.combine(day, time.min)
                for second in times:
                    spend(6)
                    yield midnight + SECOND * second

    def _days(self, low: datetime, high: datetime) -> Iterator[DayTimes]:
        first, last = low.date(), high.date()
        for day, times in self._pattern.days(first, last) if self._pattern else ():
            if self._is_all_day:
                times = [0]
            if day in (first, last):
                begin = bisect_left(times, second_of_day(low)) if day == first else 0
                end = bisect_right(times, second_of_day(high)) if day == last else None
                times = times[begin:end]
                spend(len(times) // 200)
            if times:
                yield day, times

    def _nth(self, number: int) -> datetime:
        """The wall-clock time of the rule's nth start, or of its last if it has fewer."""
        remaining, day, second = (
            number - 1,
            self._wall_start.date(),
            second_of_day(self._wall_start),
        )
        later = self._days(self._wall_start + SECOND, _years_after(self._wall_start))
        while remaining and (found := next(later, None)):
            day, times = found
            taken = min(remaining, len(times))
            remaining, second = remaining - taken, times[taken - 1]
        return datetime.combine(day, time.min) + SECOND * second

    def _ruled_backwards(self) -> Iterator[datetime]:
        end = max(self._readings(self._rule_end))
        for year in range(end.year, max(self._wall_start.year, end.year - SEARCH_YEARS) - 1, -1):
            low = max(self._wall_start, datetime(year, 1, 1))
            high = min(end, datetime(year + 1, 1, 1) - SECOND)
            for day, times in reversed(list(self._days(low, high))):
                midnight = datetime.combine(day, time.min)
                for second in () if day in self._excluded_days else reversed(times):
                    if (point := self._point(midnight + SECOND * second)) <= self._rule_end:
                        yield point

    @cached_property
    def _pattern(self) -> Pattern | None:
        return Pattern(self._rule, self._wall_start) if self._rule else None

    @cached_property
    def _rule_end(self) -> datetime:
        """The rule gives nothing after this point."""
        if not self._rule:
            return self._start
        until = self._rule.until and self._until_as_time(self._rule.until)
        return min(map(self._point, filter(None, (END_OF_TIME, until, self.count_ends_at))))

    def _until_as_time(self, until: Moment) -> datetime:
        """RFC 5545 wants UNTIL in the form of the start, but common programs write others."""
        if self._is_all_day and isinstance(until, datetime):
            until = day_meant_by(until)
        if not isinstance(until, datetime):
            return datetime.combine(until, time(23, 59, 59))
        return until if self._is_zoned else until.replace(tzinfo=None)


def day_meant_by(until: datetime) -> date:
    """The last day of an all-day series, from its local start or end written in UTC.

    The writer's zone is unknown, so take the one from UTC-10 to UTC+13 in which it is midnight.
    """
    if until.tzinfo and until.second == 0 and until.minute % 15 == 0:
        return (until + timedelta(hours=13)).date()
    if until.tzinfo and until.second == 59:
        return (until + SECOND + timedelta(hours=13) - DAY).date()
    return until.date()


def _years_after(moment: datetime) -> datetime:
    return min(moment.replace(tzinfo=None) + timedelta(366 * SEARCH_YEARS), END_OF_TIME)


def _instants_in_order(walls: Iterable[datetime], zone: tzinfo) -> Iterator[datetime]:
    """A time that the clocks skip lands among later ones, so it waits for its turn."""
    waiting: list[datetime] = []
    for wall in walls:
        instant = wall.replace(tzinfo=zone).astimezone(UTC)
        heapq.heappush(waiting, instant)
        if wall_clock(instant, zone) == wall:
            while waiting and waiting[0] <= instant:
                yield heapq.heappop(waiting)
    yield from sorted(waiting)

"""The three kinds of time value, and the range of local days that a view covers."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from functools import cached_property

from pydantic_core import to_jsonable_python

# An instant (an aware datetime), a floating time (a naive one) or a whole day (a date).
# Floating times and days mean the same wall-clock value wherever the user is.
Moment = date | datetime

# The margins keep every offset and day step clear of Python's own limits.
FIRST_YEAR, LAST_YEAR = 1000, 9000
DAY = timedelta(days=1)
_UP_TO_SECONDS = len("2027-03-22T09:00:00")


def utc_now() -> datetime:
    return datetime.now(UTC)


def is_day(moment: Moment) -> bool:
    return not isinstance(moment, datetime)


def is_floating(moment: Moment) -> bool:
    return isinstance(moment, datetime) and moment.tzinfo is None


def is_instant(moment: Moment) -> bool:
    return isinstance(moment, datetime) and moment.tzinfo is not None


def parse_moment(text: str) -> Moment:
    """Read ISO 8601: a date, a time with no offset (floating), or an instant."""
    try:
        moment = stored_moment(text)
    except ValueError:
        raise ValueError(
            "Use a date like 2027-03-22 or a time like 2027-03-22T09:00:00Z."
        ) from None
    return normalised(moment)


def stored_moment(text: str) -> Moment:
    """Read what `format_moment` wrote, with no checks."""
    return datetime.fromisoformat(text) if text[10:] else date.fromisoformat(text)


def normalised(moment: Moment) -> Moment:
    """The form that is stored: whole seconds, and instants in UTC."""
    if not FIRST_YEAR <= moment.year <= LAST_YEAR:
        raise ValueError(f"Use a year from {FIRST_YEAR} to {LAST_YEAR}.")
    if not isinstance(moment, datetime):
        return moment
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    return moment.replace(microsecond=0) if moment.microsecond else moment


def format_moment(moment: Moment) -> str:
    if not isinstance(moment, datetime):
        return moment.isoformat()
    if moment.tzinfo is None:
        return moment.isoformat()[:_UP_TO_SECONDS]
    # A week writes hundreds of these, and `isoformat` takes over twice as long with a zone.
    text: str = to_jsonable_python(moment.astimezone(UTC))
    return text[:_UP_TO_SECONDS] + "Z"


def resolve(moment: Moment, zone: tzinfo) -> datetime:
    """The instant, in UTC, at which the moment begins for someone in the zone."""
    if type(moment) is datetime and moment.tzinfo is UTC:
        return moment
    if not isinstance(moment, datetime):
        moment = datetime.combine(moment, time.min)
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def wall_clock(moment: Moment, zone: tzinfo) -> datetime:
    """What a clock in the zone shows when the moment begins."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time.min)
    if moment.tzinfo is None:
        return moment
    # A page does this thousands of times, and `replace(tzinfo=None)` takes thrice as long.
    local = moment.astimezone(zone)
    return datetime.combine(local, local.time())


def local_date(moment: Moment, zone: tzinfo) -> date:
    if not isinstance(moment, datetime):
        return moment
    return (moment.astimezone(zone) if moment.tzinfo else moment).date()


def week_start(day: date, first_weekday: int) -> date:
    return day - DAY * ((day.weekday() - first_weekday) % 7)


@dataclass(frozen=True)
class Window:
    """Consecutive days as they pass in one zone."""

    first: date
    days: int
    zone: tzinfo

    @cached_property
    def dates(self) -> list[date]:
        return [self.first + DAY * offset for offset in range(self.days)]

    @cached_property
    def start(self) -> datetime:
        return resolve(self.first, self.zone)

    @cached_property
    def end(self) -> datetime:
        return resolve(self.first + DAY * self.days, self.zone)

    def overlaps(self, start: Moment, end: Moment) -> bool:
        """Ends are exclusive, but something with no length counts where it starts."""
        begins = resolve(start, self.zone)
        return begins < self.end and (begins >= self.start or resolve(end, self.zone) > self.start)

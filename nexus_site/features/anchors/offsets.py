"""The time that lies an offset away from a start, and that offset in words."""

from datetime import datetime, timedelta, tzinfo

from nexus_site.core.preferences import MINUTES_A_DAY
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, is_day, is_instant, normalised, resolve, wall_clock
from nexus_site.web.formats import lead_time
from nexus_site.web.snoozing import MORNING

UNITS = {"week": 7 * MINUTES_A_DAY, "day": MINUTES_A_DAY, "hour": 60, "minute": 1}


def offset_from(start: Moment, minutes: int, zone: tzinfo, *, needs_time: bool = False) -> Moment:
    """Whole days keep the time on the clock when the clocks change. Hours are elapsed time."""
    offset, is_whole_days = timedelta(minutes=minutes), minutes % MINUTES_A_DAY == 0
    moment: Moment
    if is_day(start) and is_whole_days:
        moment = datetime.combine(start + offset, MORNING) if needs_time else start + offset
    elif not is_instant(start):
        moment = wall_clock(start, zone) + offset
    elif minutes and is_whole_days:
        moment = resolve(wall_clock(start, zone) + offset, zone)
    else:
        moment = start + offset
    try:
        return normalised(moment)
    except ValueError as error:
        raise InvalidInput(str(error), "anchor") from None


def in_largest_unit(minutes: int) -> tuple[int, str]:
    """The size of an offset, such as 2 and "day"."""
    unit = next(unit for unit, length in UNITS.items() if minutes % length == 0)
    return (abs(minutes) // UNITS[unit], unit) if minutes else (0, "day")


def offset_in_words(minutes: int) -> str:
    """2 days before, 1 h after, or At the start."""
    if not minutes:
        return "At the start"
    return f"{lead_time(abs(minutes))} {'before' if minutes < 0 else 'after'}"

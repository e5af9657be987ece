"""When a routine may be planned. It is seldom work, so it can reach past the working hours."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta

from nexus_site.core.preferences import WorkingHours
from nexus_site.features.availability.routines import DayQuota, Routine
from nexus_site.lib.moments import Window, resolve
from tasks_app.planning.free_time import working_time
from tasks_app.planning.intervals import MINUTE, Interval, joined

# A block that starts within this of its liked time is still at that time of day.
LEEWAY = timedelta(hours=1)


def routine_time(
    routine: Routine,
    quotas: Sequence[DayQuota],
    week: Window,
    hours: Mapping[str | None, WorkingHours],
) -> list[Interval]:
    """Its space's hours or the working hours, and on any day the time around its liked one."""
    has_own_hours = routine.space_id is not None and routine.space_id in hours
    usual = hours[routine.space_id if has_own_hours else None]
    spans = working_time(usual, week)
    if (at := routine.liked_time) is not None:
        spans += (_around(day, at, routine.minutes, week) for day in week.dates)
    elif usual and not has_own_hours:
        spans += _on_days_off(usual, quotas, week)
    return joined(spans)


def _around(day: date, at: time, minutes: int, week: Window) -> Interval:
    liked = resolve(datetime.combine(day, at), week.zone)
    return Interval(liked - LEEWAY, min(liked + LEEWAY + MINUTE * minutes, week.end))


def _on_days_off(
    usual: WorkingHours, quotas: Sequence[DayQuota], week: Window
) -> Iterator[Interval]:
    """Where the working days are too few, the others get the hours of the first of them."""
    worked = {period.weekday for period in usual}
    first = [period for period in usual if period.weekday == min(worked)]
    for days, wanted in quotas:
        off = {day.weekday() for day in days} - worked
        if wanted > len(days) - len(off):
            lent = (period.changed(weekday=weekday) for weekday in off for period in first)
            yield from working_time(tuple(lent), week)

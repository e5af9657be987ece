"""How events are searched, and which occurrence stands for a series among the results."""

from collections.abc import Iterator
from datetime import UTC, date, timedelta
from itertools import islice

from calendar_app.event import Event
from calendar_app.occurrences import last_end
from nexus_site.core.capabilities import Searchable, SearchPeriod
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import LAST_YEAR, Moment, local_date, resolve

# An override can take its occurrence out of the period, so one candidate may not be enough.
_CANDIDATES = 3


def searchable_event(event: Event) -> Searchable:
    return Searchable(
        title=event.title,
        text=f"{event.location}\n{event.description}",
        at=event.start_utc,
        until=_until(event),
        tags=event.tags,
        part_of=event.master_id if event.is_attached else None,
        container=event.calendar_id,
    )


def starts_to_show(viewer: Viewer, master: Event, period: SearchPeriod) -> Iterator[Moment]:
    """The next starts, then the last, then the first in the period. Some may lie outside it."""
    schedule, zone = master.schedule(viewer.zone), viewer.zone
    now = resolve(viewer.today, zone) if master.is_all_day else viewer.now
    since = resolve(period.since or master.start_utc, zone)
    yield from islice(schedule.onwards(max(now, since)), _CANDIDATES)
    if last := schedule.last():
        yield last
    yield from islice(schedule.onwards(since), _CANDIDATES)


def is_within(viewer: Viewer, start: Moment, period: SearchPeriod) -> bool:
    day = local_date(start, viewer.zone)
    return (period.since or day) <= day and (period.before is None or day < period.before)


def _until(event: Event) -> Moment:
    if event.is_master:
        return last_end(event) or date(LAST_YEAR, 1, 1)
    # The end is exclusive.
    return resolve(event.end_utc, UTC) - timedelta(seconds=event.end_utc > event.start_utc)

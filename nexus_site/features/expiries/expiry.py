"""An expiry date, and how it shows on the calendar, on Today and in a history."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Generic, NamedTuple

from nexus_site.core.capabilities import Timeline
from nexus_site.core.entry import Entry
from nexus_site.core.history_words import Phrase, say
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.repository import E
from nexus_site.core.viewer import Viewer
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import DAY, Window
from nexus_site.web import formats
from nexus_site.web.day_sources import DayLine, DaySource

_MOST_NAMED = 3


class Expiring(NamedTuple):
    title: str
    day: date
    # None is no notification.
    notice_days: int | None


Expiries = Callable[[E], Iterable[Expiring]]


@dataclass(frozen=True)
class ExpiryTimeline(Timeline[E], Generic[E]):
    """What of one item expires on one day is one entry."""

    expiries: Expiries[E]

    def entries(self, viewer: Viewer, entities: Sequence[E], window: Window) -> Iterator[Entry]:
        for entity in entities:
            near = [it for it in self.expiries(entity) if window.overlaps(it.day, it.day + DAY)]
            for day in sorted({each.day for each in near}):
                title = headline([each for each in near if each.day == day])
                url = kind_of(entity).reference(viewer, entity).url
                yield Entry(entity, entity.id, title, day, day + DAY, url, Color.ORANGE)


class ExpirySource(DaySource):
    def __init__(self, type_name: str) -> None:
        self.type = type_name

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterator[DayLine]:
        kind = kind_named(self.type)
        for entry in entries:
            reference = kind.reference(viewer, entry.entity)
            label = reference.title if kind.container else kind.label
            yield DayLine(entry, icon=reference.icon, label=label)


def headline(expiries: Sequence[Expiring]) -> str:
    """Passport expires, or Passport, Visa expire."""
    names, rest = ", ".join(it.title for it in expiries[:_MOST_NAMED]), expiries[_MOST_NAMED:]
    if rest:
        names += f" and {len(rest)} more"
    return f"{names} {'expires' if len(expiries) == 1 else 'expire'}"


def expiry_words(
    viewer: Viewer, before: Expiring | None, after: Expiring | None
) -> Iterator[Phrase]:
    if before and not after:
        yield say("{} no longer expires", before.title)
    elif after and not (before and before.day == after.day):
        yield say("{} set to expire on {}", after.title, formats.full_day(after.day, viewer))
    elif before and after and before.notice_days != after.notice_days:
        yield say("Reminder for {} changed", after.title)

"""What an item looks like on a calendar or an agenda, whatever its kind."""

from dataclasses import dataclass
from typing import Any

from nexus_site.core.entity import Entity
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment, format_moment, is_day


# Not frozen, since that makes each of a page's hundreds five times as slow to build.
@dataclass(slots=True, unsafe_hash=True)
class Entry:
    entity: Entity
    # What the entry opens. For a changed occurrence this is the series' id, not the entity's.
    id: str
    title: str
    # Instants in UTC, or dates with an exclusive end. Floating times are already resolved.
    start: Moment
    end: Moment
    url: str
    color: Color
    recurrence_id: str | None = None
    location: str = ""
    calendar_id: str = ""
    tags: frozenset[str] = frozenset()
    is_repeating: bool = False
    is_done: bool = False
    is_cancelled: bool = False
    is_tentative: bool = False
    # In a calendar that the user has switched off.
    is_hidden: bool = False
    # It takes up its time, so nothing is planned there.
    is_busy: bool = False
    # Where a POST ticks or unticks it, for entries that have a checkbox.
    tick_url: str = ""
    # Where a POST gives it new times, for entries that can be dragged.
    move_url: str = ""
    # What that POST must name. For an occurrence it is the series' version, not the entity's.
    move_version: int = 0
    # Where a POST takes it off the calendar, for entries that have no panel of their own.
    remove_url: str = ""
    # The time of a repeat that comes next, if that is passed over with the rest of its day.
    first_skipped: Moment | None = None

    @property
    def is_all_day(self) -> bool:
        return is_day(self.start)

    def as_json(self) -> dict[str, Any]:
        return {
            "type": self.entity.TYPE,
            "id": self.id,
            "recurrenceId": self.recurrence_id,
            "title": self.title,
            "isAllDay": self.is_all_day,
            "startUtc": format_moment(self.start),
            "endUtc": format_moment(self.end),
        }

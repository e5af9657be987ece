"""How each kind of item takes part in the Today page. Apps add to it in `AppConfig.ready`."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, NamedTuple

from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound
from nexus_site.lib.markdown import ChecklistProgress
from nexus_site.lib.moments import Window


@dataclass(frozen=True)
class DayLine:
    """An entry, with what its row shows and offers besides."""

    entry: Entry
    # The item that the row opens, if that is not the entry's own: a time block's task.
    owner: Entity | None = None
    # Left empty by an entry that has a checkbox.
    icon: str = ""
    # Its calendar, its first label or its kind, with the colour of the dot if it has one.
    label: str = ""
    label_color: str = ""
    priority: str = ""
    # Left empty by the usual priority, which orders rows but goes without saying.
    priority_color: str = ""
    effort_minutes: int | None = None
    checklist: ChecklistProgress | None = None
    is_blocked: bool = False
    # The moment by which something is to be done, not time that is set aside.
    is_deadline: bool = False
    # Where a POST of its version finishes it, for entries that have no checkbox.
    done_url: str = ""
    # A dialog that asks until when.
    snooze_url: str = ""
    can_move_to_today: bool = False
    # The user may view its item, but not change it.
    is_fixed: bool = False
    # Words for the column of times, in place of the entry's own.
    time: str = ""
    # Words under the title, such as how far the item has got.
    remark: str = ""


class DayCard(NamedTuple):
    template: str
    # The template has it as `card`.
    context: Mapping[str, Any]
    # At the end of the day's list rather than beside it, where a narrow window has no room.
    is_in_list: bool = False


class DaySource:
    """An app subclasses this for a kind, and overrides what applies."""

    type: str
    # The filter that shows it, such as "tasks". Without one, it shows only under All.
    group = ""
    # Heads what `happened` gives.
    past_heading = ""
    # Heads what `checklist` gives.
    checklist_heading = ""

    def lines(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterable[DayLine]:
        """For the kind's entries on the timeline."""
        return ()

    def overdue(self, viewer: Viewer) -> Iterable[DayLine]:
        """What was due before today and is still open."""
        return ()

    def happened(self, viewer: Viewer, day: Window) -> Iterable[DayLine]:
        """What the user did on a past day. Each entry starts when they did it."""
        return ()

    def checklist(self, viewer: Viewer, day: date) -> Iterable[DayLine]:
        """What is to be ticked off at any time of the page's first day, in its own order."""
        return ()

    def cards(self, viewer: Viewer, day: date) -> Iterable[DayCard]:
        """What else belongs to the day."""
        return ()

    def move_to_today(self, work: Work, item_id: str) -> None:
        raise NotFound


_sources: dict[str, DaySource] = {}


def add_day_source(source: DaySource) -> None:
    _sources[source.type] = source


def day_sources() -> Mapping[str, DaySource]:
    return _sources


def day_groups() -> list[str]:
    """The page can be narrowed to each of these."""
    return list(dict.fromkeys(source.group for source in _sources.values() if source.group))

"""What a meeting would do to someone's plan, for apps that offer their time to others."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from datetime import datetime

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.web.offers import ToastOffer

# A start and an exclusive end, in UTC.
TimeSpan = tuple[datetime, datetime]


class PlannedWork(ABC):
    """The entries are what `agenda_of` gives with `only_bookings`."""

    @abstractmethod
    def fixed_blocks(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterable[Entry]:
        """The time blocks among the entries that no plan would move."""

    @abstractmethod
    def last_deadline(self, viewer: Viewer, after: datetime, by: datetime) -> datetime | None:
        """Of the open work that is due between these instants."""

    @abstractmethod
    def spare_among(
        self,
        viewer: Viewer,
        spans: Sequence[TimeSpan],
        last_deadline: datetime,
        entries: Sequence[Entry],
        away: Sequence[TimeSpan],
    ) -> list[TimeSpan]:
        """Those that could each hold a meeting, with nothing late that is now in time.

        The spans are in order. The entries run from today to the deadline, and `away` is more
        time that is taken.
        """

    @abstractmethod
    def replan_offer(self, viewer: Viewer, meeting: TimeSpan) -> ToastOffer | None:
        """If the meeting covers time blocks."""


_planners: list[PlannedWork] = []


def set_planned_work(planner: PlannedWork) -> None:
    _planners[:] = [planner]


def planned_work() -> PlannedWork:
    return _planners[0]

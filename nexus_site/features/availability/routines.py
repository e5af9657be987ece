"""Routines: items of any app that ask the planner for one block on each of some days."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import NamedTuple

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.lib.moments import Window


class DayQuota(NamedTuple):
    """So many of these days are to have a block."""

    days: Set[date]
    wanted: int


@dataclass(frozen=True)
class Routine:
    type: str
    id: str
    title: str
    minutes: int
    # They share no day. A week that lies in two months can have one for each.
    quotas: Sequence[DayQuota]
    # Those in the week that are not done.
    blocks: Sequence[ReservedTime] = ()
    # New blocks keep their distance from these.
    done_days: Set[date] = frozenset()
    # It takes this space's hours, if the space has its own.
    space_id: str | None = None
    liked_time: time | None = None


class RoutineSource(ABC):
    # The type of its routines, and the heading above them in a proposal.
    type: str
    heading: str
    # It takes a block's id.
    unpin_route: str

    @abstractmethod
    def is_used(self, viewer: Viewer) -> bool:
        """It reads nothing."""

    @abstractmethod
    def routines(self, viewer: Viewer, week: Window, entries: Sequence[Entry]) -> Iterable[Routine]:
        """What each still needs in the week. Its blocks are among the entries, which go further."""

    @abstractmethod
    def save_block(
        self,
        work: Work,
        routine_id: str,
        block_id: str | None,
        span: tuple[datetime, datetime],
        *,
        is_pinned: bool,
    ) -> None:
        """With no `block_id`, the block is new."""

    @abstractmethod
    def delete_block(self, work: Work, block_id: str) -> None: ...


_sources: dict[str, RoutineSource] = {}


def add_routine_source(source: RoutineSource) -> None:
    _sources[source.type] = source


def routine_source(type_name: str) -> RoutineSource:
    return _sources[type_name]


def routine_sources(viewer: Viewer) -> list[RoutineSource]:
    return [source for source in _sources.values() if source.is_used(viewer)]


def routines_in(viewer: Viewer, week: Window, entries: Sequence[Entry]) -> list[Routine]:
    sources = routine_sources(viewer)
    return [each for source in sources for each in source.routines(viewer, week, entries)]

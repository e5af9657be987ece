"""Tells those who offer the user's time which of it the tasks can do without."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.features.availability.planned_work import PlannedWork, TimeSpan
from nexus_site.lib.moments import local_date
from nexus_site.web.offers import ToastOffer
from tasks_app.models.block import TimeBlock
from tasks_app.planning.intervals import MINUTE, Interval
from tasks_app.planning.offers import offer_to_replan_around
from tasks_app.planning.planner import SpareTime
from tasks_app.planning.situation import PlanScope, Situation
from tasks_app.planning.workload import open_tasks, unplannable_tasks


class PlannedTasks(PlannedWork):
    def fixed_blocks(self, viewer: Viewer, entries: Sequence[Entry]) -> Iterable[Entry]:
        blocks = [(it, it.source) for it in entries if it.is_block and it.is_busy]
        shared = unplannable_tasks(viewer) if blocks and viewer.shared else ()
        lent = {task.id for task in shared if task.shared_space_id}
        for entry, block in blocks:
            is_lent = isinstance(block, TimeBlock) and block.task_id in lent
            is_loose = isinstance(block, ReservedTime) and not block.is_pinned
            if is_lent or not is_loose or entry.start < viewer.now:
                yield entry

    def last_deadline(self, viewer: Viewer, after: datetime, by: datetime) -> datetime | None:
        zone = viewer.zone
        deadlines = (each.task.deadline(zone) for each in open_tasks(viewer) if each.task.due_utc)
        # A meeting's buffer can reach back before a deadline that the meeting itself follows.
        after -= MINUTE * viewer.preferences.buffer_minutes
        return max((each for each in deadlines if each and after < each <= by), default=None)

    def spare_among(
        self,
        viewer: Viewer,
        spans: Sequence[TimeSpan],
        last_deadline: datetime,
        entries: Sequence[Entry],
        away: Sequence[TimeSpan],
    ) -> list[TimeSpan]:
        days = (local_date(last_deadline, viewer.zone) - viewer.today).days + 1
        scope = PlanScope(viewer.today, away=tuple(Interval(*it) for it in away), days=max(days, 7))
        spare = SpareTime(Situation(viewer, scope, entries).problem)
        buffer = MINUTE * viewer.preferences.buffer_minutes
        meetings = [Interval(start - buffer, end + buffer) for start, end in spans]
        return [(start + buffer, end - buffer) for start, end in _spared(spare, meetings)]

    def replan_offer(self, viewer: Viewer, meeting: TimeSpan) -> ToastOffer | None:
        return offer_to_replan_around(viewer, Interval(*meeting))


def _spared(spare: SpareTime, meetings: Sequence[Interval]) -> Iterator[Interval]:
    """If there is room for several at once there is room for each, so most are never tried."""
    if spare.has_room_for(meetings):
        yield from meetings
    elif half := len(meetings) // 2:
        yield from _spared(spare, meetings[:half])
        yield from _spared(spare, meetings[half:])

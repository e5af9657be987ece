"""How a week stands, by sums alone: cheap enough for the tray, which comes with every week."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.entry import Entry, EntryMark
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window, resolve
from tasks_app.models.block import unplanned_minutes
from tasks_app.models.task import Task
from tasks_app.planning.free_time import SpaceHours, busy_time, minutes_within, span_of
from tasks_app.planning.intervals import Interval, joined, minutes_in, without
from tasks_app.planning.workload import OpenTask


class Shortage(NamedTuple):
    """What is due with this task or before it needs more than is free by then."""

    task: Task
    needed: int
    free: int


class Outlook(NamedTuple):
    planned: int
    free: int
    # What the tasks that are due by the week's end still need, with those that they wait for.
    needed: int
    shortage: Shortage | None
    overdue: list[Task]
    # These are not due yet, but have a block after that, or cannot start before.
    late: list[Task]
    missed_blocks: int
    clashing_blocks: int

    @property
    def short(self) -> int:
        return self.shortage.needed - self.shortage.free if self.shortage else 0


class _Due(NamedTuple):
    by: datetime
    # The task whose date this is, and the one that must be done by then: itself or a blocker.
    dated: Task
    open_task: OpenTask


def outlook_for(
    viewer: Viewer, week: Window, workload: Sequence[OpenTask], entries: Sequence[Entry]
) -> Outlook:
    now, hours = viewer.now, SpaceHours(viewer)
    blocks = [entry for entry in entries if entry.is_block]
    clashing = {entry.id for entry in blocks if entry.mark is EntryMark.CLASHING}
    # A clashing block counts as still to be placed, so its own time counts as free.
    staying = (entry for entry in entries if entry.id not in clashing)
    taken = [Interval(week.start, now), *busy_time(viewer, staying, with_buffers=True)]
    free = hours.free(week, taken)
    # The total is what no block takes, as a proposal's is.
    under_blocks = joined(span_of(entry, viewer.zone) for entry in blocks if entry.id in clashing)
    spans = (span_of(entry, viewer.zone) for entry in blocks)
    dues = list(_due_in(week, workload))
    needs = [(due, minutes) for due in dues if (minutes := _needed(due, clashing, now))]
    late = {due.dated.id: due.dated for due in dues if now < due.by and _ends_late(due, viewer)}
    return Outlook(
        planned=minutes_in(span for span in spans if span.start >= week.start),
        free=minutes_in(without((span for spans in free.values() for span in spans), under_blocks)),
        needed=sum(minutes for _, minutes in needs),
        shortage=_first_shortage(needs, free, hours, Interval(max(week.start, now), week.end)),
        overdue=[due.dated for due in dues if due.by <= now and due.dated is due.open_task.task],
        late=list(late.values()),
        missed_blocks=sum(
            len(each.missed_by(now))
            for each in workload
            if each.blocks and not each.task.is_snoozed(viewer.today)
        ),
        clashing_blocks=len(clashing),
    )


def _due_in(week: Window, workload: Sequence[OpenTask]) -> Iterator[_Due]:
    """The earliest first. A task that others wait for comes once, with the first of their dates."""
    unseen = {each.task.id: each for each in workload}
    dated = [(by, each.task) for each in workload if (by := each.task.deadline(week.zone))]
    for by, task in sorted((each for each in dated if each[0] <= week.end), key=lambda e: e[0]):
        waiting = [task.id]
        while waiting:
            if found := unseen.pop(waiting.pop(), None):
                yield _Due(by, task, found)
                waiting += filter(unseen.__contains__, found.task.depends_on)


def _needed(due: _Due, clashing: set[str], now: datetime) -> int:
    """A block that was missed, is covered or comes too late does not count."""
    useful = (
        block
        for block in due.open_task.blocks
        if block.is_done
        or (now < block.end_utc and block.id not in clashing and not now < due.by < block.end_utc)
    )
    return unplanned_minutes(due.open_task.task, useful, due.open_task.spent)


def _ends_late(due: _Due, viewer: Viewer) -> bool:
    task, blocks, spent = due.open_task
    starts = (resolve(each, viewer.zone) for each in (task.start_utc, task.snoozed_until) if each)
    if any(start >= due.by for start in starts) and unplanned_minutes(task, blocks, spent):
        return True
    return any(not block.is_done and block.end_utc > due.by for block in blocks)


def _first_shortage(
    needs: Sequence[tuple[_Due, int]],
    free: Mapping[str | None, list[Interval]],
    hours: SpaceHours,
    period: Interval,
) -> Shortage | None:
    """What was due before the period has all of it. Each space is weighed alone, and then all."""
    by_date: dict[datetime, list[tuple[_Due, int]]] = {}
    for due, minutes in needs:
        by_date.setdefault(due.by if due.by > period.start else period.end, []).append(
            (due, minutes)
        )
    needed: Counter[str | None] = Counter()
    for by, its_needs in sorted(by_date.items()):
        for due, minutes in its_needs:
            needed[hours.key_of(due.open_task.task)] += minutes
        for keys in (*([key] for key in needed), list(needed)):
            spans = joined(span for key in keys for span in free[key])
            there = minutes_within(spans, Interval(period.start, by))
            if (wanted := sum(needed[key] for key in keys)) > there:
                return Shortage(its_needs[-1][0].dated, wanted, there)
    return None

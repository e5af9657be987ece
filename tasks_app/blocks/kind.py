"""What the rest of Nexus needs to know about time blocks."""

from collections.abc import Iterator, Sequence, Set
from datetime import date, datetime, time, timedelta

from django.urls import reverse

from nexus_site.core.cache import ViewerCache
from nexus_site.core.capabilities import Actions, Pill, Timeline, Trash
from nexus_site.core.entry import Entry, EntryMark
from nexus_site.core.kinds import Kind
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import DAY, Window, resolve
from nexus_site.reads.agenda import entries_in
from tasks_app.blocks.actions import create_block, delete_block, edit_block
from tasks_app.blocks.colors import block_colors
from tasks_app.models.block import TimeBlock, TitledBlock
from tasks_app.models.task import Task
from tasks_app.repositories.blocks import blocks
from tasks_app.repositories.tasks import tasks
from tasks_app.tasks.actions import create_task
from tasks_app.tasks.cards import task_url

_tasks_shown: ViewerCache[dict[str, Task]] = ViewerCache(capacity=5_000)

# The days from today until each sample task's block.
_DAYS = {"Audit site navigation": -2, "Write launch post": 0, "Check redirects": 2}
_LIKED_HOURS = (13, 10, 15, 16)


class BlockTimeline(Timeline[TimeBlock]):
    books_time = marks_clashes = True

    def entries(
        self, viewer: Viewer, entities: Sequence[TimeBlock], window: Window
    ) -> Iterator[Entry]:
        within = [block for block in entities if window.overlaps(block.start_utc, block.end_utc)]
        owners, color_of = tasks_of(viewer, within), block_colors(viewer)
        for block in within:
            if (task := owners.get(block.task_id)) and not block.is_freed_by(task, viewer.user_id):
                entry = block_entry(block, task, color_of(task))
                entry.mark = _mark(viewer, block, task)
                yield entry


def _pill(viewer: Viewer, entity: TimeBlock) -> Pill:
    task = tasks.find(viewer, entity.task_id)
    if task is None:
        return Pill("Time block", entity.start_utc, title="Time block")
    color = block_colors(viewer)(task)
    return Pill("Time block", entity.start_utc, color, task.title, task_url(task))


def _as_sent(viewer: Viewer, entity: TimeBlock) -> TitledBlock:
    return TitledBlock.of(entity, tasks.get(viewer, entity.task_id))


def _example(viewer: Viewer) -> TimeBlock:
    task, start = create_task(viewer, title="Example"), viewer.now
    return create_block(viewer, task.id, start_utc=start, end_utc=start + timedelta(hours=1))


def block_entry(block: TimeBlock, task: Task, color: Color) -> Entry:
    is_done = block.is_done_for(task)
    return Entry(
        source=block,
        id=block.id,
        title=task.title,
        start=block.start_utc,
        end=block.end_utc,
        url=task_url(task),
        color=color,
        tags=task.labels,
        is_done=is_done,
        is_busy=not is_done,
        # Each direction has its own address, so a double click cannot undo itself.
        tick_url=reverse("blocks:untick" if is_done else "blocks:tick", args=[block.id]),
        move_url=reverse("blocks:move", args=[block.id]),
        move_version=block.version,
        shared_space_id=task.shared_space_id,
        remove_url=reverse("blocks:remove", args=[block.id]),
        is_block=True,
    )


def _mark(viewer: Viewer, block: TimeBlock, task: Task) -> EntryMark | None:
    """Whether it clashes is for the agenda to say, which has the other entries."""
    if block.is_done or not task.status.is_open:
        return None
    if block.end_utc <= viewer.now:
        # Putting the task off has answered for it, and no plan could give the time again.
        return None if task.is_someday or task.is_snoozed(viewer.today) else EntryMark.MISSED
    deadline = task.deadline(viewer.zone)
    return EntryMark.LATE if deadline and deadline < block.end_utc else None


def tasks_of(viewer: Viewer, shown: Sequence[TimeBlock]) -> dict[str, Task]:
    """They are cached until a task changes, so that blocks add no read to a week."""
    task_ids = frozenset(block.task_id for block in shown)
    if isinstance(viewer, Work):
        # What it has saved so far may never commit.
        return tasks.find_many(viewer, task_ids)
    key = viewer.revision.mark(Task.TYPE), task_ids
    return _tasks_shown.get(viewer, key, lambda: tasks.find_many(viewer, task_ids))


def save_sample_blocks(work: Work) -> None:
    # Tasks come oldest first, so a sample replaces an older task of the same title.
    by_title = {task.title: task for task in tasks.every(work)}
    for title, days in _DAYS.items():
        task = by_title[title]
        length = timedelta(minutes=task.minutes_needed)
        start = _quietest_start(work.committed, work.today + DAY * days, length)
        create_block(work, task.id, start_utc=start, end_utc=start + length, is_done=task.is_done)


def _quietest_start(viewer: Viewer, day: date, length: timedelta) -> datetime:
    zone = viewer.zone
    busy = [entry for entry in entries_in(viewer, Window(day, 1, zone)) if entry.is_busy]

    def clashes(start: datetime) -> int:
        end = start + length
        return sum(resolve(e.start, zone) < end and start < resolve(e.end, zone) for e in busy)

    starts = (resolve(datetime.combine(day, time(hour)), zone) for hour in _LIKED_HOURS)
    return min(starts, key=clashes)


def _of_purged_tasks(viewer: Viewer, gone_ids: Set[str]) -> list[TimeBlock]:
    if not viewer.count(TimeBlock.TYPE):
        return []
    held = {id_: some for id_, some in blocks.of_tasks(viewer, gone_ids).items() if some}
    gone = held.keys() - tasks.find_many(viewer, held).keys()
    return [block for task_id in gone for block in held[task_id]]


block_kind = Kind(
    blocks,
    icon="timer",
    pill=_pill,
    as_sent=_as_sent,
    sample=save_sample_blocks,
    example=_example,
    actions=Actions(create_block, edit_block, delete_block),
    trash=Trash(containers=lambda block: [(Task.TYPE, block.task_id)], leftovers=_of_purged_tasks),
    timeline=BlockTimeline(),
)

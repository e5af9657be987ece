"""What the rest of Nexus needs to know about the blocks of habits."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from habits_app.actions import create_habit
from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import HabitStanding, standings
from habits_app.week.block import (
    HabitBlock,
    block_id_for,
    create_block,
    delete_block,
    edit_block,
    habit_blocks,
)
from habits_app.week.days import panel_url, shown_habits, tick_url
from nexus_site.core.capabilities import Actions, Pill, Timeline, Trash
from nexus_site.core.entry import Entry, EntryMark
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Window, local_date
from nexus_site.web.reversing import url_of


class HabitBlockTimeline(Timeline[HabitBlock]):
    books_time = marks_clashes = True

    def entries(
        self, viewer: Viewer, entities: Sequence[HabitBlock], window: Window
    ) -> Iterator[Entry]:
        within = (block for block in entities if window.overlaps(*block.span))
        return (_entry(viewer, *each) for each in shown_blocks(viewer, within))


class ShownBlock(NamedTuple):
    block: HabitBlock
    standing: HabitStanding
    day: date


def shown_blocks(viewer: Viewer, blocks: Iterable[HabitBlock]) -> Iterator[ShownBlock]:
    """One read for each year that they lie in."""
    dated = sorted(
        ((local_date(it.start_utc, viewer.zone), it) for it in blocks), key=itemgetter(0)
    )
    for _, group in groupby(dated, key=lambda each: each[0].year):
        some = list(group)
        habit_ids = {block.habit_id for _, block in some}
        owners = [habit for habit in shown_habits(viewer) if habit.id in habit_ids]
        stands = standings(viewer, owners, some[0][0], some[-1][0])
        for day, block in some:
            if (standing := stands.get(block.habit_id)) and _is_shown(block, standing, day):
                yield ShownBlock(block, standing, day)


def _is_shown(block: HabitBlock, standing: HabitStanding, day: date) -> bool:
    """One that is not needed stays stored, so it returns with an undo or when the habit resumes."""
    state = standing.on(day).state
    if not standing.habit.is_active:
        return state is DayState.DONE
    if state in (DayState.SKIPPED, DayState.PAUSED):
        return False
    return state is DayState.DONE or block.is_pinned or standing.is_due(day)


def _entry(viewer: Viewer, block: HabitBlock, standing: HabitStanding, day: date) -> Entry:
    habit, is_done = standing.habit, standing.on(day).is_done
    return Entry(
        source=block,
        id=block.id,
        title=habit.title,
        start=block.start_utc,
        end=block.end_utc,
        url=panel_url(habit),
        color=habit.color,
        is_done=is_done,
        is_busy=not is_done,
        tick_url=tick_url(habit, day, is_done=is_done),
        move_url=url_of("habits:move-block", block.id),
        move_version=block.version,
        remove_url=url_of("habits:remove-block", block.id),
        mark=EntryMark.MISSED if block.end_utc <= viewer.now and not is_done else None,
        is_block=True,
    )


def _pill(viewer: Viewer, entity: HabitBlock) -> Pill:
    if habit := habits.find(viewer, entity.habit_id):
        return Pill("Time block", entity.start_utc, habit.color, habit.title, panel_url(habit))
    return Pill("Time block", entity.start_utc, title="Time block", url=url_of("habits:list"))


def _example(viewer: Viewer) -> HabitBlock:
    habit = create_habit(viewer, title="Example", minutes=60)
    return create_block(viewer, habit.id, viewer.now, viewer.now + timedelta(hours=1))


habit_block_kind = Kind(
    habit_blocks,
    icon="timer",
    # They outlast their habit in the trash, and are then erased with no commit.
    counts=uncounted,
    pill=_pill,
    example=_example,
    actions=Actions(create_block, edit_block, delete_block),
    trash=Trash(containers=lambda block: [(Habit.TYPE, block.habit_id)]),
    timeline=HabitBlockTimeline(),
)


@exports(HabitBlock)
class HabitBlockExporter(Exporter[HabitBlock]):
    order = 95

    def items(self, viewer: Viewer) -> Iterator[HabitBlock]:
        habit_ids = {habit.id for habit in habits.every(viewer)}
        return (block for block in habit_blocks.every(viewer) if block.habit_id in habit_ids)

    def row(self, export: Export, entity: HabitBlock) -> Row:
        title = export.title_of(Habit.TYPE, entity.habit_id)
        return {"Habit": title, "Start": entity.start_utc, "End": entity.end_utc}

    def on_import(self, work: Work, entity: HabitBlock, extras: Extras) -> HabitBlock:
        if habits.find(work, entity.habit_id) is None:
            raise InvalidInput("Its habit is missing.")
        return entity.changed(id=block_id_for(entity.habit_id, entity.id.rpartition("-")[2]))

"""The blocks of habits, as events in CalDAV's read-only plan."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, timedelta
from functools import partial

from habits_app.check_in import CheckIn, parts_of_id
from habits_app.habit import Habit
from habits_app.repository import habits
from habits_app.week.block import HabitBlock, habit_blocks
from habits_app.week.block_kind import shown_blocks
from habits_app.week.days import uses_habits
from nexus_site.core.log import Change
from nexus_site.core.viewer import Viewer
from nexus_site.dav.collections import Collection, ResourceFormat
from nexus_site.dav.errors import StaleToken
from nexus_site.dav.resources import Resource
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.times import moment_line
from nexus_site.lib.ical.writing import ZonesInUse, write_file

_PREFIX, _SUFFIX = "habit-block-", ".ics"
# A check-in can complete its month, whose other blocks are then not needed.
_REACH = timedelta(days=32)


class HabitBlockFormat(ResourceFormat):
    component = "VEVENT"
    types = (HabitBlock.TYPE, Habit.TYPE, CheckIn.TYPE)

    def __init__(self, first_weekday: int) -> None:
        self.stamp = f"habits-{first_weekday}"

    @classmethod
    def for_user(cls, viewer: Viewer) -> "HabitBlockFormat | None":
        return cls(viewer.preferences.first_weekday) if uses_habits(viewer) else None

    def every(self, viewer: Viewer, collection: Collection) -> Iterator[Resource]:
        return _members(viewer, habit_blocks.short_list(viewer))

    def find_many(
        self, viewer: Viewer, collection: Collection, names: Sequence[str]
    ) -> dict[str, Resource]:
        own = (name for name in names if name.startswith(_PREFIX) and name.endswith(_SUFFIX))
        found = habit_blocks.find_many(viewer, (it[len(_PREFIX) : -len(_SUFFIX)] for it in own))
        return {each.name: each for each in _members(viewer, found.values())}

    def candidates(
        self, viewer: Viewer, collection: Collection, start: datetime | None, end: datetime | None
    ) -> Iterator[Resource]:
        near = (
            block
            for block in habit_blocks.short_list(viewer)
            if not ((start and block.end_utc < start) or (end and end < block.start_utc))
        )
        return _members(viewer, near)

    def touched(
        self, viewer: Viewer, collection: Collection, changes: Sequence[Change]
    ) -> Iterator[str]:
        edited, checked_in = set[str](), defaultdict[str, set[date]](set)
        for item in (item for change in changes for item in change.items):
            if item.type == HabitBlock.TYPE:
                yield _name(item.id)
            elif item.type == Habit.TYPE:
                edited.add(item.id)
            elif item.type == CheckIn.TYPE:
                habit_id, day = parts_of_id(item.id)
                checked_in[habit_id].add(day)
        for habit_id in edited | checked_in.keys():
            blocks, days = list(habit_blocks.of_habit(viewer, habit_id)), checked_in[habit_id]
            # Emptying the trash erases a habit's blocks, and no log names them.
            if not (blocks or habits.find(viewer, habit_id)):
                raise StaleToken
            if habit_id not in edited:
                first, last = min(days) - _REACH, max(days) + _REACH
                blocks = [each for each in blocks if first <= each.start_utc.date() <= last]
            yield from (_name(each.id) for each in blocks)


def _name(block_id: str) -> str:
    return f"{_PREFIX}{block_id}{_SUFFIX}"


def _members(viewer: Viewer, blocks: Iterable[HabitBlock]) -> Iterator[Resource]:
    for block, standing, day in shown_blocks(viewer, blocks):
        habit, is_done, uid = standing.habit, standing.on(day).is_done, _PREFIX + block.id
        write = partial(_file, uid, block, habit, is_done=is_done)
        stamp = "done" if is_done else ""
        yield Resource(viewer, _name(block.id), "VEVENT", uid, (block, habit), write, stamp)


def _file(uid: str, block: HabitBlock, habit: Habit, *, is_done: bool) -> bytes:
    changed_at = max(block.updated_at, habit.updated_at)
    lines = [
        Property("UID", uid),
        moment_line("DTSTAMP", changed_at),
        Property.of_text("SUMMARY", f"✓ {habit.title}" if is_done else habit.title),
        moment_line("DTSTART", block.start_utc),
        moment_line("DTEND", block.end_utc),
        Property("TRANSP", "TRANSPARENT" if is_done else "OPAQUE"),
    ]
    return b"".join(write_file([Component("VEVENT", lines)], ZonesInUse()))

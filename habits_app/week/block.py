"""A stretch of the week that is set aside for a habit, and what a user can do with it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Any, ClassVar

from pydantic import Field

from habits_app.repository import habits
from nexus_site.core.entity import new_id
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.availability.blocks import ReservedTime
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.timeline import timeline_keys
from nexus_site.store import Item


class HabitBlock(ReservedTime):
    """It is done when its day is checked in, so a check-in writes no block."""

    TYPE: ClassVar[str] = "HABIT_BLOCK"

    habit_id: str = Field(max_length=128)


class HabitBlockRepository(Repository[HabitBlock]):
    def index_keys(self, viewer: Viewer, entity: HabitBlock) -> Item:
        return timeline_keys(viewer, entity.id, entity.start_utc, entity.end_utc)

    def of_habit(self, viewer: Viewer, habit_id: str) -> Iterator[HabitBlock]:
        found = self.with_prefix(viewer, f"{HabitBlock.TYPE}#{block_id_for(habit_id, '')}")
        return (block for block in found if block.habit_id == habit_id)


habit_blocks = HabitBlockRepository(HabitBlock)


def block_id_for(habit_id: str, own_part: str) -> str:
    """It begins with the habit's, so one range of the table holds a habit's blocks."""
    return f"{habit_id}-{own_part}"


@use_case
def create_block(
    work: Work, /, habit_id: str, start_utc: datetime, end_utc: datetime, **fields: Any
) -> HabitBlock:
    if habits.find(work, habit_id) is None:
        raise InvalidInput("A block needs a habit that exists.", "habit_id")
    times = {"start_utc": start_utc, "end_utc": end_utc}
    block_id = block_id_for(habit_id, new_id())
    return work.save(HabitBlock.checked(**times, **fields, id=block_id, habit_id=habit_id))


@use_case
def edit_block(
    work: Work, /, block_id: str, version: int | None = None, **changes: Any
) -> HabitBlock:
    before = habit_blocks.get(work, block_id, version)
    if changes.get("habit_id", before.habit_id) != before.habit_id:
        raise InvalidInput("A block cannot move to another habit.", "habit_id")
    return work.save(before.edited(**changes))


@use_case
def delete_block(work: Work, /, block_id: str, version: int | None = None) -> None:
    work.delete(habit_blocks.get(work, block_id, version))

"""Habits and check-ins in an export, and what is checked when they come back."""

from collections.abc import Iterator

from habits_app.check_in import CheckIn, check_in_id
from habits_app.habit import MAX_HABITS, Habit
from habits_app.repository import check_ins, habits
from habits_app.schedule import plain_number
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Export, Exporter, Extras, exports
from nexus_site.features.export.tables import Row
from nexus_site.features.files.repository import files
from nexus_site.lib.errors import InvalidInput


@exports(Habit)
class HabitExporter(Exporter[Habit]):
    def row(self, export: Export, entity: Habit) -> Row:
        return {
            "Title": entity.title,
            "Schedule": entity.schedule_words,
            "Status": "Archived" if entity.is_archived else "Paused" if entity.is_paused else "",
            "Description": entity.description,
            "Created": entity.created_at,
        }

    def on_import(self, work: Work, entity: Habit, extras: Extras) -> Habit:
        self.refuse_past(work, entity, MAX_HABITS)
        return entity


@exports(CheckIn)
class CheckInExporter(Exporter[CheckIn]):
    # After the files, among which are their pictures.
    order = 200

    def items(self, viewer: Viewer) -> Iterator[CheckIn]:
        """Not those of a habit that is in the trash."""
        for habit in list(habits.every(viewer)):
            yield from check_ins.between(viewer, habit.id)

    def row(self, export: Export, entity: CheckIn) -> Row:
        return {
            "Habit": export.title_of(Habit.TYPE, entity.habit_id),
            "Date": entity.date,
            "Value": None if entity.is_skipped else plain_number(entity.value),
            "Skipped": entity.is_skipped,
            "Note": entity.note,
        }

    def on_import(self, work: Work, entity: CheckIn, extras: Extras) -> CheckIn:
        if habits.find(work, entity.habit_id) is None:
            raise InvalidInput("Its habit is missing.")
        if entity.date > work.today:
            raise InvalidInput("Its day has not begun yet.")
        picture = files.find(work.personal, entity.picture_id or "")
        return entity.changed(
            id=check_in_id(entity.habit_id, entity.date),
            value=0 if entity.is_skipped else entity.value,
            picture_id=picture.id if picture else None,
            recorded_at=work.now,
        )

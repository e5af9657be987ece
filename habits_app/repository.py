"""Where habits and their check-ins are stored. Both are always in their owner's partition."""

from collections.abc import Iterable, Iterator
from datetime import date

from habits_app.check_in import CheckIn, check_in_id
from habits_app.habit import Habit
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showable import Visibility
from nexus_site.store import Index, Item, Query

# In the cross-links index, the habits that are shown to the site.
SITE_HABITS = "SITE_HABITS"


class HabitRepository(Repository[Habit]):
    def index_keys(self, viewer: Viewer, entity: Habit) -> Item:
        if entity.visibility is Visibility.PRIVATE or entity.is_archived:
            return {}
        index = Index.CROSS_LINKS
        return {index.partition_attribute: SITE_HABITS, index.sort_attribute: entity.id}

    def own(self, viewer: Viewer) -> list[Habit]:
        """In the user's order. Cached, and with no read at all for a user who has none."""
        found = self.short_list(viewer.personal) if viewer.personal.count(Habit.TYPE) else []
        return sorted(found, key=lambda habit: habit.place)

    def active(self, viewer: Viewer) -> list[Habit]:
        return [habit for habit in self.own(viewer) if habit.is_active]


class CheckInRepository(Repository[CheckIn]):
    def on(self, viewer: Viewer, habit_id: str, day: date) -> CheckIn | None:
        return self.find(viewer, check_in_id(habit_id, day))

    def on_days(self, viewer: Viewer, habit_id: str, days: Iterable[date]) -> dict[date, CheckIn]:
        found = self.find_many(viewer, (check_in_id(habit_id, day) for day in days))
        return {each.date: each for each in found.values()}

    def between(
        self,
        viewer: Viewer,
        habit_id: str,
        first: date = date.min,
        last: date = date.max,
        *,
        page_size: int | None = None,
    ) -> Iterator[CheckIn]:
        """By date, with both ends included."""
        low, high = (f"{CheckIn.TYPE}#{check_in_id(habit_id, day)}" for day in (first, last))
        items = viewer.read(Query(viewer.partition.key, low, high, limit=page_size))
        return (self.decode(item) for item in items if item["habitId"] == habit_id)

    def has_any(self, viewer: Viewer, habit_id: str, last: date = date.max) -> bool:
        return any(self.between(viewer, habit_id, last=last, page_size=1))


habits = HabitRepository(Habit)
check_ins = CheckInRepository(CheckIn)

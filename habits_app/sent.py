"""Habits and check-ins as others may see them, and as the API sends them."""

from collections.abc import Sequence
from typing import Any

from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.streaks.rules import DayState
from habits_app.streaks.standing import day_of, standings_among
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.marks import mark_counts

_PUBLIC_FIELDS = (
    *("id", "version", "created_at", "updated_at", "title", "description", "color"),
    *("per", "times", "weekdays", "is_at_most", "target", "unit"),
    *("is_paused", "is_archived", "earlier_schedules"),
)


def public_copy(habit: Habit) -> Habit:
    return Habit.model_construct(**{name: getattr(habit, name) for name in _PUBLIC_FIELDS})


class SentHabit(Habit):
    # Both count the habit's own periods: days, weeks or months.
    streak: int
    best_streak: int
    # In per cent.
    strength: int
    follower_count: int


def as_sent(viewer: Viewer, found: Sequence[tuple[Viewer, Habit]]) -> list[SentHabit]:
    """Each habit comes with a viewer of its owner's partition."""
    standings = standings_among(found)
    counts = mark_counts(viewer, standings)
    return [
        SentHabit.model_construct(
            **dict(standing.habit),
            streak=standing.streak,
            best_streak=standing.best,
            strength=standing.strength,
            follower_count=counts[id_]["follow"],
        )
        for id_, standing in standings.items()
    ]


class SentCheckIn(CheckIn):
    # Whether its value meets that day's target.
    is_done: bool


def sent_check_in(habit: Habit, entry: CheckIn, *, is_owner: bool = True) -> SentCheckIn:
    private: dict[str, Any] = {} if is_owner else {"note": "", "picture_id": None}
    return SentCheckIn.model_construct(
        **dict(entry) | private, is_done=day_of(habit, entry).is_done
    )


def is_miss(habit: Habit, entry: CheckIn) -> bool:
    """Nothing was done that day, so it is stored only to say so, or for its note."""
    return not entry.value and day_of(habit, entry).state is DayState.SHORT

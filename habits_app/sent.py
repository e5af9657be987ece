"""Habits as others may see them, and as the API sends them."""

from collections.abc import Sequence

from habits_app.habit import Habit
from habits_app.streaks.standing import standings_among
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

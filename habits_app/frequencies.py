"""The schedule that comes nearest to "so many times in so many days"."""

from typing import Any, NamedTuple

from habits_app.schedule import MOST_TIMES, HabitSchedule, Per

_MONTH_DAYS = (30, 31)
_AVERAGE_DAYS = {Per.WEEK: 7, Per.MONTH: 365 / 12}


class NearestFrequency(NamedTuple):
    times: int
    per: Per
    is_exact: bool

    @property
    def fields(self) -> dict[str, Any]:
        return {"times": self.times, "per": self.per}

    @property
    def words(self) -> str:
        return HabitSchedule(times=self.times, per=self.per).frequency_words.lower()


def nearest_frequency(times: int, days: int) -> NearestFrequency:
    """By the week, unless it is rarer than that. Nothing is rarer than once a month."""
    if times >= days:
        return NearestFrequency(1, Per.DAY, times == days)
    if days in _MONTH_DAYS:
        return NearestFrequency(times, Per.MONTH, True)
    per = Per.WEEK if times * 7 >= days else Per.MONTH
    # A half goes down, so that whoever kept the habit keeps this reading of it too.
    nearest = -int((0.5 - times * _AVERAGE_DAYS[per] / days) // 1)
    count = min(max(nearest, 1), MOST_TIMES[per])
    return NearestFrequency(count, per, per is Per.WEEK and count * days == times * 7)

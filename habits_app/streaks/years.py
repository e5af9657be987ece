"""A year of one habit's marks in one small row, which is derived from its check-ins."""

from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta
from functools import lru_cache

from habits_app.check_in import CheckIn
from habits_app.schedule import plain_number
from habits_app.streaks.rules import DayMark
from nexus_site.core.viewer import Viewer
from nexus_site.store import Delete, Item, Key, Put, Query, Write

YEAR_TYPE = "HABIT_YEAR"
_SKIPPED, _NOTED = "s", "*"


def mark_of(check_in: CheckIn) -> DayMark:
    return DayMark(check_in.value, check_in.is_skipped, bool(check_in.note or check_in.picture_id))


def mark_text(mark: DayMark | None) -> str:
    if mark is None:
        return ""
    return f"{_SKIPPED if mark.is_skipped else plain_number(mark.value)}{_NOTED * mark.has_note}"


@lru_cache(maxsize=2_000)
def mark_in(text: str) -> DayMark | None:
    if not text:
        return None
    value = text.removesuffix(_NOTED)
    return DayMark(0 if value == _SKIPPED else float(value), value == _SKIPPED, value != text)


def year_key(viewer: Viewer, habit_id: str, year: int) -> Key:
    return viewer.key(f"{YEAR_TYPE}#{habit_id}#{year}")


def year_rows(viewer: Viewer, habit_id: str) -> Iterator[Item]:
    return viewer.read(Query.prefix(viewer.partition.key, f"{YEAR_TYPE}#{habit_id}#"))


class Marks:
    """Some years of one habit. A day in any other year has no mark."""

    def __init__(self, rows: Iterable[Item] = ()) -> None:
        # By year, a text for each day from 1 January up to the last that has a mark.
        self.years: dict[int, list[str]] = {row["year"]: row["days"].split(",") for row in rows}

    @classmethod
    def among(cls, rows: Mapping[Key, Item], keys: Iterable[Key]) -> "Marks":
        return cls(rows[key] for key in keys if key in rows)

    def on(self, day: date) -> DayMark | None:
        texts, place = self.years.get(day.year, ()), _place_of(day)
        return mark_in(texts[place]) if place < len(texts) else None

    def since(self, first: date) -> Iterator[tuple[date, DayMark]]:
        for year in sorted(each for each in self.years if each >= first.year):
            start = max(first, date(year, 1, 1))
            for offset, text in enumerate(self.years[year][_place_of(start) :]):
                if mark := mark_in(text):
                    yield start + timedelta(offset), mark

    def put(self, day: date, mark: DayMark | None) -> None:
        texts, place = self.years.setdefault(day.year, []), _place_of(day)
        texts.extend([""] * (place + 1 - len(texts)))
        texts[place] = mark_text(mark)

    def has_any_in(self, year: int) -> bool:
        return any(self.years.get(year, ()))

    def write(self, viewer: Viewer, habit_id: str, year: int) -> Write:
        key, days = year_key(viewer, habit_id, year), ",".join(self.years[year]).rstrip(",")
        row = {"entityType": YEAR_TYPE, "habitId": habit_id, "year": year, "days": days}
        return Put(key.attributes() | row) if days else Delete(key)


def _place_of(day: date) -> int:
    return day.toordinal() - _new_year(day.year)


@lru_cache(maxsize=500)
def _new_year(year: int) -> int:
    return date(year, 1, 1).toordinal()

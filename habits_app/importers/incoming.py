"""What the importers share: a habit and its days, as the records of a plan."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from habits_app.actions import checked_check_in, create_habit, edit_habit
from habits_app.check_in import FIRST_DAY, MAX_NOTE_LENGTH, CheckIn
from habits_app.habit import MAX_HABITS, Habit
from habits_app.repository import check_ins, habits
from habits_app.schedule import MAX_AMOUNT
from nexus_site.core.work import Work
from nexus_site.features.imports.importers import Upload
from nexus_site.features.imports.places import ImportPlace
from nexus_site.features.imports.previews import Question, date_order_question
from nexus_site.features.imports.records import Fields, Ids, Maker, Plan, Record
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.spellings import DateOrder, find_date_order, read_date

MAX_CHECK_INS = 200_000


class IncomingDay(NamedTuple):
    value: float
    is_skipped: bool = False
    note: str = ""


@dataclass
class IncomingHabit:
    title: str
    fields: dict[str, Any] = field(default_factory=dict)
    days: dict[date, IncomingDay] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)


class DayReader:
    """Reads the dates of one file, all in the same order of day and month."""

    def __init__(self, texts: Iterable[str], upload: Upload, today: date) -> None:
        found, self._today = find_date_order(set(texts)), today
        self.questions: list[Question] = []
        self._order = found.order
        if found.doubtful:
            self.questions.append(question := date_order_question(found.doubtful))
            self._order = DateOrder(question.answer_in(upload.answers) or DateOrder.DMY)

    def read(self, text: str) -> date:
        day = read_date(text, self._order)
        if day > self._today:
            raise InvalidInput(f"{day} has not begun yet.")
        if day < FIRST_DAY:
            raise InvalidInput(f"{day} is before {FIRST_DAY.year}.")
        return day


def read_amount(text: str) -> float:
    """A comma is a decimal point, unless it could as well part the thousands."""
    whole, _, rest = text.partition(",")
    if len(rest) == 3 and rest.isdigit() and whole.strip("0"):
        raise InvalidInput(f"“{clipped(text, 40)}” reads two ways. Write it with no comma.")
    try:
        amount = float(text.replace(",", "."))
    except ValueError:
        raise InvalidInput(f"“{clipped(text, 40)}” is not a number.") from None
    if not abs(amount) <= MAX_AMOUNT * 1000:
        raise InvalidInput(f"“{clipped(text, 40)}” is no number that a day can have.")
    return amount


def plan_of(
    incoming: list[IncomingHabit], problems: list[str], days: DayReader, place: ImportPlace
) -> Plan:
    """A shared space is shown the habits, which stay their owner's."""
    if len(incoming) > MAX_HABITS:
        raise TooLarge(f"This file is over the limit of {MAX_HABITS} habits.", "file")
    if sum(len(habit.days) for habit in incoming) > MAX_CHECK_INS:
        raise TooLarge(f"This file is over the limit of {MAX_CHECK_INS:,} check-ins.", "file")
    keyed = list(_keyed(incoming))
    records = [_habit_record(key, habit, place) for key, habit in keyed]
    records += (_day_record(key, habit, day) for key, habit in keyed for day in sorted(habit.days))
    return Plan(records, problems, questions=days.questions, result_url=reverse("habits:list"))


def _keyed(incoming: list[IncomingHabit]) -> Iterator[tuple[str, IncomingHabit]]:
    """Neither app exports an id, and places in a list change, so the name is the key."""
    seen: Counter[str] = Counter()
    for habit in incoming:
        yield f"{seen[habit.title]}\n{habit.title}", habit
        seen[habit.title] += 1


def _habit_record(key: str, habit: IncomingHabit, place: ImportPlace) -> Record:
    fields = {"title": clipped(habit.title, MAX_TITLE_LENGTH), **habit.fields}
    try:
        often = Habit.checked(**fields).schedule_words
    except InvalidInput as refusal:
        often = refusal.message
    detail = f"{often} · {len(habit.days):,} day{pluralize(len(habit.days))}"
    if place.space_id:
        fields["space_id"] = place.space_id
    return Record(_HABITS, key, habit.title, fields, detail, habit.remarks)


def _day_record(key: str, habit: IncomingHabit, day: date) -> Record:
    value, is_skipped, note = habit.days[day]

    def fields(ids: Ids) -> Fields:
        given = {"value": value, "is_skipped": is_skipped, "note": clipped(note, MAX_NOTE_LENGTH)}
        return {"habit_id": ids.of(key), "date": day, **given}

    remarks = [f"Its note was cut to {MAX_NOTE_LENGTH:,} characters."]
    return Record(
        _CHECK_INS,
        f"{day}\n{key}",
        f"{clipped(habit.title, 45)}, {day}",
        fields,
        "Skipped" if is_skipped else note,
        remarks if len(note) > MAX_NOTE_LENGTH else (),
    )


def _create_check_in(work: Work, /, habit_id: str | None, **fields: Any) -> CheckIn:
    """What the user has recorded for that day in Nexus stands."""
    habit = habits.find(work, habit_id) if habit_id else None
    if habit is None:
        raise InvalidInput("Its habit is missing.")
    day = fields["date"]
    if own := check_ins.on(work, habit.id, day):
        return own
    return work.save(checked_check_in(work, habit, day, None, _given(fields)))


def _edit_check_in(work: Work, check_in_id: str, /, **fields: Any) -> CheckIn:
    before = check_ins.get(work, check_in_id)
    if fields["habit_id"] != before.habit_id:
        # The habit that it was imported into is in the trash, and a new one stands for it.
        return _create_check_in(work, **fields)
    habit = habits.get(work, before.habit_id)
    return work.save(checked_check_in(work, habit, before.date, before, _given(fields)))


def _given(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: fields[name] for name in ("value", "is_skipped", "note")}


_HABITS = Maker(Habit, create_habit, edit_habit)
_CHECK_INS = Maker(CheckIn, _create_check_in, _edit_check_in)

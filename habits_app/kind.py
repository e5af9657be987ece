"""What the rest of Nexus needs to know about habits and check-ins."""

from collections.abc import Iterator, Set
from datetime import date
from itertools import chain, islice

from django.urls import reverse

from habits_app import actions
from habits_app.check_in import CheckIn
from habits_app.habit import Habit
from habits_app.repository import check_ins, habits
from habits_app.sent import as_sent, public_copy
from habits_app.streaks.standing import day_of
from habits_app.streaks.years import year_rows
from habits_app.week.block import HabitBlock, habit_blocks
from habits_app.week.reminding import HABIT_ALERTS, HabitTimes
from habits_app.wording import HABIT_ENGLISH
from nexus_site.core.capabilities import (
    Actions,
    Container,
    History,
    PaletteCommand,
    Pill,
    Search,
    Searchable,
    Trash,
)
from nexus_site.core.connection import table
from nexus_site.core.history_words import Phrase, say, text_words, title_words, value_words
from nexus_site.core.kinds import Kind, uncounted
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.showable import Showing
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import MAX_TRANSACTION_ITEMS, Delete, Key, Query
from nexus_site.web.formats import clock, duration, full_day, short_date


def _habit_words(viewer: Viewer, before: Habit, after: Habit) -> Iterator[Phrase]:
    def length(habit: Habit) -> str:
        return duration(habit.minutes) if habit.minutes else ""

    def reminder(habit: Habit) -> str:
        return clock(habit.reminder_time, viewer) if habit.reminder_time else ""

    yield from title_words(before.title, after.title)
    yield from value_words("Schedule", before.schedule_words, after.schedule_words)
    if before.is_archived != after.is_archived:
        yield say("Archived" if after.is_archived else "Taken out of the archive")
    if before.is_paused != after.is_paused:
        yield say("Paused" if after.is_paused else "Resumed")
    yield from value_words("Visibility", before.visibility.label, after.visibility.label)
    yield from value_words("Length", length(before), length(after))
    yield from value_words("Reminder", reminder(before), reminder(after))
    yield from text_words("Description", before.description, after.description)
    yield from value_words("Colour", before.color.lower(), after.color.lower())


def _check_in_words(viewer: Viewer, before: CheckIn, after: CheckIn) -> Iterator[Phrase]:
    if habit := habits.find(viewer, after.habit_id):
        words = (day_of(habit, each).words(habit.unit) for each in (before, after))
        yield from value_words("Check-in", *words)
    yield from text_words("Note", before.note, after.note)
    yield from text_words("Picture", before.picture_id, after.picture_id)


def _check_in_pill(viewer: Viewer, entry: CheckIn) -> Pill:
    habit = habits.get(viewer, entry.habit_id)
    title = f"{habit.title}, {full_day(entry.date, viewer)}"
    return Pill("", entry.date, habit.color, title, reverse("habits:details", args=[habit.id]))


def _check_removable(viewer: Viewer, habit: Habit, going_ids: Set[str]) -> None:
    if any(each.id not in going_ids for each in check_ins.between(viewer, habit.id)):
        raise InvalidInput(f"This cannot be undone, because “{habit.title}” has check-ins now.")
    if any(each.id not in going_ids for each in habit_blocks.of_habit(viewer, habit.id)):
        raise InvalidInput(f"This cannot be undone, because “{habit.title}” has time blocks now.")


def _erase_past(viewer: Viewer, habit_id: str) -> None:
    """The check-ins, blocks and years of a habit that has left the trash. No log names them."""
    entries = viewer.read(Query.prefix(viewer.partition.key, f"{CheckIn.TYPE}#{habit_id}_"))
    blocks = viewer.read(Query.prefix(viewer.partition.key, f"{HabitBlock.TYPE}#{habit_id}-"))
    stored = chain(entries, blocks, year_rows(viewer, habit_id))
    rows = (it for it in stored if it["habitId"] == habit_id)
    while some := list(islice(rows, MAX_TRANSACTION_ITEMS)):
        table().transact([Delete(Key.of(row)) for row in some])


def _example_check_in(viewer: Viewer) -> CheckIn:
    return actions.check_in(viewer, actions.create_habit(viewer, title="Walk").id, viewer.today)


def _day_label(habit: Habit, part: str) -> str:
    try:
        day = date.fromisoformat(part)
    except ValueError:
        day = None
    if day is None or day.isoformat() != part:
        raise InvalidInput("Use a day, like 2027-03-22.", "part")
    return short_date(day, weekday=True, year=True)


habit_kind = Kind(
    habits,
    app="habits",
    icon="flame",
    route="habits:details",
    pill=lambda viewer, habit: Pill(f"Habit: {habit.schedule_words}"),
    as_sent=lambda viewer, habit: as_sent(viewer, [(viewer.personal, habit)])[0],
    page_behind=lambda viewer, habit: reverse("habits:page", args=[habit.id]),
    commands=(PaletteCommand("New habit", "plus", "habits:new", 56, "panel"),),
    actions=Actions(actions.create_habit, actions.edit_habit, actions.delete_habit),
    history=History(_habit_words),
    due=HabitTimes(),
    alerts=HABIT_ALERTS,
    plain_english=HABIT_ENGLISH,
    trash=Trash(check_removable=_check_removable, on_purged=_erase_past),
    container=Container(CheckIn.TYPE),
    search=Search(lambda habit: Searchable(habit.title, habit.description, habit.updated_at)),
)

check_in_kind = Kind(
    check_ins,
    label="Check-in",
    icon="flame",
    # They outlast their habit in the trash, and are then erased with no commit.
    counts=uncounted,
    pill=_check_in_pill,
    example=_example_check_in,
    history=History(_check_in_words),
    trash=Trash(containers=lambda entry: [(Habit.TYPE, entry.habit_id)]),
)

SHOWING = Showing(Habit.TYPE, public_copy, marks=("follow", "favourite"), part_label=_day_label)

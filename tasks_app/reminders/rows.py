"""Reminders as the page shows them: a row each, in groups by day."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import groupby
from typing import NamedTuple, Self

from nexus_site.core.reference import Reference
from nexus_site.core.targets import references_to
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, local_date, resolve, wall_clock
from nexus_site.lib.recurrence import describe
from nexus_site.lib.zones import zone_named
from nexus_site.web import formats
from tasks_app.models.reminder import Reminder
from tasks_app.reminders.pausing import not_paused


@dataclass(frozen=True)
class ReminderRow:
    reminder: Reminder
    # When it was finished, when it last fell due, or else when it will.
    at: datetime
    is_due: bool
    is_paused: bool
    repeats: str
    about: Reference | None

    @classmethod
    def of(
        cls, reminder: Reminder, viewer: Viewer, about: Reference | None, *, is_paused: bool
    ) -> Self:
        fell_due = reminder.latest_by(viewer.now, viewer.zone)
        at = resolve(reminder.finished_at or fell_due or reminder.due, viewer.zone)
        start = wall_clock(reminder.series_start or reminder.due, zone_named(reminder.tzid))
        repeats = describe(reminder.rule, start) if reminder.rule else ""
        return cls(reminder, at, fell_due is not None and not is_paused, is_paused, repeats, about)


class DayHeading(NamedTuple):
    name: str
    title: str
    # Left empty, it gives way to a count, and each row names its own day.
    day: str = ""


class ReminderGroup(NamedTuple):
    heading: DayHeading
    rows: list[ReminderRow]


def upcoming(reminders: Sequence[Reminder], viewer: Viewer) -> list[ReminderGroup]:
    def heading(row: ReminderRow) -> DayHeading:
        if row.is_paused:
            return DayHeading("paused", "Paused")
        if row.is_due:
            return DayHeading("due", "Due now")
        if local_date(row.at, viewer.zone) > viewer.today + DAY:
            return DayHeading("later", "Later")
        return _day_heading(row, viewer)

    rows = sorted(_rows(reminders, viewer), key=lambda row: (row.is_paused, row.at))
    return _grouped(rows, heading)


def archived(reminders: Sequence[Reminder], viewer: Viewer) -> list[ReminderGroup]:
    def heading(row: ReminderRow) -> DayHeading:
        if local_date(row.at, viewer.zone) < viewer.today - DAY:
            return DayHeading("earlier", "Earlier")
        return _day_heading(row, viewer)

    return _grouped(_rows(reminders, viewer), heading)


def _rows(reminders: Sequence[Reminder], viewer: Viewer) -> list[ReminderRow]:
    holders = references_to(viewer, (each.about for each in reminders if each.about))
    live = {each.id for each in not_paused(viewer, reminders)}
    abouts = (holders.get(each.about) if each.about else None for each in reminders)
    return [
        ReminderRow.of(each, viewer, about, is_paused=each.id not in live)
        for each, about in zip(reminders, abouts, strict=True)
    ]


def _day_heading(row: ReminderRow, viewer: Viewer) -> DayHeading:
    title = formats.day(row.at, viewer)
    return DayHeading(title.lower(), title, formats.full_day(row.at, viewer))


def _grouped(
    rows: Iterable[ReminderRow], heading: Callable[[ReminderRow], DayHeading]
) -> list[ReminderGroup]:
    return [ReminderGroup(shared, list(members)) for shared, members in groupby(rows, heading)]

"""An event together with its overrides, and how a change to one bears on the others."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from typing import Any, Self

from calendar_app.event import MAX_LISTED_DATES, SCHEDULING_FIELDS, Event, override_id, same_form
from calendar_app.kept_lines.guests import following_guests
from calendar_app.kept_lines.outdated import without
from calendar_app.occurrences import original_occurrence
from calendar_app.time_values import ExtraDate, Move
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import Moment, wall_clock
from nexus_site.lib.recurrence.shifting import goes_by_month

# An override takes a change to one of these from its master, unless it has a value of its own.
DETAILS = (
    "title",
    "description",
    "location",
    "color",
    "status",
    "is_transparent",
    "is_busy_all_day",
    "is_private",
    "tags",
    "reminder_minutes",
)
TIMES = ("start_utc", "end_utc", "start_tzid", "end_tzid", "duration")
_FROM_THE_MASTER = (
    "mentions",
    "uid",
    "calendar_id",
    "shared_space_id",
    "sequence",
    "zone_definitions",
    "ical_lines",
    "ical_params",
    *SCHEDULING_FIELDS,
)

# As many as one edit has the time to work out twice.
STARTS_COMPARED = 1500


@dataclass(frozen=True)
class Series:
    """A single event is a series with no rule and no overrides."""

    master: Event
    overrides: tuple[Event, ...] = ()

    @classmethod
    def of(cls, master: Event, overrides: Iterable[Event]) -> Self:
        """The master listing exactly these overrides, and each of them attached to it."""
        return cls._listing(master, (_attached(override, master) for override in overrides))

    @classmethod
    def adopting(cls, master: Event, overrides: Iterable[Event]) -> Self:
        """A new master with copies of another's overrides."""
        copies = (
            each.changed(
                id=override_id(master.id, each.recurrence_id or each.start_utc),
                master_id=master.id,
                uid=master.uid,
            )
            for each in overrides
        )
        return cls.of(master, copies)

    @classmethod
    def _listing(cls, master: Event, overrides: Iterable[Event]) -> Self:
        overrides = tuple(sorted(overrides, key=lambda override: override.id))
        return cls(master.with_overrides(overrides), overrides)

    def with_master(self, master: Event) -> Self:
        """Exclusions and overrides follow their occurrences, and go when those are gone."""
        old = self.master
        if old.rrule and not master.rrule:
            return self.of(master.changed(rdates=(), exdates=()), ())
        if (master.rrule, master.start_utc, master.zone) == (old.rrule, old.start_utc, old.zone):
            return self.of(master, (updated_override(each, old, master) for each in self.overrides))
        rdates = [_moved_extra(extra, old, master) for extra in old.rdates]
        master = master.changed(rdates=rdates, exdates=(), onward_overrides=())
        successors = _successors([*old.overridden, *old.exdates], old, master)
        overrides = [
            updated_override(override, old, master, successors[override.recurrence_id])
            for override in self.overrides
            if override.recurrence_id in successors
        ]
        exdates = [successors[moment] for moment in old.exdates if moment in successors]
        return self.of(master.changed(exdates=exdates), overrides)

    def with_override(self, override: Event) -> Self:
        others = (each for each in self.overrides if each.id != override.id)
        return self._listing(self.master, (*others, _attached(override, self.master)))

    def without(self, *recurrence_ids: Moment) -> Self:
        master = self.master.changed(exdates=(*self.master.exdates, *recurrence_ids))
        gone = set(recurrence_ids)
        # One that also shapes later occurrences stays for their sake, hidden by the exclusion.
        kept = (
            override
            for override in self.overrides
            if override.recurrence_id not in gone or override.is_this_and_future
        )
        return self._listing(master, kept)

    @property
    def is_empty(self) -> bool:
        schedule = self.master.schedule()
        has_overrides = any(map(self.master.shows, self.overrides))
        return not (has_overrides or schedule.is_endless or schedule.last())


def plain_occurrence(master: Event, recurrence_id: Moment) -> Event:
    """An unsaved override that changes nothing yet."""
    if not (master.is_master and master.schedule().includes(recurrence_id)):
        raise NotFound("This event does not occur at that time.")
    shape = original_occurrence(master, recurrence_id).event
    return Event.checked(
        **{name: getattr(master, name) for name in _FROM_THE_MASTER}
        | {name: getattr(shape, name) for name in DETAILS}
        | {"description": shape.description or master.description}
        | {"is_private": shape.is_private or master.is_private}
        | _original_times(master, recurrence_id),
        id=override_id(master.id, recurrence_id),
        master_id=master.id,
        recurrence_id=recurrence_id,
    )


def _attached(override: Event, master: Event) -> Event:
    if master.invited_as and not override.invited_as:
        whose = ("organiser_id", "source_id", "invited_as")
        override = override.model_copy(update={name: getattr(master, name) for name in whose})
    if override.is_attached and override.calendar_id == master.calendar_id:
        return override
    return override.changed(is_attached=True, calendar_id=master.calendar_id, dav_name="")


def _original_times(master: Event, recurrence_id: Moment) -> dict[str, Any]:
    shape, _, start, end, _ = original_occurrence(master, recurrence_id)
    duration = shape.duration if shape.end_from(start) == end else None
    times = (start, end, shape.start_tzid, shape.end_tzid, duration)
    return dict(zip(TIMES, times, strict=True))


def updated_override(
    override: Event, old: Event, new: Event, new_id: Moment | None = None
) -> Event:
    """The override, with the master's changes to whatever it had not changed itself."""
    old_id = old.as_recurrence_id(override.recurrence_id or override.start_utc)
    changes = {
        name: getattr(new, name)
        for name in DETAILS
        if getattr(override, name) == getattr(old, name)
    }
    slot = original_occurrence(old, old_id)
    is_in_its_slot = (slot.start, slot.end) == (override.start_utc, override.end_utc)
    if is_in_its_slot and not override.is_this_and_future:
        changes |= _original_times(new, new_id or old_id)
    if new_id and new_id != override.recurrence_id:
        changes |= {"id": override_id(new.id, new_id), "recurrence_id": new_id}
    return with_guests_of_series(override, old, new).revised(**changes)


def with_guests_of_series(override: Event, old: Event, new: Event) -> Event:
    lines = following_guests(override.ical_lines, old.ical_lines, new.ical_lines)
    return override if lines == override.ical_lines else override.changed(ical_lines=lines)


def _successors(moments: list[Moment], old: Event, new: Event) -> dict[Moment | None, Moment]:
    """The occurrence of the new series that each old one has become.

    A date stays what it is where it can, as when a holiday is left out. Otherwise it moves as far
    as the start did, as when Mondays become Tuesdays.
    """
    schedule = new.schedule()
    found: dict[Moment | None, Moment] = {
        moment: moment
        for moment in moments
        if same_form(moment, new.start_utc) and schedule.includes(moment)
    }
    taken = set(found.values())
    for days in (timedelta(), new.wall_start.date() - old.wall_start.date()):
        for moment in moments:
            candidate = _moved(moment, old, new, days)
            if moment not in found and candidate not in taken and schedule.includes(candidate):
                found[moment] = candidate
                taken.add(candidate)
    return found


def _moved(moment: Moment, old: Event, new: Event, days: timedelta) -> Moment:
    """The moment moves by `days`, and its time of day changes as the start's did."""
    wall = wall_clock(old.as_recurrence_id(moment), old.zone) + days
    time_moved = new.wall_start - datetime.combine(new.wall_start, old.wall_start.time())
    return new.as_recurrence_id(wall if new.is_all_day else wall + time_moved)


def _moved_extra(extra: ExtraDate, old: Event, new: Event) -> ExtraDate:
    start = _moved(extra.start, old, new, timedelta())
    if extra.end is None or not same_form(extra.end, start) or not same_form(extra.start, start):
        return ExtraDate.checked(start=start)
    return ExtraDate.checked(start=start, end=start + (extra.end - extra.start))


def with_same_exclusions(
    old: Event, new: Event, since: Moment, successor: Callable[[Moment], Moment | None]
) -> Event:
    """`new` keeps its rules if they exclude what they did. Otherwise it lists those dates."""
    if not old.exclusion_rules:
        return new
    was, now = old.schedule(), new.schedule()
    starts = islice(old.rule_schedule().onwards(since), STARTS_COMPARED)
    pairs = [(was.is_ruled_out(start), moved) for start in starts if (moved := successor(start))]
    if all(is_out == now.is_ruled_out(moved) for is_out, moved in pairs):
        return new
    exdates = [*new.exdates, *(moved for is_out, moved in pairs if is_out)]
    return new.changed(
        exdates=exdates[:MAX_LISTED_DATES], ical_lines=without(new.ical_lines, "EXRULE")
    )


def with_move_recorded(old: Event, new: Event) -> Event:
    """Notes then follow as overrides do: on their date, or else as far as the start."""
    if not (old.is_master and new.is_master):
        return new
    was, now = old.wall_start, new.wall_start
    days, seconds = (now.date() - was.date()).days, (now - datetime.combine(now, was.time()))
    changes_clock = seconds or old.zone != new.zone or not same_form(old.start_utc, new.start_utc)
    move = Move(master_id=old.id, tzid=old.start_tzid)
    # An address is tried with the last move alone first, so that one leaves the date as it is.
    if days:
        is_approximate = bool(new.rule and goes_by_month(new.rule))
        new = new.with_move(move.changed(days=days, is_approximate=is_approximate))
    return (
        new.with_move(move.changed(seconds=int(seconds.total_seconds()))) if changes_clock else new
    )

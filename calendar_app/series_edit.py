"""Applies to a whole series what the user did to one of its occurrences."""

from dataclasses import replace
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any

from calendar_app.event import MAX_SHIFT_YEARS, Event, override_id, same_form
from calendar_app.occurrences import original_occurrence
from calendar_app.series import (
    DETAILS,
    TIMES,
    Series,
    updated_override,
    with_guests_of_series,
    with_same_exclusions,
)
from calendar_app.time_values import ExtraDate, Move
from calendar_app.timing import starting_at
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import Moment, is_day, is_instant, wall_clock
from nexus_site.lib.recurrence import Rule
from nexus_site.lib.recurrence.shifting import days_astray, goes_by_month, nearest_day, shifted


class SeriesEdit:
    """`before` and `after` are the occurrence as the user found it and left it.

    `changes` are the new values that are not times. A `rrule` among them is a new rule.
    Where the user handled no occurrence of this series, its master stands in for one.
    """

    def __init__(
        self,
        series: Series,
        before: Event,
        after: Event,
        changes: dict[str, Any],
        *,
        is_handled: bool = True,
    ) -> None:
        self._series, self._old = series, series.master
        self._before, self.after, self._changes = before, after, changes
        self._schedule = self._old.rule_schedule()
        self._slot = self._old.as_recurrence_id(before.recurrence_id or before.start_utc)
        self._is_handled = is_handled
        self._previous: Event | None = None
        self._changes_zone = before.zone != after.zone
        self._changes_time = before.wall_start.time() != after.wall_start.time()
        self._changes_form = not same_form(before.start_utc, after.start_utc) or (
            self._changes_time and not same_form(self._old.start_utc, after.start_utc)
        )
        self.sets_clock = self._changes_time or self._changes_form or self._changes_zone
        self.sets_day = before.wall_start.date() != after.wall_start.date()
        self.is_resized = self._changes_form or before.end_from(after.start_utc) != after.end_utc
        self.days, self._seconds = self._measure()
        if abs(self.days) > MAX_SHIFT_YEARS * 366:
            raise InvalidInput(
                f"A series can move by {MAX_SHIFT_YEARS} years at most.", "start_utc"
            )

    def in_step_with(self, previous: Event) -> "SeriesEdit":
        """For a new rule that an earlier part has too, such as one for every other week."""
        edit = SeriesEdit(
            self._series, self._before, self.after, self._changes, is_handled=self._is_handled
        )
        edit._previous = previous
        return edit

    def result(self) -> Series:
        if "rrule" in self._changes and not self._changes["rrule"]:
            times = {name: getattr(self.after, name) for name in (*TIMES, "skipped_start")}
            return self._series.with_master(self._old.changed(**self._changes | times))
        if "rrule" in self._changes:
            series = self._series.with_master(self.master)
        else:
            series = self._with_same_repeats()
        return self._with_handled_override(series)

    def move(self, since: Moment | None = None) -> Move:
        """The record that leads from the old recurrence ids to the new ones."""
        return Move.checked(
            master_id=self._old.id,
            since=since,
            tzid=self._old.start_tzid,
            days=self.days,
            seconds=self._seconds,
            is_approximate=self._goes_by_month,
        )

    @property
    def is_a_move(self) -> bool:
        return bool(self.days or self._seconds or self._changes_form or self._changes_zone)

    @cached_property
    def new_slot(self) -> Moment:
        """The recurrence id that the handled occurrence now has."""
        return self._successor(self._slot) or self.master.start_utc

    def _measure(self) -> tuple[int, int]:
        """How far the series moves on the wall clock: the dates, and the time of day."""
        old, before, after = self._old, self._before, self.after
        was, now = before.wall_start, after.wall_start
        if not (self._changes_form or self._changes_zone) and is_instant(old.start_utc):
            was, now = (wall_clock(each.start_utc, old.zone) for each in (before, after))
        slot = self._ruled_wall()
        days = (now.date() - was.date()).days
        if self.sets_day:
            days += days_astray(old.rule, slot.date(), was.date())
        if (after if self._changes_form else old).is_all_day:
            return days, 0
        # A new time is that of them all, wherever this one had been put.
        is_in_its_slot = before.start_utc == self._slot
        if self._changes_time or self._changes_form or (is_in_its_slot and was != now):
            was = datetime.combine(was, slot.time())
        return days, int((now - datetime.combine(now, was.time())).total_seconds())

    def _ruled_wall(self) -> datetime:
        """Where the handled occurrence would start if it had not been moved alone."""
        shape, _, start, _, _ = original_occurrence(self._old, self._slot)
        if shape is self._old or self._changes_form:
            return self._schedule.wall_time_of(self._slot)
        return wall_clock(start, self._old.zone)

    def shifted(self, wall: datetime) -> datetime:
        return wall + timedelta(self.days, self._seconds)

    def _retimed(self, shape: Event, wall: datetime) -> dict[str, Any]:
        """The times of a master or an onward override that is now to start at `wall`."""
        after = self.after
        takes_length = self._changes_form or (
            self.is_resized and same_form(shape.start_utc, after.start_utc)
        )
        like = after if takes_length else shape
        zones = {
            name: getattr(after if self._sets(name, shape) else shape, name)
            for name in ("start_tzid", "end_tzid")
        }
        like = like.model_copy(update=zones)
        if wall == shape.wall_start and not (self.is_a_move or takes_length):
            return zones
        return zones | starting_at(like, wall)

    def _sets(self, zone_field: str, shape: Event) -> bool:
        differs = getattr(self._before, zone_field) != getattr(self.after, zone_field)
        return self._changes_form or (differs and is_instant(shape.start_utc))

    @cached_property
    def _goes_by_month(self) -> bool:
        rule = self._old.rule
        return bool(self.days and rule and goes_by_month(rule) and "rrule" not in self._changes)

    @cached_property
    def _anchor(self) -> datetime:
        """An old start that the rule itself gives: the handled one, where it is such a start."""
        ruled = (self._slot, self._old.start_utc, self._schedule.after(self._old.start_utc))
        walls = (self._schedule.wall_time_of(moment) for moment in ruled if moment)
        return next(filter(self._schedule.fits, walls), self._old.wall_start)

    @cached_property
    def _rule(self) -> Rule | None:
        rule = self._old.rule
        if not (rule and (self.days or self._seconds) and self._schedule.fits(self._anchor)):
            return rule
        if self._old.is_all_day:
            rule = replace(rule, hours=frozenset(), minutes=frozenset(), seconds=frozenset())
        return shifted(rule, self._anchor, self.shifted(self._anchor))

    def _new_wall(self, moment: Moment) -> datetime | None:
        """None where the new rule has no such day, as with the 31st of April."""
        old_wall = self._schedule.wall_time_of(moment)
        wall = self.shifted(old_wall)
        if not (self._goes_by_month and self._rule and self._schedule.fits(old_wall)):
            return wall
        day = nearest_day(self._rule, self.shifted(self._anchor), wall.date())
        return datetime.combine(day, wall.time()) if day else None

    def _successor(self, moment: Moment) -> Moment | None:
        if not self.is_a_move:
            return moment
        wall = self._new_wall(self._old.as_recurrence_id(moment))
        return wall and self.master.as_recurrence_id(wall)

    @cached_property
    def master(self) -> Event:
        old = self._old
        starts = map(self._new_wall, self._schedule.onwards(old.start_utc))
        start = next(filter(None, starts), self.shifted(self._anchor))
        fields = self._changes | self._retimed(old, start)
        if "rrule" in self._changes:
            return self._starting_on_its_rule(old.changed(**fields))
        if self._rule != old.rule:
            fields["rrule"] = str(self._rule)
        return self._with_same_ending(old.changed(**fields))

    def _starting_on_its_rule(self, master: Event) -> Event:
        """The user chose the new rule with a later date in sight, and the first may not fit it."""
        schedule, wall = master.rule_schedule(), master.wall_start
        is_chosen = self._is_handled and self._slot == self._old.start_utc
        if self._previous:
            first = _next_like(self._previous, wall)
        elif is_chosen or schedule.fits(wall):
            return master
        else:
            start = schedule.after(master.start_utc)
            first = schedule.wall_time_of(start) if start else None
        return master.changed(**starting_at(master, first)) if first else master

    def _with_same_ending(self, master: Event) -> Event:
        """UNTIL moves if it has to, so that the series neither loses nor gains an occurrence."""
        rule = master.rule
        if not (self.is_a_move and rule and rule.until and (last := self._schedule.last())):
            return master
        wall = self._new_wall(last) or self.shifted(self._schedule.wall_time_of(last))
        until = master.as_recurrence_id(wall)
        if same_form(until, rule.until) and master.rule_schedule().last() == until:
            return master
        return master.changed(rrule=str(replace(rule, until=until)))

    def _with_same_repeats(self) -> Series:
        old, master = self._old, self.master
        if self.is_a_move:
            rdates = filter(None, map(self._moved_extra, old.rdates))
            exdates = filter(None, map(self._moved_exclusion, old.exdates))
            master = master.changed(rdates=tuple(rdates), exdates=tuple(exdates))
            master = with_same_exclusions(old, master, old.start_utc, self._successor)
        placed = {
            slot: override
            for override in self._series.overrides
            if (slot := self._successor(override.recurrence_id or override.start_utc))
        }
        onward = {s: self._onward(each, s) for s, each in placed.items() if each.is_this_and_future}
        master = master.with_overrides(onward.values())
        moved = (
            onward.get(s) or updated_override(each, old, master, s) for s, each in placed.items()
        )
        return Series.of(master, moved)

    def _onward(self, override: Event, slot: Moment) -> Event:
        """It stands in for the master from its date on, so it changes as the master does."""
        old_slot = self._old.as_recurrence_id(override.recurrence_id or override.start_utc)
        shift = wall_clock(slot, self.master.zone) - wall_clock(old_slot, self._old.zone)
        return with_guests_of_series(override, self._old, self.master).revised(
            **self._details | self._retimed(override, override.wall_start + shift),
            id=override_id(self._old.id, slot),
            recurrence_id=slot,
        )

    def _moved_extra(self, extra: ExtraDate) -> ExtraDate | None:
        if (start := self._successor(extra.start)) is None:
            return None
        if extra.end and same_form(extra.end, start) and same_form(extra.start, start):
            return ExtraDate.checked(start=start, end=start + (extra.end - extra.start))
        return ExtraDate.checked(start=start)

    def _moved_exclusion(self, moment: Moment) -> Moment | None:
        moved = self._successor(moment)
        return wall_clock(moved, self.master.zone).date() if moved and is_day(moment) else moved

    @property
    def _details(self) -> dict[str, Any]:
        return {name: value for name, value in self._changes.items() if name in DETAILS}

    def _with_handled_override(self, series: Series) -> Series:
        """The handled occurrence ends up as the user left it, whatever it had of its own."""
        if self._before.is_master or self._slot not in self._old.overridden:
            return series
        own = next((each for each in series.overrides if each.recurrence_id == self.new_slot), None)
        if own is None:
            return series
        is_retimed = not set(TIMES).isdisjoint(self.after.fields_differing_from(self._before))
        times = {name: getattr(self.after, name) for name in TIMES if is_retimed}
        return series.with_override(own.revised(**self._details | times))


def _next_like(previous: Event, wall: datetime) -> datetime | None:
    """The first start from `wall` on that the other part's rule gives, at this time of day."""
    schedule, is_frequent = previous.rule_schedule(), previous.rule and previous.rule.is_frequent
    if (start := schedule.first_from(wall if is_frequent else wall.date())) is None:
        return None
    found = schedule.wall_time_of(start)
    return found if is_frequent else datetime.combine(found, wall.time())

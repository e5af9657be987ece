"""Splits a series at an occurrence, and finds its parts again. Each part has its own master."""

from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time, timedelta, tzinfo
from hashlib import sha256
from itertools import islice, takewhile
from typing import Any, NamedTuple
from uuid import NAMESPACE_URL, uuid5

from calendar_app.alarm_times import slot_for
from calendar_app.event import Event
from calendar_app.kept_lines.outdated import without_fixed_alarms
from calendar_app.occurrences import original_occurrence
from calendar_app.repositories import calendars, events
from calendar_app.series import Series, plain_occurrence, with_same_exclusions
from calendar_app.timing import starting_at
from nexus_site.core.viewer import Viewer
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.moments import DAY, Moment, is_day, resolve, wall_clock

# So much of their ids is the same in all the parts of a series.
SHARED_ID_LENGTH = 14
_SECOND = timedelta(seconds=1)


class SplitPoint(NamedTuple):
    # The first recurrence id that goes to the later part.
    since: Moment
    # Later ones that stay in the earlier part, since they take place before the cut.
    staying: tuple[Moment, ...] = ()


def cut_at(series: Series, occurrence: Event, zone: tzinfo) -> SplitPoint | None:
    """The cut goes by real starts, not the rule's. Returns None if no occurrence is so late.

    The occurrence may belong to another part of the series. `zone` is the viewer's.
    """
    master, schedule = series.master, series.master.schedule(zone)
    at = boundary = resolve(occurrence.start_utc, zone)
    if occurrence.master_id == master.id:
        # An onward override moves every occurrence around this one as far.
        slot = _slot(master, occurrence)
        boundary += resolve(slot, zone) - resolve(original_occurrence(master, slot).start, zone)
    goes = {
        _slot(master, each): resolve(each.start_utc, zone) >= at
        for each in series.overrides
        if master.shows(each)
    }
    plain = (slot for slot in schedule.onwards(boundary) if slot not in goes)
    going = [*islice(plain, 1), *(slot for slot in goes if goes[slot])]
    if (since := min(going, default=None)) is None:
        return None
    staying = [slot for slot in schedule.between(since, boundary) if slot not in goes]
    staying += (slot for slot in goes if slot > since and not goes[slot])
    return SplitPoint(since, tuple(sorted(staying)))


def part_before(series: Series, cut: SplitPoint) -> Series | None:
    """Returns None if nothing happens before the cut."""
    if not cut.staying:
        return _before(series, cut.since)
    master, last = series.master, cut.staying[-1]
    schedule = master.schedule()
    end = schedule.after(last) or last + (DAY if master.is_all_day else _SECOND)
    overridden = map(master.as_recurrence_id, master.overridden)
    between = {*schedule.between(cut.since, end), *(s for s in overridden if cut.since <= s < end)}
    return _before(series.without(*between - set(cut.staying)), end)


def part_from(series: Series, cut: SplitPoint) -> Series:
    """A new series, which is the same on every try."""
    return _from(series.without(*cut.staying) if cut.staying else series, cut.since)


def _before(series: Series, cut: Moment) -> Series | None:
    master = series.master
    rdates = [extra for extra in master.rdates if master.as_recurrence_id(extra.start) < cut]
    overrides = [each for each in series.overrides if _slot(master, each) < cut]
    if master.start_utc < cut:
        rule = {"rrule": rule_ending_before(master, cut)}
    elif slots := [*(e.start for e in rdates), *(_slot(master, each) for each in overrides)]:
        rule = _without_rule(master, min(map(master.as_recurrence_id, slots)))
    else:
        return None
    exdates = [moment for moment in master.exdates if _side(master, moment, cut) <= 0]
    master = master.changed(**rule, rdates=rdates, exdates=exdates, sequence=master.sequence + 1)
    part = Series.of(master, overrides)
    return None if part.is_empty else part


def _from(series: Series, cut: Moment) -> Series:
    master = series.master
    name = f"{master.id} {master.version} {cut}"
    related = Property.of_text("RELATED-TO", master.uid).with_parameter("RELTYPE", "SIBLING")
    lines = without_fixed_alarms(master.ical_lines, lambda at: (slot_for(master, at) or cut) < cut)
    later = master.changed(
        **_rule_from(master, cut),
        id=master.id[:SHARED_ID_LENGTH] + sha256(name.encode()).hexdigest()[:14],
        uid=str(uuid5(NAMESPACE_URL, name)),
        rdates=[extra for extra in master.rdates if master.as_recurrence_id(extra.start) >= cut],
        exdates=[moment for moment in master.exdates if _side(master, moment, cut) >= 0],
        ical_lines=(str(related), *lines),
        split_from_id=master.id,
        moves=(),
        dav_name="",
    )
    later = with_same_exclusions(master, later, cut, lambda start: start)
    overrides = [each for each in series.overrides if _slot(master, each) >= cut]
    return Series.adopting(later, [*overrides, *_carried_onward(series, cut)])


def _slot(master: Event, override: Event) -> Moment:
    return master.as_recurrence_id(override.recurrence_id or override.start_utc)


def _side(master: Event, excluded: Moment, cut: Moment) -> int:
    """Negative before the cut and positive after it. Zero for the cut's own day."""
    if is_day(excluded):
        return excluded.toordinal() - wall_clock(cut, master.zone).toordinal()
    return -1 if master.as_recurrence_id(excluded) < cut else 1


def rule_ending_before(master: Event, cut: Moment) -> str | None:
    schedule = master.rule_schedule()
    if not master.rule or schedule.first_from(cut) is None:
        return master.rrule
    until = cut - DAY if master.is_all_day else cut - _SECOND
    # Ending with the day before reads better, and survives a change to the time of day.
    midnight = master.as_recurrence_id(datetime.combine(wall_clock(cut, master.zone), time.min))
    if not master.is_all_day and not any(schedule.between(midnight, cut)):
        until = midnight - _SECOND
    return str(replace(master.rule, count=None, until=until))


def _rule_from(master: Event, cut: Moment) -> dict[str, Any]:
    """The start must be one that the rule gives. A cut at an extra date comes before it."""
    schedule = master.rule_schedule()
    first = schedule.first_from(cut)
    if first is None:
        return _without_rule(master, cut)
    if first == master.start_utc:
        return {}
    wall, rule = schedule.wall_time_of(first), master.rule
    if rule and rule.count:
        remainder = replace(rule, count=rule.count - schedule.count_before(wall))
        return starting_at(master, wall) | {"rrule": str(remainder)}
    return starting_at(master, wall)


def _without_rule(master: Event, start: Moment) -> dict[str, Any]:
    end = master.end_from(start)
    return {"rrule": None, "start_utc": start, "end_utc": end, "skipped_start": None}


def _carried_onward(series: Series, cut: Moment) -> list[Event]:
    """An earlier override that shapes all later occurrences is repeated after the cut."""
    master = series.master
    onward = {_slot(master, each): each for each in series.overrides if each.is_this_and_future}
    in_force = max((slot for slot in onward if slot < cut), default=None)
    if in_force is None:
        return []
    ends = min((slot for slot in onward if slot >= cut), default=None)
    periods = (master.as_recurrence_id(extra.start) for extra in master.rdates if extra.end)
    taken = {*master.overridden, *periods}
    shaped = takewhile(lambda slot: ends is None or slot < ends, master.schedule().onwards(cut))
    if (slot := next((each for each in shaped if each not in taken), None)) is None:
        return []
    plain = plain_occurrence(master, slot)
    times = {"start_utc": plain.start_utc, "end_utc": plain.end_utc, "skipped_start": None}
    return [onward[in_force].changed(recurrence_id=slot, **times)]


def parts_of(viewer: Viewer, master: Event) -> list[Series]:
    """The master's own among them, in no order. What no longer repeats is no part."""
    live = {calendar.id for calendar in calendars.short_list(viewer)}
    related = (each for each in _related_to(viewer, master) if each.calendar_id in live)
    return [stored_series(viewer, each) for each in related if each.is_master]


def stored_series(viewer: Viewer, master: Event) -> Series:
    return Series(master, tuple(filter(master.lists, events.overrides_of(viewer, master.id))))


def _related_to(viewer: Viewer, master: Event) -> Iterable[Event]:
    """Each part names its neighbours. Past one that is gone, the start of the id finds the rest."""
    alike = events.with_prefix(viewer, f"MASTER#{master.id[:SHARED_ID_LENGTH]}")
    candidates = {each.id: each for each in alike}
    found, names, tried = {master.id: master}, _names(master), {master.id}
    while True:
        named = {id_ for each in found.values() for id_ in _neighbour_ids(each)} - tried
        tried |= named
        candidates |= events.find_many(viewer, named - candidates.keys())
        new = [e for e in candidates.values() if e.id not in found and names & _names(e)]
        if not new:
            return found.values()
        found |= {each.id: each for each in new}
        names.update(*map(_names, new))


def _neighbour_ids(master: Event) -> set[str]:
    return {master.split_from_id or master.id, *(move.master_id for move in master.moves)}


def _names(master: Event) -> set[str]:
    """Two masters that share one of these are parts of one series."""
    # Each split adds a line for the UID that it came from, and copies the earlier ones.
    kept = Component.parse("VEVENT", master.ical_lines if master.split_from_id else ())
    lines = (each for each in kept.every("RELATED-TO") if each.parameter("RELTYPE") == "SIBLING")
    ids = {master.id, *_neighbour_ids(master)}
    # Two calendars may each hold an event of one UID, so that counts only after a split.
    return ids | {master.uid, *(line.text for line in lines)} if len(ids) > 1 else ids

"""Cuts a series in two at an occurrence. Together the parts give what the whole did."""

from dataclasses import replace
from datetime import datetime, time, timedelta
from hashlib import sha256
from itertools import takewhile
from typing import Any
from uuid import NAMESPACE_URL, uuid5

from calendar_app.event import Event
from calendar_app.exclusions import with_same_exclusions
from calendar_app.series import Series, plain_occurrence
from calendar_app.timing import starting_at
from nexus_site.core.ical.lines import Property
from nexus_site.core.moments import DAY, Moment, is_day, wall_clock

_SECOND = timedelta(seconds=1)


def part_before(series: Series, cut: Moment) -> Series | None:
    """None if nothing happens before the cut."""
    master = series.master
    rdates = [extra for extra in master.rdates if master.as_recurrence_id(extra.start) < cut]
    overrides = [each for each in series.overrides if _slot(master, each) < cut]
    if master.start_utc < cut:
        rule = {"rrule": _rule_ending_before(master, cut)}
    elif slots := [*(e.start for e in rdates), *(_slot(master, each) for each in overrides)]:
        rule = _without_rule(master, min(map(master.as_recurrence_id, slots)))
    else:
        return None
    exdates = [moment for moment in master.exdates if _side(master, moment, cut) <= 0]
    master = master.changed(**rule, rdates=rdates, exdates=exdates, sequence=master.sequence + 1)
    part = Series.of(master, overrides)
    return None if part.is_empty else part


def part_from(series: Series, cut: Moment) -> Series:
    """A new series. It is the same on every try, so a second finds what the first one staged."""
    master = series.master
    name = f"{master.id} {master.version} {cut}"
    related = Property.of_text("RELATED-TO", master.uid).with_parameter("RELTYPE", "SIBLING")
    later = master.changed(
        **_rule_from(master, cut),
        id=master.id[:14] + sha256(name.encode()).hexdigest()[:14],
        uid=str(uuid5(NAMESPACE_URL, name)),
        rdates=[extra for extra in master.rdates if master.as_recurrence_id(extra.start) >= cut],
        exdates=[moment for moment in master.exdates if _side(master, moment, cut) >= 0],
        ical_lines=(str(related), *master.ical_lines),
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


def _rule_ending_before(master: Event, cut: Moment) -> str | None:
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

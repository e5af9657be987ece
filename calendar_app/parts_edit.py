"""Applies what the user did to one occurrence to every part of a series that is in scope."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from itertools import pairwise, takewhile
from typing import Any, NamedTuple

from calendar_app.event import Event, same_form
from calendar_app.series import Series
from calendar_app.series_edit import SeriesEdit
from calendar_app.splitting import rule_ending_before
from calendar_app.timing import starting_at
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.recurrence import Frequency, Rule
from nexus_site.lib.recurrence.shifting import nearest_day

# These belong to the one item that was addressed.
_NOT_SHARED = ("links", "rrule")


class EditedPart(NamedTuple):
    edit: SeriesEdit
    # None if the new rule leaves it no occurrence.
    series: Series | None


def by_start(parts: Sequence[Series]) -> list[Series]:
    return sorted(parts, key=lambda part: (part.master.wall_start, part.master.id))


def rule_across(parts: Sequence[Series], handled: Event) -> str | None:
    """How the parts read as one series: the handled one's pattern, and the end of them all."""
    ruled = [part.master for part in by_start(parts) if part.master.rule]
    if not (handled.rule and len(ruled) > 1 and (last := ruled[-1].rule)):
        return handled.rrule
    count = last.count and last.count + sum(_count_before(*pair) for pair in pairwise(ruled))
    return str(replace(handled.rule, count=count, until=last.until))


def edit_parts(
    parts: Sequence[Series], handled: Series, before: Event, after: Event, changes: dict[str, Any]
) -> dict[str, EditedPart]:
    """By their masters' ids. `handled` is the part whose occurrence `before` became `after`."""
    shown = _parsed(rule_across(parts, handled.master))
    if "rrule" in changes and handled.master.changed(rrule=changes["rrule"]).rule == shown:
        changes = {name: value for name, value in changes.items() if name != "rrule"}
    rule = _parsed(changes.get("rrule"))
    if len(parts) == 1 or ("rrule" in changes and not rule):
        edit = SeriesEdit(handled, before, after, changes)
        gone = {part.master.id: EditedPart(edit, None) for part in parts}
        return gone | {handled.master.id: EditedPart(edit, edit.result())}
    pattern = _endless(rule) if rule and _endless(rule) != (shown and _endless(shown)) else None
    edited = dict(_each_edited(by_start(parts), handled, before, after, changes, pattern))
    if rule is None:
        return edited
    ended = _ending_as(rule, [each.series for each in edited.values() if each.series], pattern)
    return {id_: each._replace(series=ended.get(id_)) for id_, each in edited.items()}


def edit_like(part: Series, model: SeriesEdit, changes: dict[str, Any]) -> SeriesEdit:
    """The edit that gives another part the day, the time and the length that the model set."""
    master, after = part.master, model.after
    takes_form = model.sets_clock and not same_form(master.start_utc, after.start_utc)
    takes_length = takes_form or (model.is_resized and same_form(master.start_utc, after.start_utc))
    clock, length = after if model.sets_clock else master, after if takes_length else master
    like = clock.model_copy(
        update={
            "end_utc": clock.start_utc + (length.end_utc - length.start_utc),
            "duration": length.duration,
        }
    )
    wall = datetime.combine(_day_like(master, model), clock.wall_start.time())
    if master.rule and master.rule.is_frequent and not takes_form:
        wall = model.shifted(master.wall_start)
    zones = {name: getattr(like, name) for name in ("start_tzid", "end_tzid", "zone_definitions")}
    is_retimed = model.sets_clock or takes_length or wall != master.wall_start
    retimed = master.model_copy(update=zones | starting_at(like, wall)) if is_retimed else master
    return SeriesEdit(part, master, retimed, changes, is_handled=False)


def _each_edited(
    parts: Sequence[Series],
    handled: Series,
    before: Event,
    after: Event,
    changes: dict[str, Any],
    pattern: Rule | None,
) -> Iterator[tuple[str, EditedPart]]:
    """With a new pattern each runs on for ever, in step with the part before it."""
    repeat = {"rrule": str(pattern)} if pattern else {}
    own = {name: value for name, value in changes.items() if name != "rrule"}
    shared = {name: value for name, value in changes.items() if name not in _NOT_SHARED}
    model, previous = SeriesEdit(handled, before, after, own | repeat), None
    for part in parts:
        edit = model if part is handled else edit_like(part, model, shared | repeat)
        edit = edit.in_step_with(previous) if pattern and previous else edit
        series = edit.result()
        previous = series.master
        yield part.master.id, EditedPart(edit, series)


def _day_like(master: Event, model: SeriesEdit) -> date:
    """Parts that fall on one day a week or a month all come to fall on the same one."""
    day = master.wall_start.date() + timedelta(model.days)
    if not (model.sets_day and master.rule and (rule := model.master.rule)):
        return day
    if _one_day_in(rule) is None or _one_day_in(rule) != _one_day_in(master.rule):
        return day
    return nearest_day(replace(_endless(rule), interval=1), model.master.wall_start, day) or day


def _one_day_in(rule: Rule) -> str | None:
    if max(map(len, (rule.weekdays, rule.month_days, rule.positions))) > 1:
        return None
    by_month = "weekday of the month" if rule.weekdays else "day of the month"
    return {Frequency.WEEKLY: "week", Frequency.MONTHLY: by_month}.get(rule.frequency)


def _ending_as(rule: Rule, parts: list[Series], pattern: Rule | None) -> dict[str, Series]:
    """Those parts that the rule's end leaves, with the last of them ending as it does."""
    kept = list(_each_up_to_the_next(parts)) if pattern else parts
    ruled = [part for part in kept if part.master.rule]
    ended = {part.master.id: part for part in kept if not part.master.rule}
    left = rule.count
    for part, following in zip(ruled, [*ruled[1:], None], strict=True):
        master, own = part.master, part.master.rule or rule
        taken = _count_before(master, following.master) if following else 0
        if following and (left > taken if left else _reaches(rule, following.master)):
            left = left and left - taken
            ended[master.id] = part
            continue
        last = master.changed(rrule=str(replace(own, count=left, until=rule.until)))
        return ended | {master.id: part.with_master(last)}
    raise InvalidInput("No date fits this repeat rule.", "rrule")


def _each_up_to_the_next(parts: list[Series]) -> Iterator[Series]:
    for part, following in pairwise(parts):
        master, wall = part.master, following.master.wall_start
        is_frequent = master.rule and master.rule.is_frequent
        cut = master.as_recurrence_id(wall if is_frequent else datetime.combine(wall, time.min))
        if master.start_utc < cut:
            yield part.with_master(master.changed(rrule=rule_ending_before(master, cut)))
    yield parts[-1]


def _reaches(rule: Rule, master: Event) -> bool:
    ended = replace(master.rule or rule, count=None, until=rule.until)
    return not master.changed(rrule=str(ended)).rule_schedule().ends_before_it_starts


def _count_before(master: Event, following: Event) -> int:
    """Two parts overlap where occurrences have changed places, and those count once."""
    schedule, end = master.rule_schedule(), following.wall_start
    starts = schedule.onwards(master.start_utc)
    return sum(1 for _ in takewhile(lambda start: schedule.wall_time_of(start) < end, starts))


def _endless(rule: Rule) -> Rule:
    return replace(rule, count=None, until=None)


def _parsed(text: str | None) -> Rule | None:
    return Rule.parse(text) if text and text.strip() else None

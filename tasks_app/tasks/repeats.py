"""The task that follows a repeating one, once that is completed."""

from dataclasses import replace
from datetime import datetime, tzinfo
from typing import Any

from dateutil.relativedelta import relativedelta

from nexus_site.core.account import Account
from nexus_site.core.entity import new_id
from nexus_site.core.markdown import unticked
from nexus_site.core.moments import (
    LAST_YEAR,
    Moment,
    is_day,
    is_instant,
    local_date,
    resolve,
    wall_clock,
)
from nexus_site.core.recurrence import Frequency, Rule, Schedule, describe
from nexus_site.core.recurrence.budget import limited_work
from nexus_site.core.recurrence.pattern import SHORT_PERIODS
from tasks_app.ical.inheritance import handed_on
from tasks_app.tasks.task import Status, Task

_UNITS = {
    Frequency.SECONDLY: "second",
    Frequency.MINUTELY: "minute",
    Frequency.HOURLY: "hour",
    Frequency.DAILY: "day",
    Frequency.WEEKLY: "week",
    Frequency.MONTHLY: "month",
    Frequency.YEARLY: "year",
}


@limited_work()
def check_rule(account: Account, task: Task) -> None:
    if task.rrule:
        _schedule(Rule.parse(task.rrule), _anchor(account, task), account.zone).check_repeats()


@limited_work()
def successor(account: Account, task: Task) -> Task | None:
    """Unsaved, for a task that is completed now. None if it does not repeat any more."""
    if not task.rrule:
        return None
    rule, anchor = Rule.parse(task.rrule), _anchor(account, task)
    find = _after_completion if task.repeats_from_completion else _on_schedule
    if (found := find(account, rule, anchor)) is None:
        return None
    moment, used = found
    dates = _dates(task, anchor, moment, account.zone)
    return task.changed(
        id=new_id(),
        version=0,
        created_at=account.now,
        status=Status.BACKLOG,
        completed_at=None,
        unarchived_at=None,
        description=unticked(task.description),
        rrule=str(replace(rule, count=rule.count - used)) if rule.count else task.rrule,
        ical=handed_on(task),
        **dates,
    )


def in_words(account: Account, task: Task) -> str:
    if not task.rrule:
        return ""
    rule, anchor = Rule.parse(task.rrule), _anchor(account, task)
    rule = _on_wall_clock(rule, anchor, account.zone)
    words = describe(rule, anchor)
    if not task.repeats_from_completion:
        return words
    if _names_several_days(rule):
        return f"{words}, counted from completion"
    ending = words.removeprefix(describe(replace(rule, count=None, until=None), anchor))
    unit = _UNITS[rule.frequency] + ("s" if rule.interval > 1 else "")
    return f"{rule.interval:,} {unit} after completion{ending}"


# From here on, a moment is a date or a time on the user's clock, so 09:00 stays 09:00 all year.


def _anchor(account: Account, task: Task) -> Moment:
    """What the rule runs from: the due date, or else the start, or else today."""
    moment = task.due_utc or task.start_utc or account.today
    if task.skipped_time and resolve(task.skipped_time, account.zone) == moment:
        return task.skipped_time
    return wall_clock(moment, account.zone) if is_instant(moment) else moment


def _on_schedule(account: Account, rule: Rule, anchor: Moment) -> tuple[Moment, int] | None:
    """The next time that is not already past, and how much of a COUNT lies before it."""
    schedule = _schedule(rule, anchor, account.zone)
    moment = schedule.after(anchor)
    present = account.today if is_day(anchor) else wall_clock(account.now, account.zone)
    if moment and moment < present:
        moment = schedule.first_from(present)
    if moment is None:
        return None
    return moment, schedule.count_before(wall_clock(moment, account.zone)) if rule.count else 0


def _after_completion(account: Account, rule: Rule, anchor: Moment) -> tuple[Moment, int] | None:
    done: Moment = account.today
    if isinstance(anchor, datetime):
        now = wall_clock(account.now, account.zone).replace(microsecond=0)
        done = now if rule.frequency in SHORT_PERIODS else datetime.combine(done, anchor.time())
    if not _names_several_days(rule):
        # Unlike a rule, this takes 31 January to the end of February.
        moment = _one_interval_after(done, rule)
    else:
        moment = _schedule(replace(rule, count=None, until=None), done, account.zone).after(done)
    if moment is None or rule.count == 1:
        return None
    end = _schedule(Rule(Frequency.DAILY, until=rule.until), moment, account.zone)
    return None if end.ends_before_it_starts else (moment, 1)


def _names_several_days(rule: Rule) -> bool:
    """Such as every weekday. A single day is only where the rule's first date happened to fall."""
    return not rule.positions and max(len(rule.weekdays), len(rule.month_days)) > 1


def _one_interval_after(moment: Moment, rule: Rule) -> Moment | None:
    step: dict[str, Any] = {f"{_UNITS[rule.frequency]}s": rule.interval}
    try:
        later = moment + relativedelta(**step)
    except (OverflowError, ValueError):
        return None
    return later if later.year < LAST_YEAR else None


def _schedule(rule: Rule, start: Moment, zone: tzinfo) -> Schedule:
    return Schedule(start, zone, _on_wall_clock(rule, start, zone))


def _on_wall_clock(rule: Rule, start: Moment, zone: tzinfo) -> Rule:
    if rule.until and is_instant(rule.until) and not is_day(start):
        return replace(rule, until=wall_clock(rule.until, zone))
    return rule


def _dates(task: Task, anchor: Moment, moment: Moment, zone: tzinfo) -> dict[str, Moment | None]:
    """Each date keeps its form, and the start keeps its distance from the due date."""
    name = "start_utc" if task.start_utc and not task.due_utc else "due_utc"
    stored = _in_form_of(task.due_utc or task.start_utc or moment, moment, zone)
    is_skipped = wall_clock(stored, zone) != wall_clock(moment, zone)
    dates = {name: stored, "skipped_time": moment if is_skipped else None}
    if task.start_utc and task.due_utc:
        if is_day(task.start_utc):
            start = task.start_utc + (local_date(moment, zone) - local_date(anchor, zone))
        else:
            distance = wall_clock(task.due_utc, zone) - wall_clock(task.start_utc, zone)
            start = wall_clock(moment, zone) - distance
        dates["start_utc"] = _in_form_of(task.start_utc, start, zone)
    return dates


def _in_form_of(model: Moment, moment: Moment, zone: tzinfo) -> Moment:
    return resolve(moment, zone) if is_instant(model) else moment

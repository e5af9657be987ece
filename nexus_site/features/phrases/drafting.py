"""Makes each type's draft from what was said."""

from dataclasses import replace
from datetime import datetime, time

from nexus_site.core.drafts import Draft
from nexus_site.features.phrases import vocabulary
from nexus_site.features.phrases.days import spoken
from nexus_site.features.phrases.facts import Facts
from nexus_site.features.phrases.scheduling import PhraseTiming, next_hour
from nexus_site.features.phrases.words import Present
from nexus_site.lib.moments import DAY, local_date
from nexus_site.lib.recurrence.month_ends import with_month_ends

_END_OF_WORK = time(17)


def _from_its_start(facts: Facts) -> Facts:
    """For what has one beginning, "starting Monday" names its day."""
    if facts.start_day and (facts.day is None or (facts.is_weekday and not facts.is_due)):
        return replace(facts, day=facts.start_day, is_weekday=None, start_day=None)
    return facts


def _event(draft: Draft, facts: Facts, present: Present) -> tuple[Draft, PhraseTiming]:
    facts = _from_its_start(facts)
    is_one_day = not facts.said.keys() & {"last_day", "days", "is_all_day", "part_of_day", "at"}
    if is_one_day and (facts.day or facts.rule):
        facts = replace(facts, part_of_day=vocabulary.meal_time(draft.title))
    if is_one_day and facts.period_days == 2 and not facts.part_of_day:
        facts = replace(facts, days=2, period_days=None)
    timing = PhraseTiming(facts, f"{draft.title} {facts.place or ''}", present)
    start = timing.start(needs_time=bool(facts.minutes))
    if timing.is_assumed and not facts.part_of_day:
        timing.doubts.append("It has a length but no time. Add one, or make it a task.")
    if facts.period_days and facts.day and not (facts.rule or facts.days):
        timing.doubts.append(f"No day was named, so this is on {spoken(facts.day)}.")
    if start is None:
        start, timing.is_assumed = next_hour(present), True
    if isinstance(start, datetime):
        start = start.replace(second=0)
    end = timing.end(start)
    if end and isinstance(start, datetime) and not isinstance(end, datetime):
        end = datetime.combine(end, datetime.min.time())
    return replace(
        draft,
        start=start,
        end=end,
        minutes=facts.minutes,
        rule=timing.rule(start, is_zoned=True),
        tzid=timing.tzid,
        end_tzid=timing.end_tzid if timing.end_tzid != timing.tzid else None,
        skipped_days=tuple(sorted(set(facts.except_days or ()))),
        alarms=facts.alarms,
        place=facts.place or facts.link or "",
        text=facts.link if facts.place and facts.link else "",
    ), timing


def _task(draft: Draft, facts: Facts, present: Present) -> tuple[Draft, PhraseTiming]:
    if facts.rule or facts.at:
        facts = _from_its_start(facts)
    timing = PhraseTiming(facts, draft.title, present)
    facts = timing.facts
    start = facts.start_day
    if facts.until and not facts.rule:
        facts = replace(facts, last_day=timing.last_day(facts.day or start or present.today))
    if facts.last_day:
        start, facts = facts.day or start, replace(facts, day=facts.last_day)
    if start and facts.day and facts.is_weekday and facts.day < start:
        facts = replace(facts, day=facts.day + 7 * DAY * -((facts.day - start).days // 7))
    timing.facts = _keeping_month_ends(facts, present)
    due = timing.start(is_deadline=True)
    if start and due and local_date(due, present.zone) < start:
        timing.doubts.append(f"It cannot start on {spoken(start)}, after it is due.")
        start = None
    return replace(
        draft,
        start=start,
        due=due,
        minutes=facts.minutes,
        priority=facts.priority,
        rule=timing.rule(due, is_zoned=False) if due else None,
        repeats_from_completion=bool(facts.from_completion),
        is_someday=bool(facts.is_someday),
    ), timing


def _reminder(draft: Draft, facts: Facts, present: Present) -> tuple[Draft, PhraseTiming]:
    facts = _from_its_start(facts)
    if facts.is_end_of_day and not facts.at:
        facts = replace(facts, day=facts.day or present.today, part_of_day=_END_OF_WORK)
    timing = PhraseTiming(facts, draft.title, present)
    timing.facts = _keeping_month_ends(timing.facts, present)
    start = timing.start(needs_time=True)
    if start is None:
        start = next_hour(present)
        timing.doubts.append("No time was read, so this is at the next whole hour.")
    return replace(draft, start=start, rule=timing.rule(start, is_zoned=True)), timing


def _keeping_month_ends(facts: Facts, present: Present) -> Facts:
    """So that "every 31st" starts on 28 February, if that comes first."""
    return replace(
        facts, rule=facts.rule and with_month_ends(facts.rule, facts.day or present.today)
    )


def _note(draft: Draft, facts: Facts, present: Present) -> tuple[Draft, PhraseTiming]:
    return draft, PhraseTiming(facts, "", present)


DRAFTERS = {"EVENT": _event, "TASK": _task, "REMINDER": _reminder, "NOTE": _note}

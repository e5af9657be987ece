"""An event in plain English."""

import re
from collections.abc import Iterator, Set
from contextlib import suppress
from dataclasses import replace
from datetime import datetime

from calendar_app.event import Event
from calendar_app.forms.guests import asked_guests
from calendar_app.invitations.inviting import guest_list
from calendar_app.kinds.events import event_kind
from nexus_site.core.drafts import Draft
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases import vocabulary
from nexus_site.features.phrases.choosing import stated
from nexus_site.features.phrases.drafting import from_its_start
from nexus_site.features.phrases.facts import Clause, Facts, Topic
from nexus_site.features.phrases.scheduling import PhraseTiming, next_hour
from nexus_site.features.phrases.wordings import SCHEDULE, Drafted, FormValues, Likelihood, Wording
from nexus_site.features.phrases.words import Present
from nexus_site.features.quick_add.titles import moment_values
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY
from nexus_site.lib.tags import tags_as_text
from nexus_site.lib.zones import zone_named
from nexus_site.web.formats import long_date

_CALENDAR = re.compile(r"(?<!\S)/[^\W\d][\w-]*(?!\S)")


def _likelihood(clauses: list[Clause], title: str) -> Likelihood:
    facts, is_action = stated(clauses), vocabulary.is_action(title)
    said = facts.said.keys()
    if said & {"ends_at", "is_all_day"}:
        return Likelihood.STRONG
    if said & {"at", "instant", "part_of_day"}:
        fits = bool(facts.at or facts.instant) or not is_action
    elif not facts.rule and (facts.last_day or (facts.day and said & {"days", "until"})):
        fits = True
    else:
        is_dated = said & {"day", "start_day", "rule", "until"} or any(
            it.stays_in_title and it.facts.day and vocabulary.meal_time(title) for it in clauses
        )
        fits = bool(is_dated and (vocabulary.is_occasion(title) or facts.alarms)) and not is_action
    return Likelihood.POSSIBLE if fits else Likelihood.NONE


def _draft(draft: Draft, facts: Facts, present: Present) -> Drafted:
    facts = from_its_start(facts)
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
        timing.doubts.append(f"No day was named, so this is on {long_date(facts.day)}.")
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


def _doubts(rest: str) -> Iterator[str]:
    if calendar := _CALENDAR.search(rest):
        yield f"No calendar is called “{calendar[0][1:]}”."


def _invite(work: Work, event: Event, draft: Draft) -> Event:
    """A name that stays in the title is only a word if no user has it, as a handle would be."""
    asked = asked_guests(each for each in draft.guests if each not in draft.title)
    for each in asked_guests(each for each in draft.guests if each in draft.title):
        with suppress(InvalidInput):
            guest_list(work, [each])
            asked.append(each)
    return work.save(event.with_guests(guest_list(work, asked))) if asked else event


def _form_values(viewer: Viewer, draft: Draft, topics: Set[Topic | None]) -> FormValues:
    values = _form_times(viewer, draft, topics) | {
        "rrule": draft.rule or "",
        "calendar_id": draft.destination.id if draft.destination else "",
        # The id of the box, since the rows of guests share its name.
        "id_guests": ", ".join(draft.guests),
        "location": draft.place,
        "description": draft.text,
        "tags": tags_as_text(draft.tags),
    }
    alarms: FormValues = {} if draft.alarms is None else {"reminder_minutes": sorted(draft.alarms)}
    return {name: value for name, value in values.items() if value != ""} | alarms


def _form_times(viewer: Viewer, draft: Draft, topics: Set[Topic | None]) -> FormValues:
    """Moving the form's start carries its end along, so an end is given only if it was said."""
    start, end = draft.start, draft.ending(viewer.zone)
    has_day, has_time = bool(topics & {Topic.DAY, Topic.REPEAT}), Topic.TIME in topics
    if start is None or not (has_day or has_time or Topic.LENGTH in topics):
        return {}
    zone = zone_named(draft.tzid) if draft.tzid else viewer.zone
    values: FormValues = {"zone": draft.tzid or "", "end_zone": draft.end_tzid or ""}
    values |= moment_values("start_", start, zone)
    if not isinstance(start, datetime):
        if end and (has_time or end - start > DAY):
            values = {"is_all_day": True} | values | moment_values("end_", end - DAY, zone)
    else:
        values = {"is_all_day": False} | values
        if end:
            values |= moment_values(
                "end_", end, zone_named(draft.end_tzid) if draft.end_tzid else zone
            )
    if not has_day and values.get("end_date") in {None, values["start_date"]}:
        values |= {"start_date": "", "end_date": ""}
    if not has_time and Topic.LENGTH in topics and draft.minutes:
        values |= {"start_time": "", "end_time": "", "end_date": "", "minutes": str(draft.minutes)}
    return values


event_wording = Wording(
    event_kind.type,
    order=10,
    holds=SCHEDULE
    | {"except_days", "last_day", "ends_at", "is_all_day", "minutes"}
    | {"tag", "alarms", "place", "link"},
    series_only=frozenset(),
    likelihood=_likelihood,
    draft=_draft,
    doubts=_doubts,
    is_occasion=True,
    invite=_invite,
    form_values=_form_values,
)

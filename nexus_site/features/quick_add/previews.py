"""What a phrase would create, shown before anything is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.drafts import Draft, fixed
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.features.phrases import Reading, Topic
from nexus_site.features.phrases.wordings import Wording
from nexus_site.features.quick_add.actions import shared_space_id_of, understand
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY, Moment, Window, is_day, local_date, resolve, wall_clock
from nexus_site.lib.recurrence import Rule, Schedule, describe
from nexus_site.lib.zones import zone_named
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.members import everyone_of
from nexus_site.reads.spaces import spaces
from nexus_site.reads.timeline import rows_near
from nexus_site.web import formats
from nexus_site.web.shared_look import shared_words

_SEARCH_FILTER = re.compile(r"(?<!\S)(?:type|before|after):", re.IGNORECASE)
# A preview is made at every pause in typing, so a long event is checked only this far.
_MOST_DAYS_CHECKED = 7

_DASH = "\N{EN DASH}"


class Chip(NamedTuple):
    # A `Topic`, or "type". It names the choices that the chip opens.
    topic: str
    label: str
    icon: str = ""
    # A colour draws a dot in place of the icon.
    color: str = ""
    is_understood: bool = True


@dataclass(frozen=True)
class QuickAddPreview:
    """What `quick_add/row.html` takes, as `preview`."""

    type_name: str
    title: str
    # Where in the text the understood words are: (start, end), counted in code points.
    spans: tuple[tuple[int, int], ...]
    # If this is set, Create is the first choice, rather than a search result.
    is_confident: bool
    chips: tuple[Chip, ...]
    warning: str
    # An event that overlaps nothing, at a time that is no guess.
    is_clear: bool
    read_at: datetime
    reading: Reading
    # Where it goes and who sees it, if that is a shared space.
    shared_with: str = ""

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.reading.doubts


def preview(viewer: Viewer, text: str, type_name: str | None = None) -> QuickAddPreview | None:
    """Returns None if the text is blank or too long, or the type is unknown."""
    try:
        reading = understand(viewer, text, type_name, viewer.now)
    except InvalidInput:
        return None
    timeline = kind_named(reading.type_name).timeline
    takes_time = timeline is not None and timeline.books_time
    draft = _with_end(viewer, reading.draft) if takes_time else reading.draft
    shared_id = shared_space_id_of(viewer, reading)
    is_refused = not viewer.role_in(shared_id).can_edit
    warning = "You can only view this space" if is_refused else _warning(viewer, draft)
    return QuickAddPreview(
        type_name=reading.type_name,
        title=draft.title,
        spans=reading.spans,
        is_confident=reading.is_confident and not _SEARCH_FILTER.search(text),
        chips=tuple(chips_for(viewer, reading.wording, draft)),
        warning=warning,
        is_clear=isinstance(draft.end, datetime)
        and not (warning or reading.doubts or reading.is_time_assumed),
        reading=reading,
        read_at=viewer.now,
        shared_with=shared_words(viewer, shared_id) if shared_id else "",
    )


def _with_end(viewer: Viewer, draft: Draft) -> Draft:
    minutes = draft.minutes or viewer.preferences.default_event_minutes
    return replace(draft, end=replace(draft, minutes=minutes).ending(viewer.zone))


def _warning(viewer: Viewer, draft: Draft) -> str:
    first = fixed(draft.due or draft.start, viewer.zone)
    if first is None:
        return ""
    try:
        if draft.rule:
            Schedule(first, viewer.zone, Rule.parse(draft.rule)).check_repeats()
        overlaps = _overlapping(viewer, first, draft.end) if draft.end else []
    except InvalidInput as refusal:
        return refusal.message
    if overlaps:
        others = f" and {len(overlaps) - 1} more" if len(overlaps) > 1 else ""
        return f"Overlaps {overlaps[0] or '(No title)'}{others}"
    is_past = first < (viewer.today if is_day(first) else viewer.now)
    return "In the past" if is_past else ""


def _overlapping(viewer: Viewer, start: Moment, end: Moment) -> list[str]:
    """The titles of what already takes up that time. A whole day takes up none."""
    if is_day(start):
        return []
    zone = viewer.zone
    first = local_date(start, zone)
    days = min((local_date(end, zone) - first).days + 1, _MOST_DAYS_CHECKED)
    window = Window(first, days, zone)
    bookings = agenda_of(viewer, rows_near(viewer, window), window, only_bookings=True)
    start, end = resolve(start, zone), resolve(end, zone)
    return [
        entry.title
        for entry in bookings.entries
        if entry.is_busy and resolve(entry.start, zone) < end and resolve(entry.end, zone) > start
    ]


def chips_for(viewer: Viewer, wording: Wording, draft: Draft) -> Iterator[Chip]:
    kind = kind_named(wording.type_name)
    yield Chip("type", kind.label, kind.icon, is_understood=False)
    yield from _when(viewer, wording, draft)
    yield from _details(draft)
    if draft.extras:
        yield Chip(Topic.EXTRAS, wording.describe_extras(draft), kind.icon)
    if "priority" in wording.holds and not draft.priority:
        yield Chip(Topic.PRIORITY, "Priority", "flag", is_understood=False)
    if draft.assignee_id:
        shared_id = draft.destination.shared_space_id if draft.destination else draft.space_id
        member = everyone_of(viewer, shared_id)[draft.assignee_id]
        yield Chip(Topic.ASSIGNEE, f"For {member.username}", "user")
    if draft.space_id and (space := spaces.find(viewer, draft.space_id)):
        yield Chip(Topic.SPACE, space.title, space.icon)
    if draft.destination:
        yield Chip(Topic.DESTINATION, draft.destination.name, color=draft.destination.color)
    elif kind.plain_english and (usual := kind.plain_english.default_destination(viewer)):
        yield Chip(Topic.DESTINATION, usual.name, color=usual.color, is_understood=False)


def _when(viewer: Viewer, wording: Wording, draft: Draft) -> Iterator[Chip]:
    if draft.start and wording.has_deadline:
        yield Chip(Topic.START, f"Starts {_day(viewer, draft.start)}", "calendar-days")
    elif draft.start:
        yield from _period(viewer, draft.start, draft.end, "")
    if draft.due:
        yield from _period(viewer, draft.due, None, "Due ")
    elif wording.has_deadline:
        label = "Someday" if draft.is_someday else "Date"
        yield Chip(Topic.DAY, label, "calendar-days", is_understood=draft.is_someday)
    if draft.rule and (first := draft.due or draft.start):
        yield Chip(Topic.REPEAT, _repeat(viewer, draft, Rule.parse(draft.rule), first), "repeat")


def _details(draft: Draft) -> Iterator[Chip]:
    if draft.guests:
        names = ", ".join(each.removeprefix("@") for each in draft.guests)
        yield Chip(Topic.GUESTS, f"Invite {names}", "users")
    if draft.priority:
        yield Chip(Topic.PRIORITY, f"P{draft.priority}", "flag")
    if draft.tags:
        yield Chip(Topic.TAG, ", ".join(sorted(draft.tags)), "tag")
    if draft.minutes and not draft.end:
        yield Chip(Topic.LENGTH, formats.duration(draft.minutes), "timer")
    if draft.place:
        is_link = "://" in draft.place
        yield Chip(
            Topic.LINK if is_link else Topic.PLACE, draft.place, "link" if is_link else "map-pin"
        )
    if draft.place and draft.text:
        yield Chip(Topic.LINK, draft.text, "link")
    if draft.alarms is not None:
        each = [
            f"{formats.lead_time(n)} before" if n else "At the start" for n in sorted(draft.alarms)
        ]
        yield Chip(Topic.ALARM, ", ".join(each) or "No alarm", "bell")


def _period(viewer: Viewer, start: Moment, end: Moment | None, lead: str) -> Iterator[Chip]:
    days = _day(viewer, start)
    last = end - DAY if end and is_day(end) else end
    if last and wall_clock(last, viewer.zone) - wall_clock(start, viewer.zone) >= DAY:
        days = f"{formats.full_day(start, viewer)} {_DASH} {formats.full_day(last, viewer)}"
    yield Chip(Topic.DAY, lead + days, "calendar-days")
    if not is_day(start):
        # These are instants, so that a time which the clocks skip is shown as it will be.
        times = (resolve(moment, viewer.zone) for moment in (start, end) if moment)
        yield Chip(Topic.TIME, _DASH.join(formats.clock(each, viewer) for each in times), "clock")
    elif end:
        yield Chip(Topic.TIME, "All day", "clock")


def _day(viewer: Viewer, moment: Moment) -> str:
    full = formats.full_day(moment, viewer)
    is_near = abs(local_date(moment, viewer.zone) - viewer.today) <= DAY
    return f"{formats.day(moment, viewer)}, {full}" if is_near else full


def _repeat(viewer: Viewer, draft: Draft, rule: Rule, first: Moment) -> str:
    zone = zone_named(draft.tzid) if draft.tzid else viewer.zone
    words = describe(rule, first if is_day(first) else resolve(first, zone).astimezone(zone))
    if draft.skipped_days:
        words += (
            f", except {', '.join(formats.full_day(day, viewer) for day in draft.skipped_days)}"
        )
    return words + (", from completion" if draft.repeats_from_completion else "")

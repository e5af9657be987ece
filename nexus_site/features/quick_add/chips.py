"""What was understood, in the words and colours of the palette's Create row."""

from collections.abc import Iterator
from typing import NamedTuple

from nexus_site.core.drafts import Draft
from nexus_site.core.kinds import kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, Moment, is_day, local_date, resolve, wall_clock
from nexus_site.lib.recurrence import Rule, describe
from nexus_site.reads.spaces import spaces
from nexus_site.web import formats

_DASH = "\N{EN DASH}"


class Chip(NamedTuple):
    label: str
    icon: str = ""
    # For a dot in place of the icon.
    color: str = ""
    is_understood: bool = True


def chips_for(viewer: Viewer, type_name: str, draft: Draft) -> Iterator[Chip]:
    kind = kind_named(type_name)
    yield Chip(kind.label, kind.icon, is_understood=False)
    if draft.start:
        yield from _period(viewer, draft.start, draft.end, "Starts " if draft.due else "")
    if draft.due:
        yield from _period(viewer, draft.due, None, "Due ")
    if draft.rule and (first := draft.due or draft.start):
        yield Chip(_repeat(viewer, draft, Rule.parse(draft.rule), first), "repeat")
    if draft.priority:
        yield Chip(f"P{draft.priority}", "flag")
    yield from (Chip(tag, "tag") for tag in sorted(draft.tags))
    if draft.minutes and not draft.end:
        yield Chip(formats.duration(draft.minutes), "timer")
    if draft.space_id and (space := spaces.find(viewer, draft.space_id)):
        yield Chip(space.title, space.icon)
    if draft.destination:
        yield Chip(draft.destination.name, color=draft.destination.color)
    elif kind.plain_english and (destination := kind.plain_english.default_destination(viewer)):
        yield Chip(destination.name, color=destination.color, is_understood=False)


def _period(viewer: Viewer, start: Moment, end: Moment | None, lead: str) -> Iterator[Chip]:
    days = _day(viewer, start)
    last = end - DAY if end and is_day(end) else end
    if last and wall_clock(last, viewer.zone) - wall_clock(start, viewer.zone) >= DAY:
        days = f"{formats.full_day(start, viewer)} {_DASH} {formats.full_day(last, viewer)}"
    yield Chip(lead + days, "calendar-days")
    if not is_day(start):
        # As instants, so that a time which the clocks skip is shown as it will be.
        times = (resolve(moment, viewer.zone) for moment in (start, end) if moment)
        yield Chip(_DASH.join(formats.clock(each, viewer) for each in times), "clock")
    elif end:
        yield Chip("All day", "clock")


def _day(viewer: Viewer, moment: Moment) -> str:
    full = formats.full_day(moment, viewer)
    is_near = abs(local_date(moment, viewer.zone) - viewer.today) <= DAY
    return f"{formats.day(moment, viewer)}, {full}" if is_near else full


def _repeat(viewer: Viewer, draft: Draft, rule: Rule, first: Moment) -> str:
    local = first if is_day(first) else resolve(first, viewer.zone).astimezone(viewer.zone)
    return describe(rule, local) + (", from completion" if draft.repeats_from_completion else "")

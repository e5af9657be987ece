"""What a template prints for one entry of a calendar's grid.

A week has a hundred of these, so their attributes are written here, in one step each.
"""

from datetime import date, datetime
from html import escape
from typing import NamedTuple

from markupsafe import Markup

from calendar_app.layout.placing import Bar, Block, Shape, first_and_last_day, shape_of
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import format_moment, resolve
from nexus_site.web.formats import clock

UNTITLED = "(No title)"


class EntryView(NamedTuple):
    entry: Entry
    shape: Shape
    # Of its outer element: its look, its place, and what scripts need.
    attributes: Markup
    # Of the link that opens it, whose tooltip has all of it in words.
    link: Markup
    title: str
    # A narrow block shows only `when`, and leaves out `until`.
    when: str
    until: str


def block_view(block: Block, day: date, viewer: Viewer) -> EntryView:
    entry, top, bottom, (lane, width, lanes), clearance = block
    place = f"--top:{top};--length:{bottom - top};--lane:{lane};--width:{width};--lanes:{lanes}"
    if clearance:
        place += f";--clearance:{clearance}"
    return _view(entry, viewer, day, "entry entry--block", place, *_times(entry, viewer))


def bar_view(bar: Bar, day: date, viewer: Viewer) -> EntryView:
    entry, first, stop, row = bar
    place = f"--first:{first + 1};--stop:{stop + 1};--row:{row + 1}"
    first_day, last_day = first_and_last_day(entry, viewer.zone)
    if first_day < last_day:
        return _view(entry, viewer, day, "entry entry--bar", place, day_range(first_day, last_day))
    if entry.is_all_day:
        return _view(entry, viewer, day, "entry entry--bar", place)
    classes = "entry entry--bar entry--timed"
    return _view(entry, viewer, day, classes, place, *_times(entry, viewer))


def day_range(first: date, last: date) -> str:
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{last.day} {last:%b}"
    return f"{first.day} {first:%b} – {last.day} {last:%b}"


def _times(entry: Entry, viewer: Viewer) -> tuple[str, str]:
    until = f"–{clock(entry.end, viewer)}" if entry.end > entry.start else ""
    return clock(entry.start, viewer), until


def _view(
    entry: Entry,
    viewer: Viewer,
    day: date,
    classes: str,
    place: str,
    when: str = "",
    until: str = "",
) -> EntryView:
    shape, title, end = shape_of(entry), entry.title or UNTITLED, entry.end
    is_past = (end if isinstance(end, datetime) else resolve(end, viewer.zone)) <= viewer.now
    states = _states(entry, shape, is_past)
    classes = " entry--".join([classes, shape, *states, *(["past"] if is_past else ())])
    element_id = escape(f"entry-{entry.id}-{entry.recurrence_id or ''}-{day}")
    attributes = (
        f'data-color="{entry.color}" id="{element_id}" '
        f'class="{classes}" data-vars="{place}" data-start="{format_moment(entry.start)}" '
        f'data-end="{format_moment(end)}" data-entry'
    )
    if shape is Shape.TIME_BLOCK:
        attributes += " data-timed"
    if entry.move_url:
        attributes += f' data-move-url="{escape(entry.move_url)}"'
        attributes += f' data-version="{entry.move_version}"'
        if entry.is_repeating:
            attributes += ' data-repeating="true"'
    label = escape(", ".join(filter(None, [title, when + until, entry.location, *states])))
    link = f'href="{escape(entry.url)}" data-open="panel" data-prefetch title="{label}"'
    return EntryView(entry, shape, Markup(attributes), Markup(link), title, when, until)


def _states(entry: Entry, shape: Shape, is_past: bool) -> list[str]:
    states = ["done"] if entry.is_done else []
    if entry.is_cancelled:
        states.append("cancelled")
    if entry.is_tentative:
        states.append("tentative")
    if is_past and shape is Shape.TASK and not entry.is_done:
        states.append("overdue")
    return states

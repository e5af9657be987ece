"""What a template prints for the entries of a calendar's grid.

A week has a hundred of these, so each is written and escaped here in one step, and their templates
print them as they are.
"""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from html import escape

from calendar_app.layout.cascade import CascadeCard
from calendar_app.layout.periods import WEEKDAYS
from calendar_app.layout.placing import TASK, TIME_BLOCK, Bar, Block, LocalEntry
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import DAY, format_moment
from nexus_site.web.formats import clock_at, short_date

UNTITLED = "(No title)"

# The entry and its shape, and then HTML: the attributes of its outer element and of its link, its
# title, its place, and its times. A narrow block shows the first of those times alone.
EntryView = tuple[Entry, str, str, str, str, str, str, str]


def block_views(blocks: Iterable[Block], day: date, viewer: Viewer) -> list[EntryView]:
    views, iso_day, uses_24_hours = [], day.isoformat(), viewer.preferences.uses_24_hours
    for block in blocks:
        if block.card:
            form, place = "block entry--cascaded", _cascaded_place(block, block.card)
        else:
            form, place = "block", f"--top:{block.top};--length:{block.bottom - block.top}"
        when, until = _times(block.local, uses_24_hours)
        views.append(_view(block.local, viewer.now, iso_day, form, place, when, until))
    return views


def _cascaded_place(block: Block, card: CascadeCard) -> str:
    """entry.css says what each of these means, and has the defaults."""
    place = f"--top:{card.top};--length:{card.bottom - card.top};--deepest:{card.deepest}"
    if card.depth:
        place += f";--depth:{card.depth}"
    if card.text_bottom < card.bottom:
        place += f";--covered:{card.bottom - card.text_bottom}"
    if card.text_depth > card.depth:
        place += f";--crossed:{card.text_depth - card.depth}"
    if card.top > block.top:
        place += f";--delay:{card.top - block.top}"
    if card.bottom > block.bottom:
        place += f";--overrun:{card.bottom - block.bottom}"
    if card.columns > 1:
        place += f";--column:{card.column};--columns:{card.columns}"
    return place


def bar_views(bars: Iterable[Bar], days: Sequence[date], viewer: Viewer) -> list[EntryView]:
    views, uses_24_hours = [], viewer.preferences.uses_24_hours
    for local, first, stop, row in bars:
        form, when, until = "bar", "", ""
        if local.entry.is_all_day:
            if local.first_day < local.last_day:
                when = _day_range(local.first_day, local.last_day)
        elif local.first_day < local.last_day:
            form, when = "bar entry--spanning", _days_and_times(local, uses_24_hours)
        else:
            form, (when, until) = "bar entry--timed", _times(local, uses_24_hours)
        place = f"--first:{first + 1};--stop:{stop + 1};--row:{row + 1}"
        views.append(_view(local, viewer.now, days[first].isoformat(), form, place, when, until))
    return views


def _day_range(first: date, last: date) -> str:
    until = short_date(last)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{until}"
    return f"{short_date(first)} – {until}"


def _days_and_times(local: LocalEntry, uses_24_hours: bool) -> str:
    """Each end has its weekday, or its date where a weekday would come twice."""
    first, last = local.first_day, local.last_day if local.end_minute else local.last_day + DAY
    is_short = (last - first).days < len(WEEKDAYS)
    return " – ".join(
        f"{WEEKDAYS[day.weekday()][:3] if is_short else short_date(day)} "
        f"{clock_at(minute, uses_24_hours)}"
        for day, minute in ((first, local.start_minute), (last, local.end_minute))
    )


def _times(local: LocalEntry, uses_24_hours: bool) -> tuple[str, str]:
    until = f"–{clock_at(local.end_minute, uses_24_hours)}" if local.end > local.start else ""
    return clock_at(local.start_minute, uses_24_hours), until


def _view(
    local: LocalEntry, now: datetime, day: str, form: str, place: str, when: str, until: str
) -> EntryView:
    entry, shape, is_past = local.entry, local.shape, local.end <= now
    title, location = escape(entry.title) or UNTITLED, entry.location and escape(entry.location)
    # The link's tooltip has all of it in words.
    label = f"{title}, {when}{until}" if when else title
    if location:
        label = f"{label}, {location}"
    classes = f"entry entry--{form} entry--{shape}"
    for state in _states(entry, is_overdue=is_past and shape == TASK):
        label, classes = f"{label}, {state}", f"{classes} entry--{state}"
    attributes = (
        f'data-color="{entry.color!s}" '
        f'id="entry-{escape(entry.id)}-{entry.recurrence_id or ""}-{day}" '
        f'class="{classes}{" entry--past" if is_past else ""}" data-vars="{place}" '
        f'data-start="{format_moment(entry.start)}" data-end="{format_moment(entry.end)}" '
        f"data-entry{' data-timed' if shape == TIME_BLOCK else ''}"
    )
    if entry.move_url:
        repeating = ' data-repeating="true"' if entry.is_repeating else ""
        attributes = (
            f'{attributes} data-move-url="{escape(entry.move_url)}" '
            f'data-version="{entry.move_version}"{repeating}'
        )
    link = f'href="{escape(entry.url)}" data-open="panel" data-prefetch title="{label}"'
    return entry, shape, attributes, link, title, location, when, until


def _states(entry: Entry, is_overdue: bool) -> list[str]:
    states = ["done"] if entry.is_done else []
    if entry.is_cancelled:
        states.append("cancelled")
    if entry.is_tentative:
        states.append("tentative")
    if entry.answer:
        states.append(entry.answer)
    if is_overdue and not entry.is_done:
        states.append("overdue")
    if entry.mark:
        states.append(entry.mark.value)
    if entry.shared_space_id:
        states.append("shared")
    return states

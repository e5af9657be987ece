"""What the editor asks while guests are chosen: whom to suggest, and when they are free."""

import json
from collections.abc import Iterator, Sequence
from datetime import date, datetime, timedelta, tzinfo
from itertools import islice
from typing import NamedTuple

from django.http import HttpResponse
from django.views.decorators.http import require_safe

from calendar_app.event import Event
from calendar_app.forms.events import EventTimesForm
from calendar_app.forms.guests import asked_guests, guest_row
from calendar_app.invitations.inviting import suggested_guests
from calendar_app.kept_lines.guests import Attendee
from calendar_app.views.events import requested_event
from nexus_site.accounts.user import folded
from nexus_site.core.entry import Entry
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.busy_times import BusyTime, EntryTest, busy_times_of
from nexus_site.features.availability.common_times import (
    Companion,
    common_times,
    companions_of,
    fits,
)
from nexus_site.lib.moments import Window, resolve, wall_clock
from nexus_site.web import formats
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

_MOST_SUGGESTED = 8
_MOST_PROPOSED, _PROPOSED_A_DAY = 4, 2
_STEP_MINUTES = 30
_USUAL_HOURS, _HOURS_A_MARK = (8, 20), 3


class BusyStrip(NamedTuple):
    name: str
    # The words and the place of each busy time.
    bands: list[tuple[str, str]]


@require_safe
def suggest_guests(request: UserRequest) -> HttpResponse:
    """Earlier guests, and then the members of the user's spaces, who begin with `?typed=`."""
    viewer, typed = request.viewer, request.GET.get("typed", "").strip().removeprefix("@")
    members = (
        Attendee.of_user(each.id, each.username)
        for each in companions_of(viewer).values()
        if folded(each.username).startswith(folded(typed))
    )
    found = {each.address: each for each in (*suggested_guests(viewer, typed), *members)}
    rows = map(guest_row, islice(found.values(), _MOST_SUGGESTED))
    return HttpResponse(render_html("invitations/suggestions.html", {"rows": rows}))


@require_safe
def show_guest_times(request: UserRequest) -> HttpResponse:
    """For the times and the `guests` of the editor. It is empty if no guest shares busy times."""
    viewer, form = request.viewer, EventTimesForm(request.GET)
    event = requested_event(request, id_).event if (id_ := request.GET.get("event")) else None
    asked = asked_guests(request.GET.getlist("guests"))
    is_optional = {folded(each.username): each.is_optional for each in asked if each.username}
    people = [
        each
        for each in companions_of(viewer).values()
        if each.shares_busy_times and folded(each.username) in is_optional
    ]
    if not (people and form.is_valid() and (wanted := form.period(viewer.zone))):
        return HttpResponse()
    ignored = _is_entry_of(event, viewer.zone) if event else None
    required = [each for each in people if not is_optional[folded(each.username)]]
    context = _strips(viewer, people, wanted, ignored) | {
        "unknown_count": len(is_optional)
        + len({it.email for it in asked if it.email})
        - len(people),
        "proposals": [
            (formats.when(each.start, viewer), json.dumps(form.values_for(each, viewer.zone)))
            for each in _proposals(viewer, required, wanted, ignored)
        ],
    }
    return HttpResponse(render_html("invitations/times.html", context))


def _is_entry_of(event: Event, zone: tzinfo) -> EntryTest:
    """The event that is being edited keeps nobody busy, in their copy or in the user's own."""
    start, id_ = resolve(event.start_utc, zone), event.master_id or event.id

    def matches(entry: Entry) -> bool:
        if entry.start != start or not isinstance(theirs := entry.entity, Event):
            return False
        return id_ in (entry.id, theirs.source_id)

    return matches


def _strips(
    viewer: Viewer, people: Sequence[Companion], wanted: BusyTime, ignored: EntryTest | None
) -> dict[str, object]:
    start, end = (wall_clock(each, viewer.zone) for each in wanted)
    window = Window(start.date(), min((end - start).days + 2, 7), viewer.zone)
    names = {viewer.user_id: "You"} | {each.id: each.username for each in people}
    busy = busy_times_of(viewer, list(names), window, ignored)
    is_usual = start.hour >= _USUAL_HOURS[0] and end <= start.replace(
        hour=_USUAL_HOURS[1], minute=0
    )
    first, last = _USUAL_HOURS if is_usual else (0, 24)
    opens, length = start.replace(hour=first, minute=0), timedelta(hours=last - first)

    def place(time: BusyTime) -> str:
        shares = ((wall_clock(each, viewer.zone) - opens) / length for each in time)
        left, right = (min(max(each, 0), 1) for each in shares)
        return f"--from:{left:.4f};--until:{right:.4f}" if left < right else ""

    def bands(times: Sequence[BusyTime]) -> list[tuple[str, str]]:
        shown = filter(place, times)
        return [("–".join(formats.clock(it, viewer) for it in each), place(each)) for each in shown]

    marks = range(first, last, _HOURS_A_MARK * (1 if is_usual else 2))
    return {
        "strips": [BusyStrip(names[id_], bands(times)) for id_, times in busy.items()],
        "busy_names": [names[id_] for id_, times in busy.items() if not fits(wanted, times)],
        "wanted": place(wanted),
        "hours": [formats.clock_at(hour * 60, viewer.preferences.uses_24_hours) for hour in marks],
    }


def _proposals(
    viewer: Viewer, people: Sequence[Companion], wanted: BusyTime, ignored: EntryTest | None
) -> Iterator[BusyTime]:
    """Within the user's working hours, from the chosen time on."""
    minutes = max((wanted.end - wanted.start) // timedelta(minutes=1), 1)
    chosen: datetime = wall_clock(wanted.start, viewer.zone)

    def starts(day: date) -> Iterator[int]:
        after = chosen.hour * 60 + chosen.minute if day == chosen.date() else -1
        for period in viewer.preferences.working_hours:
            if period.weekday == day.weekday():
                fitting = range(
                    period.from_minute, period.until_minute - minutes + 1, _STEP_MINUTES
                )
                yield from (each for each in fitting if each > after)

    first = max(chosen.date(), viewer.today)
    times = common_times(
        viewer, people, minutes, starts, first=first, each_day=_PROPOSED_A_DAY, ignored=ignored
    )
    return islice(times, _MOST_PROPOSED)

"""What strangers get of a calendar. Each event is built anew from the fields that may go out."""

from collections.abc import Iterable, Iterator
from datetime import date
from hashlib import sha256
from typing import Any

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Bundle
from calendar_app.kept_lines.guests import Attendance
from calendar_app.meetings import web_page
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.descriptions import is_html

BUSY = "Busy"

_WHEN = (
    "sequence",
    "updated_at",
    "status",
    "is_transparent",
    "is_busy_all_day",
    "start_utc",
    "end_utc",
    "start_tzid",
    "end_tzid",
    "skipped_start",
    "duration",
    "zone_definitions",
    "rrule",
    "count_ends_at",
    "rdates",
    "exdates",
    "recurrence_id",
    "is_this_and_future",
)
_WHAT = ("title", "description", "location", "color", "tags")
# The values that are copied onto this have been checked already.
_BLANK = Event(calendar_id="", start_utc=date(2000, 1, 1), end_utc=date(2000, 1, 2))


def public_copies(bundles: Iterable[Bundle], *, is_busy_only: bool) -> Iterator[Bundle]:
    for bundle in bundles:
        if not is_busy_only:
            yield _copy_of(bundle, _private_ids(bundle))
        elif any(map(_takes_time, bundle.events)):
            yield _copy_of(bundle, {event.id for event in bundle.events})


def _takes_time(event: Event) -> bool:
    is_off = event.status is EventStatus.CANCELLED or event.answer is Attendance.DECLINED
    return not (event.is_transparent or is_off)


def _private_ids(bundle: Bundle) -> set[str]:
    """An occurrence has the details of what shapes it, and files often mark only that."""
    if bundle.master and bundle.master.is_private:
        return {event.id for event in bundle.events}
    private, is_shape_private = set(), False
    # An override's id ends with its original start.
    for override in sorted(bundle.overrides, key=lambda each: each.id):
        if override.is_this_and_future:
            is_shape_private = override.is_private
        if override.is_private or is_shape_private:
            private.add(override.id)
    return private


def _copy_of(bundle: Bundle, hidden_ids: set[str]) -> Bundle:
    uid = bundle.uid
    if len(hidden_ids) == len(bundle.events):
        # A UID can name its sender or its subject. The calendar's id keeps guesses from matching.
        uid = sha256(f"{bundle.events[0].calendar_id} {uid}".encode(errors="replace")).hexdigest()

    def copy(event: Event) -> Event:
        what: dict[str, Any] = {"title": BUSY} if event.id in hidden_ids else _details(event)
        when = {name: getattr(event, name) for name in _WHEN}
        if event.answer is Attendance.DECLINED:
            when["is_transparent"] = True
        rules = [f"EXRULE:{rule}" for rule in event.exclusion_rules]
        what["ical_lines"] = (*what.get("ical_lines", ()), *rules)
        return _BLANK.model_copy(update=when | what | {"uid": uid})

    return Bundle(uid, bundle.master and copy(bundle.master), tuple(map(copy, bundle.overrides)))


def _details(event: Event) -> dict[str, Any]:
    page = web_page(event)
    lines = [str(Property("URL", page.url))] if page else []
    # A description that came as HTML goes out as that, for as long as it has not been edited.
    kept = Component.parse("VEVENT", event.ical_lines).every("DESCRIPTION")
    lines += (str(line._replace(parameters="")) for line in kept[:1] if is_html(line))
    return {name: getattr(event, name) for name in _WHAT} | {"ical_lines": lines}

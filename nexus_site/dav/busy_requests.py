"""A POST to the outbox, which asks when people are busy (RFC 6638, 5)."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, timedelta

from django.http import HttpResponse

from nexus_site.dav import markup
from nexus_site.dav.errors import CALDAV, BadRequest, DavError, Forbidden, InvalidData
from nexus_site.dav.mailboxes import OUTBOX
from nexus_site.dav.markup import element
from nexus_site.dav.queries.calendar_object import CalendarObject
from nexus_site.dav.queries.time_range import EARLIEST, LATEST, TimeRange
from nexus_site.dav.request import DavRequest
from nexus_site.dav.resources import MAX_RESOURCE_BYTES
from nexus_site.dav.scheduling import scheduling
from nexus_site.features.availability.busy_times import BusyTime, busy_times_of
from nexus_site.lib.content_lines.components import Component
from nexus_site.lib.content_lines.lines import Property
from nexus_site.lib.ical.reading import is_icalendar
from nexus_site.lib.ical.times import moment_line, moment_text
from nexus_site.lib.ical.writing import ZonesInUse, write_file
from nexus_site.lib.moments import Window

MAX_ATTENDEES = 300
LONGEST_SPAN = timedelta(days=366)
_MARGIN = timedelta(days=7)
_MAX_ECHOED_LENGTH = 1000


def post(request: DavRequest) -> HttpResponse:
    if request.collection().mailbox != OUTBOX:
        raise DavError(405, "Only the scheduling outbox takes a POST.")
    source = _read(request)
    query, own = source.entries[0], scheduling().addresses_of(request.user)
    organiser, span = query.first("ORGANIZER"), _span(source, query)
    if not organiser or _address(organiser) not in own:
        raise Forbidden("The ORGANIZER must be one of your addresses.", f"{CALDAV}valid-organizer")
    attendees = {_address(line): line for line in query.every("ATTENDEE")}
    if not 0 < len(attendees) <= MAX_ATTENDEES:
        raise _invalid(f"Ask about 1 to {MAX_ATTENDEES} attendees.")
    busy = _busy_times(request, list(attendees), own, span)
    # Every answer repeats these.
    heading = [
        Property.of_text("UID", query.text("UID")[:_MAX_ECHOED_LENGTH]),
        moment_line("DTSTAMP", request.viewer.now),
        moment_line("DTSTART", span.start),
        moment_line("DTEND", span.end),
        Property("ORGANIZER", organiser.value.strip()),
    ]
    answers = (
        element(f"{CALDAV}response", "".join(_answer(heading, line, busy.get(address), span)))
        for address, line in attendees.items()
    )
    return markup.document(200, f"{CALDAV}schedule-response", answers)


def _read(request: DavRequest) -> CalendarObject:
    data = request.body(MAX_RESOURCE_BYTES)
    if not is_icalendar(data):
        if request.http.content_type == "text/calendar":
            raise InvalidData("The body is not iCalendar.")
        raise Forbidden("Send iCalendar.", f"{CALDAV}supported-calendar-data")
    source = CalendarObject(data.decode(errors="replace"), request.viewer.zone)
    names = [entry.name for entry in source.entries]
    if names != ["VFREEBUSY"] or source.root.text("METHOD").strip().upper() != "REQUEST":
        raise _invalid("The outbox takes one VFREEBUSY REQUEST. To invite, store the event.")
    return source


def _span(source: CalendarObject, query: Component) -> TimeRange:
    start, end = source.moment(query, "DTSTART"), source.moment(query, "DTEND")
    if not (start and end):
        raise _invalid("The request needs a DTSTART and a DTEND.")
    if not all(EARLIEST.year < each.year < (LATEST - _MARGIN).year for each in (start, end)):
        raise BadRequest("These dates are out of range.")
    span = TimeRange(source.instant(start).astimezone(UTC), source.instant(end).astimezone(UTC))
    if not timedelta() < span.end - span.start <= LONGEST_SPAN:
        raise _invalid(f"DTEND must follow DTSTART, by {LONGEST_SPAN.days} days at most.")
    return span


def _busy_times(
    request: DavRequest, addresses: Sequence[str], own: Sequence[str], span: TimeRange
) -> Mapping[str, list[BusyTime]]:
    """By address, for those who let this user know."""
    ids = {**scheduling().user_ids_at(addresses), **dict.fromkeys(own, request.user.id)}
    ids = {address: ids[address] for address in addresses if address in ids}
    window = Window(span.start.date(), (span.end.date() - span.start.date()).days + 1, UTC)
    found = busy_times_of(request.viewer, list(ids.values()), window)
    return {address: found[id_] for address, id_ in ids.items() if id_ in found}


def _answer(
    heading: Sequence[Property], attendee: Property, busy: list[BusyTime] | None, span: TimeRange
) -> Iterator[str]:
    yield element(f"{CALDAV}recipient", markup.href(attendee.value.strip()))
    if busy is None:
        # A user who has not consented must look like an address that is nobody's.
        yield element(f"{CALDAV}request-status", "3.7;Invalid calendar user")
        return
    clipped = ((max(each.start, span.start), min(each.end, span.end)) for each in busy)
    periods = (
        Property("FREEBUSY", f"{moment_text(start)}/{moment_text(end)}", ";FBTYPE=BUSY")
        for start, end in clipped
        if start < end
    )
    reply = Component("VFREEBUSY", [*heading, attendee, *periods])
    data = b"".join(write_file([reply], ZonesInUse(), [Property("METHOD", "REPLY")]))
    yield element(f"{CALDAV}request-status", "2.0;Success")
    yield element(f"{CALDAV}calendar-data", markup.text(data.decode()))


def _address(line: Property) -> str:
    return line.value.strip().lower()


def _invalid(message: str) -> DavError:
    return DavError(400, message, f"{CALDAV}valid-scheduling-message")

"""Events, series and their occurrences in the API."""

from typing import Any

from django.http import HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from calendar_app.actions import events as actions
from calendar_app.actions.lookup import locate
from calendar_app.actions.scopes import EditScope, delete_in_scope, edit_in_scope
from calendar_app.actions.whole_series import existing_event
from calendar_app.event import Event, EventStatus, busy_fields
from calendar_app.ical.destinations import calendar_holding
from calendar_app.invitations.inviting import AskedGuest, guest_list, mailing
from calendar_app.kinds.timeline import in_calendars
from calendar_app.occurrences import EventRow
from calendar_app.repositories import calendars, events
from nexus_site.api.actions import as_tool, proposable
from nexus_site.api.requests import ApiRequest, Body, PageParams, WindowParams, expected_version
from nexus_site.api.responses import PageOf, as_json, listed, no_content, whole
from nexus_site.core.entity import Value
from nexus_site.core.linkable import AskedLink
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Color
from nexus_site.lib.moments import Moment, parse_moment
from nexus_site.reads.agenda import agenda_of
from nexus_site.reads.timeline import rows_near

router = Router(tags=["events"], by_alias=True)

_INSTANCE = "events/{event_id}/instances/{recurrence_id}"
_FUTURE = "events/{event_id}/future"


class AttendeeBody(Body):
    """A `username` or an `email`. Each guest gives their own `status`."""

    username: str | None = None
    email: str | None = None
    name: str = ""
    is_optional: bool = False
    address: str | None = Field(None, description="Of one who is a guest already.")


class MailParams(BaseModel):
    send_mail: bool = Field(True, alias="sendMail", description="False mails no guest.")


class EventBody(Body):
    """A time with no offset is floating, unless `startTzid` is sent with it."""

    calendar_id: str | None = None
    title: str = ""
    description: str = ""
    location: str = ""
    color: Color | None = None
    status: EventStatus = EventStatus.CONFIRMED
    is_transparent: bool = False
    is_busy: bool | None = Field(None, description="By default, unless it lasts all day.")
    is_private: bool = False
    tags: tuple[str, ...] = ()
    reminder_minutes: tuple[int, ...] = ()
    start_utc: str = ""
    end_utc: str | None = None
    start_tzid: str | None = None
    end_tzid: str | None = None
    is_all_day: bool | None = None
    rrule: str | None = None
    links: tuple[AskedLink, ...] = ()
    space_id: str | None = None
    attendees: tuple[AttendeeBody, ...] = ()


class NewEventBody(EventBody):
    invitation_uid: str | None = Field(
        None, max_length=2000, description="Its UID, by which later updates find it."
    )


class EventParams(PageParams):
    calendar_id: str | None = None
    tag: str | None = None
    space_id: str | None = None


class FutureParams(MailParams):
    first: str = Field(alias="from", description="The recurrence id of the first occurrence.")


class WholeSeries(BaseModel):
    master: Event
    overrides: list[Event]


class OccurrenceParams(WindowParams):
    calendar_id: str | None = None


class ListedOccurrence(Value):
    type: str
    id: str
    recurrence_id: str | None
    title: str
    is_all_day: bool
    start_utc: str
    end_utc: str


class Occurrences(BaseModel):
    items: list[ListedOccurrence]
    left_out: dict[str, Any] | None = Field(None, alias="leftOut")


@router.get("events", response=PageOf[Event])
def list_events(request: ApiRequest, params: Query[EventParams]) -> HttpResponse:
    """Single events and the masters of series, oldest first."""
    filters = params.calendar_id, params.tag, params.space_id
    return listed(events.matching(request.viewer, params.paging, *filters))


@router.post("events", response={201: Event})
@proposable
def create_event(
    request: ApiRequest, params: Query[MailParams], body: NewEventBody
) -> HttpResponse:
    viewer, fields = request.viewer, _fields(request.viewer, body)
    if uid := fields.pop("invitation_uid", None):
        if any(calendar_holding(part, uid) for part in viewer.parts_with(Event)):
            raise InvalidInput("This invitation is in a calendar already.", "invitation_uid")
        fields["uid"] = uid
    with mailing(viewer, params.send_mail):
        return as_told(viewer, actions.create_event(viewer, **fields), status=201)


@router.get("events/{event_id}", response=Event)
def read_event(request: ApiRequest, event_id: str) -> HttpResponse:
    return whole(existing_event(request.viewer, event_id))


@router.patch("events/{event_id}", response=Event)
@proposable
def edit_event(
    request: ApiRequest, event_id: str, params: Query[MailParams], body: EventBody
) -> HttpResponse:
    """On a master, this changes the whole series, in all the parts that it was split into.

    A new start alone keeps the length. One on a day that the rule does not give moves the rule.
    """
    viewer, version = request.viewer, expected_version(request)
    changes = _without_stored_rule(viewer, body, existing_event(viewer, event_id))
    with mailing(viewer, params.send_mail):
        edited = edit_in_scope(viewer, event_id, None, EditScope.ALL, version, **changes)
    return as_told(viewer, edited)


@router.delete("events/{event_id}", response={204: None})
@proposable
def delete_event(request: ApiRequest, event_id: str, params: Query[MailParams]) -> HttpResponse:
    """On a master, this deletes all the parts that its series was split into."""
    with mailing(request.viewer, params.send_mail):
        delete_in_scope(request.viewer, event_id, None, EditScope.ALL, expected_version(request))
    return no_content()


@router.get("events/{event_id}/series", response=WholeSeries)
def read_series(request: ApiRequest, event_id: str) -> HttpResponse:
    viewer = request.viewer

    def read() -> HttpResponse:
        event = existing_event(viewer, event_id)
        master = events.find(viewer, event.master_id or "") or event
        return as_json({"master": master, "overrides": events.overrides_to_show(viewer, master)})

    return viewer.consistently(read)


@router.get(_INSTANCE, response=Event)
def read_occurrence(request: ApiRequest, event_id: str, recurrence_id: str) -> HttpResponse:
    """At this path, `version` and the ETag are those of the series."""
    return whole(actions.occurrence_of(request.viewer, event_id, moment_in(recurrence_id)))


@router.patch(_INSTANCE, response=Event)
@proposable
@as_tool("Change one occurrence of a repeating event. `agenda` gives its `recurrenceId`.")
def edit_occurrence(
    request: ApiRequest,
    event_id: str,
    recurrence_id: str,
    params: Query[MailParams],
    body: EventBody,
) -> HttpResponse:
    occurrence = request.viewer, event_id, moment_in(recurrence_id)
    is_compared = not body.model_fields_set.isdisjoint({"is_busy", "attendees"})
    current = actions.occurrence_of(*occurrence) if is_compared else None
    changes = _fields(request.viewer, body, current)
    with mailing(request.viewer, params.send_mail):
        edited = actions.edit_occurrence(*occurrence, expected_version(request), **changes)
    return as_told(request.viewer, edited)


@router.delete(_INSTANCE, response={204: None})
@proposable
@as_tool("Delete one occurrence of a repeating event. `agenda` gives its `recurrenceId`.")
def delete_occurrence(
    request: ApiRequest, event_id: str, recurrence_id: str, params: Query[MailParams]
) -> HttpResponse:
    version = expected_version(request)
    with mailing(request.viewer, params.send_mail):
        actions.delete_occurrence(request.viewer, event_id, moment_in(recurrence_id), version)
    return no_content()


@router.patch(_FUTURE, response=Event)
@proposable
@as_tool("Change an occurrence of a repeating event and all that follow it.")
def edit_following(
    request: ApiRequest, event_id: str, params: Query[FutureParams], body: EventBody
) -> HttpResponse:
    """Times are those of the first occurrence. Answers with the master that it now has."""
    viewer, first, version = (
        request.viewer,
        moment_in(params.first, "from"),
        expected_version(request),
    )
    changes = _without_stored_rule(viewer, body, locate(viewer, event_id, first).series)
    with mailing(viewer, params.send_mail):
        edited = edit_in_scope(viewer, event_id, first, EditScope.FOLLOWING, version, **changes)
    return as_told(viewer, events.find(viewer, edited.master_id or "") or edited)


@router.delete(_FUTURE, response={204: None})
@proposable
@as_tool("Delete an occurrence of a repeating event and all that follow it.")
def delete_following(
    request: ApiRequest, event_id: str, params: Query[FutureParams]
) -> HttpResponse:
    first, version = moment_in(params.first, "from"), expected_version(request)
    with mailing(request.viewer, params.send_mail):
        delete_in_scope(request.viewer, event_id, first, EditScope.FOLLOWING, version)
    return no_content()


def as_told(viewer: Viewer, event: Event, status: int = 200) -> HttpResponse:
    """The scheduler settles a meeting's SEQUENCE and answers after its use case has returned."""
    if (event.organiser_id or event.invited_as) and (stored := events.find(viewer, event.id)):
        event = stored.model_copy(update={"version": event.version})
    return whole(event, status)


def _fields(viewer: Viewer, body: EventBody, current: Event | None = None) -> dict[str, Any]:
    """A client that sends a whole event back may have changed `isTransparent` and not `isBusy`."""
    fields = body.given
    if fields.pop("attendees", None) is not None and (body.attendees or current):
        asked = [AskedGuest(**each.model_dump()) for each in body.attendees]
        fields["guests"] = guest_list(viewer, asked, current)
    is_busy = fields.pop("is_busy", None)
    is_echo = current and "is_transparent" in fields and is_busy == current.is_busy
    return fields if is_busy is None or is_echo else fields | busy_fields(is_busy)


def _without_stored_rule(viewer: Viewer, body: EventBody, master: Event) -> dict[str, Any]:
    """A client that sends back the rule that it read means no change, whatever is in scope."""
    changes = _fields(viewer, body, master)
    if "rrule" in changes and master.changed(rrule=changes["rrule"]).rule == master.rule:
        del changes["rrule"]
    return changes


def moment_in(recurrence_id: str, field: str = "recurrence_id") -> Moment:
    try:
        return parse_moment(recurrence_id)
    except ValueError as error:
        raise InvalidInput(str(error), field) from None


@router.get(
    "occurrences",
    response=Occurrences,
    operation_id="calendar_app_api_occurrences_list_occurrences",
)
def list_occurrences(request: ApiRequest, params: Query[OccurrenceParams]) -> HttpResponse:
    """Each uncancelled occurrence that overlaps those local days, by start."""
    viewer, window = request.viewer, params.window(request.viewer.zone)
    near = [row for row in rows_near(viewer, window) if isinstance(row, EventRow)]
    if params.calendar_id:
        # This comes before expanding, so that other calendars do not count towards the limit.
        near = in_calendars(near, {calendars.get(viewer, params.calendar_id).id})
    entries, left_out = agenda_of(viewer, near, window, with_hidden=True)
    items = [entry.as_json() for entry in entries if not entry.is_cancelled]
    return as_json({"items": items} | left_out.as_json())

"""Booking pages and bookings in the API, and the two endpoints that need no sign-in."""

from datetime import date

from django.http import HttpRequest, HttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from calendar_app.booking import actions
from calendar_app.booking.booking import Booking, BookingAnswer, BookingGuest, BookingStatus
from calendar_app.booking.guest_links import guest_path, with_event
from calendar_app.booking.hosts import agree_to_host, find_page
from calendar_app.booking.kinds import page_kind
from calendar_app.booking.page import MAX_QUESTIONS, BookingPage, BookingQuestion, HostRule
from calendar_app.booking.polls.poll import MeetingPoll, polls
from calendar_app.booking.polls.registration import poll_kind
from calendar_app.booking.reading import upcoming_bookings
from calendar_app.booking.repositories import booking_pages, bookings
from calendar_app.booking.slots import free_slots
from nexus_site.accounts.anonymous import address_of
from nexus_site.accounts.views.show_once import full_url
from nexus_site.api.errors import error
from nexus_site.api.item_routes import add_item_routes
from nexus_site.api.requests import ApiRequest, Body, PageQuery, WindowParams, expected_version
from nexus_site.api.responses import PageOf, as_json, listed, no_content
from nexus_site.core.entity import Value
from nexus_site.core.linkable import AskedLink
from nexus_site.core.preferences import WorkingPeriod
from nexus_site.lib.fields import Instant
from nexus_site.lib.moments import FIRST_YEAR, LAST_YEAR, Window, local_date
from nexus_site.lib.zones import zone_named

router = Router(tags=["booking"], by_alias=True)
open_router = Router(tags=["booking"], by_alias=True)

_UNLISTED = {"Cache-Control": "no-store", "X-Robots-Tag": "noindex, nofollow"}


class BookingPageBody(Body):
    title: str = ""
    slug: str = Field(default="", description="From the title, if it is left out.")
    description: str = ""
    location: str = ""
    is_active: bool = True
    minutes: int = 30
    step_minutes: int | None = None
    hours: list[WorkingPeriod] = Field(default=[], description="With none, the working hours.")
    notice_minutes: int = 240
    horizon_days: int = 90
    buffer_before_minutes: int = 0
    buffer_after_minutes: int = 0
    daily_cap: int | None = None
    protects_deadlines: bool = True
    needs_approval: bool = False
    questions: list[BookingQuestion] = []  # noqa: RUF012
    calendar_id: str | None = None
    busy_calendar_ids: list[str] | None = Field(None, description="Null: those that block time.")
    space_id: str | None = None
    host_ids: list[str] = []  # noqa: RUF012
    host_rule: HostRule = HostRule.ALL
    links: list[AskedLink] = []  # noqa: RUF012


@router.get("booking-pages", response=PageOf[BookingPage])
def list_booking_pages(request: ApiRequest, params: PageQuery) -> HttpResponse:
    """Oldest first, with those of shared spaces."""
    return listed(booking_pages.page(request.viewer, params.paging))


# A page shows the user's free times to anyone, so no suggestion or AI tool makes or changes one.
add_item_routes(router, page_kind, BookingPageBody, is_proposable=False)


@router.put("booking-pages/{booking_page_id}/agreement", response={204: None})
def agree_to_be_booked(request: ApiRequest, booking_page_id: str) -> HttpResponse:
    """A member whom a shared space's page names as a host lets it offer their time."""
    agree_to_host(request.viewer, booking_page_id, agrees=True)
    return no_content()


@router.delete("booking-pages/{booking_page_id}/agreement", response={204: None})
def stop_being_booked(request: ApiRequest, booking_page_id: str) -> HttpResponse:
    agree_to_host(request.viewer, booking_page_id, agrees=False)
    return no_content()


class BookingForHost(Value):
    id: str
    version: int
    page_id: str
    title: str
    event_id: str
    host_ids: tuple[str, ...]
    guest: BookingGuest
    answers: tuple[BookingAnswer, ...]
    start_utc: Instant
    end_utc: Instant
    status: BookingStatus
    reason: str


class BookingsForHost(BaseModel):
    items: list[BookingForHost]


class DeclineBookingBody(Body):
    reason: str = ""


def _for_host(booking: Booking) -> BookingForHost:
    return BookingForHost.checked(**dict(booking))


@router.get("bookings", response=BookingsForHost)
def list_bookings(request: ApiRequest) -> HttpResponse:
    """The next 500 that are confirmed or wait for approval."""
    return as_json(BookingsForHost(items=list(map(_for_host, upcoming_bookings(request.viewer)))))


@router.get("bookings/{booking_id}", response=BookingForHost)
def read_booking(request: ApiRequest, booking_id: str) -> HttpResponse:
    viewer = request.viewer
    return as_json(_for_host(with_event(viewer, bookings.get(viewer, booking_id)).booking))


@router.post("bookings/{booking_id}/approve", response=BookingForHost)
def approve_booking(request: ApiRequest, booking_id: str) -> HttpResponse:
    version = expected_version(request)
    return as_json(_for_host(actions.approve_booking(request.viewer, booking_id, version)))


@router.post("bookings/{booking_id}/decline", response=BookingForHost)
def decline_booking(request: ApiRequest, booking_id: str, body: DeclineBookingBody) -> HttpResponse:
    viewer, version = request.viewer, expected_version(request)
    return as_json(_for_host(actions.decline_booking(viewer, booking_id, version, body.reason)))


class MeetingPollBody(Body):
    title: str = ""
    description: str = ""
    location: str = ""
    minutes: int = 60
    starts: list[Instant] = []  # noqa: RUF012


@router.get("meeting-polls", response=PageOf[MeetingPoll])
def list_meeting_polls(request: ApiRequest, params: PageQuery) -> HttpResponse:
    """Oldest first. A poll is answered, and its time is chosen, on its pages."""
    return listed(polls.page(request.viewer, params.paging))


# A poll is open to anyone with its link, so no suggestion or AI tool makes or changes one either.
add_item_routes(router, poll_kind, MeetingPollBody, is_proposable=False)


class SlotParams(WindowParams):
    first: date | None = Field(  # type: ignore[assignment]
        default=None,
        alias="from",
        ge=date(FIRST_YEAR, 1, 1),
        le=date(LAST_YEAR - 2, 12, 31),
        description="Today, if it is left out. Days go by `tz`, or else by the host's zone.",
    )


class OfferedSlot(Value):
    start_utc: Instant
    end_utc: Instant


class OfferedSlots(BaseModel):
    items: list[OfferedSlot]


class NewBookingBody(Body):
    start_utc: Instant
    name: str
    email: str
    tzid: str | None = Field(default=None, description="The zone for the guest's confirmation.")
    note: str = ""
    answers: list[str] = Field(default=[], max_length=MAX_QUESTIONS, description="In order.")


class BookingForGuest(OfferedSlot):
    status: BookingStatus
    url: str = Field(description="Where the guest can move or cancel it.")


@open_router.get("booking/{username}/{slug}/slots", response=OfferedSlots)
def list_slots(
    request: HttpRequest, username: str, slug: str, params: Query[SlotParams]
) -> HttpResponse:
    """The times that can be booked. It needs no sign-in."""
    public = find_page(username, slug)
    zone = zone_named(params.tz) if params.tz else public.owner.zone
    window = Window(params.first or local_date(public.owner.now, zone), params.days, zone)
    slots = [OfferedSlot(start_utc=it.start, end_utc=it.end) for it in free_slots(public, window)]
    return _unlisted(as_json(OfferedSlots(items=slots)))


@open_router.post("booking/{username}/{slug}", response={201: BookingForGuest})
def book_slot(request: HttpRequest, username: str, slug: str, body: NewBookingBody) -> HttpResponse:
    """It needs no sign-in, and answers 409 if the time is not on offer."""
    public = find_page(username, slug)
    guest = BookingGuest.checked(name=body.name, email=body.email, tzid=body.tzid, note=body.note)
    try:
        made = actions.book(public, body.start_utc, guest, body.answers, client=address_of(request))
    except actions.SlotGone as refusal:
        return error(409, "SLOT_GONE", refusal.message)
    url = full_url(request, guest_path(made))
    sent = BookingForGuest.checked(**dict(made), url=url)
    return _unlisted(as_json(sent, 201))


def _unlisted(response: HttpResponse) -> HttpResponse:
    for name, value in _UNLISTED.items():
        response[name] = value
    return response

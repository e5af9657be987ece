"""A guest books, and by their own link moves or cancels. Only a POST changes anything."""

from contextlib import suppress
from datetime import date, datetime, timedelta
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_http_methods, require_safe

from calendar_app.booking import actions
from calendar_app.booking.booking import Booking, BookingGuest
from calendar_app.booking.guest_clock import GuestClock
from calendar_app.booking.guest_forms import GuestBookingForm, GuestCancelForm
from calendar_app.booking.guest_links import GuestBooking, find_booking, guest_path
from calendar_app.booking.guest_month import alternatives, is_on_offer, month_for
from calendar_app.booking.guest_pages import (
    calendar_file,
    guest_request_key,
    guest_view,
    render_for_guest,
    see_other,
)
from calendar_app.booking.hosts import PublicPage, find_page
from nexus_site.accounts import users
from nexus_site.accounts.anonymous import address_of
from nexus_site.accounts.views.show_once import full_url
from nexus_site.lib.errors import InvalidInput, NotFound, RateLimited, Refusal
from nexus_site.lib.moments import parse_moment

_get_or_post = require_http_methods(["GET", "HEAD", "POST"])


@guest_view
@_get_or_post
def book(request: HttpRequest, username: str, slug: str) -> HttpResponse:
    """The month, or with `?start=` the form for that time."""
    public, clock = find_page(username, slug), GuestClock.of(request)
    is_sent, start = request.method == "POST", _start_in(request)
    if public.page.slug != slug and not is_sent:
        return redirect(f"{public.path}?{request.GET.urlencode()}".removesuffix("?"))
    if not (is_sent or (start and is_on_offer(public, start, None))):
        return _picker(request, public, clock, start, None)
    form = GuestBookingForm(request.POST if is_sent else None, public.page)
    refusal: Refusal | None = None
    if form.is_valid():
        try:
            with form.catching_refusals():
                booking = _book(request, public, clock, start, form)
                return see_other(guest_path(booking) + clock.query())
        except (actions.SlotGone, RateLimited) as refused:
            refusal = refused
    form.focus_on_fault()
    context = _about(public, start) | {"form": form, "others": None}
    if is_sent and not (start and is_on_offer(public, start, None)):
        refusal = refusal or actions.SlotGone()
        context |= {"start": None, "others": alternatives(public, clock, start, None)}
    return render_for_guest(request, "book/details.html", clock, context, refusal)


def _book(
    request: HttpRequest,
    public: PublicPage,
    clock: GuestClock,
    start: datetime | None,
    form: GuestBookingForm,
) -> Booking:
    """A form that is sent again leads to the booking that it made."""
    typed = {name: form.cleaned_data[name] for name in ("name", "email", "note")}
    guest = BookingGuest.checked(**typed, tzid=clock.tzid)
    if start is None:
        raise actions.SlotGone
    client, key = address_of(request), guest_request_key(request)
    return actions.book(public, start, guest, form.answers, client=client, request_key=key)


def _start_in(request: HttpRequest) -> datetime | None:
    with suppress(ValueError, OverflowError):
        moment = parse_moment(request.POST.get("start") or request.GET.get("start", ""))
        if isinstance(moment, datetime) and moment.tzinfo:
            return moment
    return None


def _day_in(request: HttpRequest) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(request.GET.get("day", ""))
    return None


def _about(public: PublicPage, start: datetime | None) -> dict[str, Any]:
    """Templates are given nothing that a guest may not see."""
    page = public.page
    return {
        "host": public.username,
        "title": page.title,
        "description": page.description,
        "minutes": page.minutes,
        "needs_approval": page.needs_approval,
        "start": start,
        "end": start and start + timedelta(minutes=page.minutes),
    }


def _picker(
    request: HttpRequest,
    public: PublicPage,
    clock: GuestClock,
    gone: datetime | None,
    moving: Booking | None,
    refusal: Refusal | None = None,
) -> HttpResponse:
    month = month_for(public, clock, clock.date_of(gone) if gone else _day_in(request), moving)
    context = _about(public, None) | {
        "month": month,
        "former": moving and (moving.start_utc, moving.end_utc),
        "booking_path": moving and guest_path(moving),
    }
    refusal = refusal or (actions.SlotGone() if gone else None)
    return render_for_guest(request, "book/pick.html", clock, context, refusal)


@guest_view
@require_safe
def read_booking(request: HttpRequest, booking_token: str) -> HttpResponse:
    return _booking_page(request, find_booking(booking_token))


def _booking_page(
    request: HttpRequest,
    found: GuestBooking,
    refusal: Refusal | None = None,
    form: GuestCancelForm | None = None,
) -> HttpResponse:
    booking, organiser, event = found
    page_path = ""
    with suppress(NotFound):
        page_path = actions.page_for_moving(found).path
    # Whoever waits for approval has not been let in yet.
    is_let_in = event and booking.status.holds_time and not booking.awaits_approval
    context = {
        "booking": booking,
        "host": users.get(organiser.user_id).name,
        "location": event.location if event and is_let_in else "",
        "is_open": booking.is_open_at(organiser.now),
        "is_over": booking.end_utc <= organiser.now,
        "can_move": bool(page_path and event and not event.is_master),
        "page_path": page_path,
        "path": guest_path(booking),
        "link": full_url(request, guest_path(booking)),
        "form": form,
    }
    clock = GuestClock.of(request, booking.guest.tzid)
    return render_for_guest(request, "book/booking.html", clock, context, refusal)


@guest_view
@_get_or_post
def move_booking(request: HttpRequest, booking_token: str) -> HttpResponse:
    """The month, or with `?start=` the question whether to move there."""
    found, start = find_booking(booking_token), _start_in(request)
    booking, clock = found.booking, GuestClock.of(request, found.booking.guest.tzid)
    if not booking.is_open_at(found.organiser.now):
        return _booking_page(request, found, InvalidInput("This booking can no longer be moved."))
    try:
        public = actions.page_for_moving(found)
        if request.method == "POST" and start:
            actions.move_booking(booking_token, start, client=address_of(request))
            return see_other(guest_path(booking) + clock.query(moved=1))
    except actions.SlotGone as refusal:
        return _picker(request, public, clock, start, booking, refusal)
    except (InvalidInput, NotFound, RateLimited) as refusal:
        return _booking_page(request, found, refusal)
    if not (start and is_on_offer(public, start, booking)):
        return _picker(request, public, clock, start, booking)
    context = _about(public, start) | {"former": (booking.start_utc, booking.end_utc)}
    return render_for_guest(request, "book/move.html", clock, context)


@guest_view
@_get_or_post
def cancel_booking(request: HttpRequest, booking_token: str) -> HttpResponse:
    found = find_booking(booking_token)
    form = GuestCancelForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.catching_refusals():
            booking = actions.cancel_booking(booking_token, form.cleaned_data["reason"])
            clock = GuestClock.of(request, booking.guest.tzid)
            return see_other(guest_path(booking) + clock.query())
    is_asked = form.is_bound or found.booking.is_open_at(found.organiser.now)
    return _booking_page(request, found, form=form if is_asked else None)


@guest_view
@require_safe
def download_booking(request: HttpRequest, booking_token: str) -> HttpResponse:
    booking, organiser, event = find_booking(booking_token)
    if event is None or not booking.status.holds_time:
        raise NotFound("This booking has been cancelled.")
    if booking.awaits_approval:
        event = event.model_copy(update={"location": ""})
    return calendar_file(event, f"{booking.title} with {users.get(organiser.user_id).name}")

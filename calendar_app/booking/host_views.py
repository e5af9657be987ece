"""A host's booking pages and bookings."""

from collections.abc import Iterator
from typing import NamedTuple

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from calendar_app.booking import actions, page_actions
from calendar_app.booking.booking import BookingStatus
from calendar_app.booking.guest_links import guest_path
from calendar_app.booking.host_forms import BookingPageForm, DeclineBookingForm
from calendar_app.booking.hosts import (
    PublicPage,
    agree_to_host,
    agreed_host_ids,
    asked_host_ids,
    hosts_of,
    page_path,
)
from calendar_app.booking.kinds import page_kind
from calendar_app.booking.page import BookingPage
from calendar_app.booking.reading import booking_for_host, upcoming_bookings
from calendar_app.booking.repositories import booking_pages, bookings
from calendar_app.booking.slots import free_slots
from calendar_app.repositories import calendars
from nexus_site.accounts import users
from nexus_site.accounts.subnav import settings_pages
from nexus_site.accounts.views.show_once import full_url
from nexus_site.core.items import delete_item
from nexus_site.core.viewer import Viewer
from nexus_site.features.availability.hours_form import hours_in_words
from nexus_site.features.availability.planned_work import planned_work
from nexus_site.lib import mail
from nexus_site.lib.moments import Window
from nexus_site.reads.members import everyone_of
from nexus_site.web.formats import lead_time
from nexus_site.web.pages import render_dialog, render_panel, saved
from nexus_site.web.request import UserRequest

# A page's panel says how many times it offers in so many days.
_PREVIEW_DAYS = 14


class ListedPage(NamedTuple):
    page: BookingPage
    # It is empty once its owner has left its space.
    link: str
    # The reader is named as a host, and has not agreed.
    asks_reader: bool


class ListedHost(NamedTuple):
    id: str
    username: str
    state: str


@require_safe
def list_pages(request: UserRequest) -> HttpResponse:
    """The pages, the bookings that wait for approval, and those that are coming up."""
    viewer = request.viewer
    coming = upcoming_bookings(viewer)
    username = users.get(viewer.user_id).name
    context = {
        "pages": [_listed(request, username, page) for page in booking_pages.short_list(viewer)],
        "waiting": [each for each in coming if each.status is BookingStatus.PENDING],
        "upcoming": [each for each in coming if each.status is BookingStatus.CONFIRMED],
        "sends_mail": mail.is_configured(),
    }
    return settings_pages.render(request, "booking/list.html", context)


def _listed(request: UserRequest, username: str, page: BookingPage) -> ListedPage:
    viewer = request.viewer
    if page.is_owned_by(viewer.user_id):
        return ListedPage(page, full_url(request, page_path(username, page)), False)
    owner = everyone_of(viewer, page.shared_space_id).get(page.owner_id)
    link = full_url(request, page_path(owner.username, page)) if owner and owner.is_active else ""
    is_named = viewer.user_id in page.host_ids
    return ListedPage(page, link, is_named and viewer.user_id not in agreed_host_ids(viewer, page))


@require_safe
def read_page(request: UserRequest, booking_page_id: str) -> HttpResponse:
    viewer = request.viewer
    page = booking_pages.get(viewer, booking_page_id)
    is_own = page.is_owned_by(viewer.user_id)
    public = PublicPage(page, viewer, users.get(viewer.user_id).name)
    days = Window(viewer.today, _PREVIEW_DAYS, viewer.zone)
    context = {
        "page": page,
        "listed": _listed(request, public.username, page),
        "is_own": is_own,
        "hosts": list(_hosts(viewer, page)),
        "notice": lead_time(page.notice_minutes),
        "hours": hours_in_words(page.hours, viewer),
        "calendar": calendars.find(viewer, page.calendar_id or "") if is_own else None,
        "lacks_host": is_own and not hosts_of(public),
        "on_offer": len(free_slots(public, days)) if is_own and page.is_active else None,
    }
    return render_panel(request, "booking/page.html", context, behind=reverse("booking:list"))


def _hosts(viewer: Viewer, page: BookingPage) -> Iterator[ListedHost]:
    members, agreed = everyone_of(viewer, page.shared_space_id), agreed_host_ids(viewer, page)
    for id_ in asked_host_ids(page, page.owner_id):
        if member := members.get(id_):
            waits = "" if id_ in agreed else "has not agreed"
            yield ListedHost(id_, member.username, waits if member.is_active else "has left")


@require_http_methods(["GET", "POST"])
def new_page(request: UserRequest) -> HttpResponse:
    form = BookingPageForm(request.POST or None, request.viewer, None)
    if form.is_valid():
        with form.catching_refusals():
            page = page_actions.create_page(request.viewer, **form.page_fields)
            return saved(request, "Booking page created", undo=True, panel=_page_url(page))
    return _form_panel(request, form, None)


@require_http_methods(["GET", "POST"])
def edit_page(request: UserRequest, booking_page_id: str) -> HttpResponse:
    viewer = request.viewer
    page = booking_pages.get(viewer, booking_page_id)
    page_actions.check_owned(viewer, page)
    form = BookingPageForm(request.POST or None, viewer, page)
    if form.is_valid():
        with form.catching_refusals():
            page_actions.edit_page(viewer, page.id, page.version, **form.page_fields)
            return saved(request, "Booking page saved", undo=True, panel=_page_url(page))
    return _form_panel(request, form, page)


def _form_panel(
    request: UserRequest, form: BookingPageForm, page: BookingPage | None
) -> HttpResponse:
    username = users.get(request.viewer.user_id).name
    context = {
        "page": page,
        "form": form,
        "username": username,
        "read_url": page and _page_url(page),
    }
    return render_panel(request, "booking/form.html", context, behind=reverse("booking:list"))


def _page_url(page: BookingPage) -> str:
    return reverse("booking:page", args=[page.id])


@require_POST
def delete_page(request: UserRequest, booking_page_id: str) -> HttpResponse:
    delete_item(request.viewer, page_kind, booking_page_id)
    return saved(request, "Booking page deleted. Its bookings stay", undo=True, close_panel=True)


@require_POST
def set_agreement(request: UserRequest, booking_page_id: str) -> HttpResponse:
    agrees = bool(request.POST.get("agrees"))
    agree_to_host(request.viewer, booking_page_id, agrees=agrees)
    return saved(request, f"This page {'now' if agrees else 'no longer'} offers your free times")


@require_safe
def read_booking(request: UserRequest, organiser_id: str, booking_id: str) -> HttpResponse:
    viewer = request.viewer
    booking, _, event = booking_for_host(viewer, organiser_id, booking_id)
    is_own, span = organiser_id == viewer.user_id, (booking.start_utc, booking.end_utc)
    others = (users.find(id_) for id_ in booking.host_ids if id_ != viewer.user_id)
    context = {
        "booking": booking,
        "is_own": is_own,
        "event": event if is_own else None,
        "other_hosts": [user.name for user in others if user],
        "guest_link": full_url(request, guest_path(booking)) if is_own else "",
        "offer": planned_work().replan_offer(viewer, span) if booking.status.holds_time else None,
    }
    return render_panel(request, "booking/booking.html", context, behind=reverse("booking:list"))


@require_POST
def approve_booking(request: UserRequest, booking_id: str) -> HttpResponse:
    actions.approve_booking(request.viewer, booking_id, _version_seen(request))
    return saved(request, "Booking approved")


@require_http_methods(["GET", "POST"])
def decline_booking(request: UserRequest, booking_id: str) -> HttpResponse:
    viewer = request.viewer
    booking = bookings.get(viewer, booking_id)
    form = DeclineBookingForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with form.catching_refusals():
            actions.decline_booking(
                viewer, booking.id, _version_seen(request), form.cleaned_data["reason"]
            )
            return saved(request, "Booking declined")
    context = {"booking": booking, "form": form}
    return render_dialog(request, "booking/decline.html", context, behind=reverse("booking:list"))


def _version_seen(request: UserRequest) -> int | None:
    version = request.GET.get("version", "")
    return int(version) if version.isdecimal() and len(version) < 12 else None


@require_POST
def withdraw_link(request: UserRequest, booking_id: str) -> HttpResponse:
    actions.withdraw_link(request.viewer, booking_id)
    return saved(request, "The guest’s old link has stopped working")

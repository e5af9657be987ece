"""The published file, and the dialog in which its owner controls it."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseNotFound
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.cache import get_conditional_response
from django.utils.crypto import salted_hmac
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from calendar_app import publication as publications
from calendar_app.event import Event
from calendar_app.ical.export import bundles_in, file_response
from calendar_app.publication import Publication, Published
from calendar_app.publishing.public_copy import BUSY, public_copies
from calendar_app.repositories import calendars
from calendar_app.user_calendar import Calendar
from nexus_site.accounts.views.show_once import full_url
from nexus_site.core.viewer import Viewer
from nexus_site.lib.encryption import hidden_address, is_unreadable
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

_HEADERS = {"X-Robots-Tag": "noindex, nofollow", "Cache-Control": "private, no-cache"}


def address_of(request: HttpRequest, publication: Publication) -> str:
    if is_unreadable(publication.secret):
        return hidden_address(full_url(request, "/"))
    return full_url(request, reverse("calendar:published", args=[publication.secret]))


def current_address(
    request: HttpRequest, viewer: Viewer, calendar: Calendar, *, is_busy_only: bool
) -> str | None:
    publication = publications.publication_of(viewer, calendar, is_busy_only=is_busy_only)
    return address_of(request, publication) if publication else None


@login_not_required
@require_safe
def published_file(request: HttpRequest, secret: str) -> HttpResponseBase:
    """Serve a calendar to whoever has its address. Every dead address gets the same answer."""
    published = publications.find_published(secret)
    if published is None:
        text = "No calendar is published at this address."
        return HttpResponseNotFound(text, content_type="text/plain", headers=_HEADERS)
    etag = _etag(published, secret)
    unchanged = get_conditional_response(request, etag)
    response = unchanged or _file(published)
    for name, value in (_HEADERS | {"ETag": etag}).items():
        response[name] = value
    return response


@require_http_methods(["GET", "POST"])
def publish(request: UserRequest, calendar_id: str, is_busy_only: bool = False) -> HttpResponse:
    """Show a calendar's addresses, or give it a new one."""
    viewer = request.viewer
    calendar = calendars.get(viewer, calendar_id)
    publication = publications.publication_of(viewer, calendar, is_busy_only=is_busy_only)
    message = "The old address has stopped working" if publication else "Calendar published"
    if request.method == "POST":
        publications.publish(viewer, calendar.id, is_busy_only=is_busy_only)
        if not request.htmx:
            return redirect(request.path)
    context = {
        "calendar": calendar,
        "whole_url": current_address(request, viewer, calendar, is_busy_only=False),
        "busy_url": current_address(request, viewer, calendar, is_busy_only=True),
    }
    behind = reverse("calendar:home")
    response = render_dialog(request, "calendar/publish.html", context, behind=behind)
    if request.method == "POST":
        trigger_client_event(response, "nexus:toast", {"message": message})
    return response


@require_POST
def revoke(request: UserRequest, calendar_id: str, is_busy_only: bool = False) -> HttpResponse:
    """End one of a calendar's addresses."""
    viewer = request.viewer
    publications.revoke(viewer, calendar_id, is_busy_only=is_busy_only)
    if publications.is_published(viewer, calendars.get(viewer, calendar_id)):
        return saved(request, "That address has stopped working. The other one still works")
    return saved(request, "The calendar is no longer published")


def _file(published: Published) -> HttpResponseBase:
    viewer, calendar, is_busy_only = published
    copies = public_copies(bundles_in(viewer, calendar), is_busy_only=is_busy_only)
    return file_response(BUSY if is_busy_only else calendar.name, copies)


def _etag(published: Published, secret: str) -> str:
    """Known without reading any event, and keyed so that it gives away no counts."""
    revision = published.viewer.revision
    sort = "busy" if published.is_busy_only else f"details {published.calendar.name}"
    version = f"{revision.epoch} {tuple(revision.position([Event.TYPE]))} {sort}"
    return f'W/"{salted_hmac(secret, version, algorithm="sha256").hexdigest()[:32]}"'

"""What all pages for people with no account share."""

from collections.abc import Callable, Mapping
from functools import wraps
from hashlib import sha256
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from calendar_app.booking.guest_clock import GuestClock
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle, write_bundle
from calendar_app.invitations.meeting import as_guests_see
from nexus_site.core.viewer import RequestKey
from nexus_site.lib.errors import NotFound, RateLimited, Refusal
from nexus_site.lib.ical.writing import CONTENT_TYPE, ZonesInUse, write_file
from nexus_site.web.forms import Form

_View = Callable[..., HttpResponse]
_TYPED = ("name", "email", "note", "reason", "answer_")


def guest_view(view: _View) -> _View:
    """It needs no sign-in, is closed to search engines, and gives back what a dead link got."""

    @login_not_required
    @wraps(view)
    def answer(request: HttpRequest, **path: str) -> HttpResponse:
        try:
            response = view(request, **path)
        except NotFound as refusal:
            typed = [text for name, text in request.POST.items() if name.startswith(_TYPED)]
            context = {"message": refusal.message, "typed": list(filter(None, typed))}
            response = render(request, "book/gone.html", context, status=HTTPStatus.NOT_FOUND)
        response["X-Robots-Tag"] = "noindex, nofollow"
        return response

    return answer


def render_for_guest(
    request: HttpRequest,
    template: str,
    clock: GuestClock,
    context: Mapping[str, Any],
    refusal: Refusal | None = None,
) -> HttpResponse:
    """A refusal is shown above the form, which keeps what was typed."""
    form, status = context.get("form"), HTTPStatus.OK
    if request.method == "POST" and refusal:
        is_limited = isinstance(refusal, RateLimited)
        status = HTTPStatus.TOO_MANY_REQUESTS if is_limited else HTTPStatus.CONFLICT
    elif isinstance(form, Form) and form.errors:
        status = HTTPStatus.UNPROCESSABLE_ENTITY
    shared = {
        "clock": clock,
        "problem": refusal.message if refusal else "",
        "asks_browser": request.method != "POST" and not (clock.tzid or "tz" in request.GET),
    }
    response = render(request, template, {**shared, **context}, status=status)
    if isinstance(refusal, RateLimited):
        response["Retry-After"] = str(refusal.retry_after_seconds)
    return response


def see_other(url: str) -> HttpResponse:
    return HttpResponseRedirect(url, status=HTTPStatus.SEE_OTHER)


def guest_request_key(request: HttpRequest) -> RequestKey | None:
    """The same for a form that is sent twice. Nobody else knows its random part."""
    if not request.POST.get("request_key"):
        return None
    sent = sorted(pair for pair in request.POST.lists() if pair[0] != "csrfmiddlewaretoken")
    return RequestKey(sha256(ascii((request.path, sent)).encode()).hexdigest())


def calendar_file(event: Event, title: str) -> HttpResponse:
    """Its time and place under the UID that mail about it has, and nothing that the host added."""
    bare: dict[str, Any] = {"title": title, "description": "", "ical_lines": ()}
    if event.start_tzid and not event.is_master:
        bare |= {"start_tzid": "UTC", "end_tzid": None}
    bundle, zones = Bundle(event.uid, as_guests_see(event).model_copy(update=bare)), ZonesInUse()
    content = b"".join(write_file(write_bundle(bundle, zones), zones, []))
    disposition = content_disposition_header(True, f"{slugify(title)[:80] or 'meeting'}.ics")
    return HttpResponse(content, CONTENT_TYPE, headers={"Content-Disposition": disposition})

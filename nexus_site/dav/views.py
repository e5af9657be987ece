"""Signs a request in, hands it to its method, and words whatever is refused."""

import logging
from collections.abc import Callable
from functools import partial

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, HttpResponsePermanentRedirect
from django.views.decorators.csrf import csrf_exempt

from nexus_site.accounts.rate_limit import OverAllowance
from nexus_site.core.viewer import Viewer
from nexus_site.dav import busy_requests, calendars, markup, members, reading, reports
from nexus_site.dav.addresses import ROOT, DavPath, Level
from nexus_site.dav.collections import collection_named
from nexus_site.dav.errors import CALDAV, DAV, DavError, Forbidden, ReadOnly
from nexus_site.dav.mailboxes import OUTBOX
from nexus_site.dav.request import DavRequest
from nexus_site.dav.scheduling import scheduling
from nexus_site.dav.sign_in import CHALLENGE, caller_of
from nexus_site.lib.errors import (
    NotAllowed,
    NotFound,
    RateLimited,
    Refusal,
    TooLarge,
    VersionConflict,
)
from nexus_site.store import Unavailable

logger = logging.getLogger(__name__)

RETRY_AFTER_SECONDS = 5

Handlers = dict[str, Callable[[DavRequest], HttpResponse]]

_ANYWHERE: Handlers = {
    "GET": reading.get,
    "HEAD": reading.head,
    "PROPFIND": reading.propfind,
    "PROPPATCH": calendars.proppatch,
    "REPORT": reports.report,
    "MKCALENDAR": calendars.make,
    "MKCOL": calendars.make,
}
_READING = ("GET", "HEAD", "PROPFIND", "REPORT")
_HANDLERS: dict[Level, Handlers] = {
    Level.COLLECTION: _ANYWHERE | {"DELETE": calendars.delete},
    Level.MEMBER: _ANYWHERE
    | {"PUT": members.put, "DELETE": members.delete}
    | dict.fromkeys(["COPY", "MOVE"], members.copy_or_move),
}
_AT_THE_OUTBOX = _ANYWHERE | {"POST": busy_requests.post}
# DAVx5 waits and tries again after a 503. It shows a 429 as an error.
_STATUSES = {
    NotFound: 404,
    VersionConflict: 412,
    TooLarge: 413,
    OverAllowance: 503,
    RateLimited: 429,
}


@csrf_exempt
@login_not_required
def well_known(request: HttpRequest) -> HttpResponse:
    return HttpResponsePermanentRedirect(ROOT)


@csrf_exempt
@login_not_required
def serve(request: HttpRequest, path: str = "") -> HttpResponse:
    try:
        response = _answer(request, ROOT + path)
    except Refusal as refusal:
        response = _refused(refusal)
    except Unavailable as problem:
        logger.warning("The table is unavailable: %s", problem)
        response = _refused(DavError(503, "Nexus cannot reach its data just now."))
    response["DAV"] = "1, 3, calendar-access, calendar-auto-schedule, extended-mkcol"
    return response


def _answer(request: HttpRequest, path: str) -> HttpResponse:
    # The same for every address, so it betrays nothing and needs no sign-in.
    if request.method == "OPTIONS":
        every = _HANDLERS[Level.MEMBER] | _AT_THE_OUTBOX
        return _allowing(HttpResponse(content_type="text/plain"), every)
    user, viewer = caller_of(request)
    address = DavPath.of_path(user, path)
    handlers = _HANDLERS.get(address.level, _ANYWHERE)
    if address == DavPath(Level.COLLECTION, OUTBOX):
        handlers = handlers | _AT_THE_OUTBOX
    try:
        if request.method not in handlers:
            raise DavError(405, "This method cannot be used at this address.")
        _refuse_if_moving(viewer, address)
        asked = DavRequest(request, user, viewer, address)
        answer = partial(handlers[request.method], asked)
        return asked.reader.consistently(answer) if request.method in _READING else answer()
    except NotAllowed as refusal:
        return _allowing(_refused(_forbidden(refusal)), handlers)
    except DavError as refusal:
        return _allowing(_refused(refusal), handlers)


def _forbidden(refusal: NotAllowed) -> Forbidden:
    if scheduling().is_organisers_right(refusal):
        return Forbidden(refusal.message, f"{CALDAV}allowed-attendee-scheduling-object-change")
    return ReadOnly(refusal.message)


def _refuse_if_moving(viewer: Viewer, address: DavPath) -> None:
    """A device would take what has yet to arrive for deleted, and drop its unsent edits of it."""
    collection = collection_named(viewer, address.collection) if viewer.shared else None
    if collection and collection.source.is_moving(viewer, collection):
        raise DavError(503, "This calendar is being moved. Try again in a moment.")


def _allowing(response: HttpResponse, handlers: Handlers) -> HttpResponse:
    response["Allow"] = ", ".join(["OPTIONS", *handlers])
    return response


def _refused(refusal: Refusal) -> HttpResponse:
    if isinstance(refusal, DavError) and refusal.condition:
        condition = markup.element(refusal.condition, refusal.href and markup.href(refusal.href))
        words = markup.element("{urn:nexus}message", markup.text(refusal.message))
        return markup.document(refusal.status, f"{DAV}error", [condition, words])
    status = next((code for kind, code in _STATUSES.items() if isinstance(refusal, kind)), 403)
    status = refusal.status if isinstance(refusal, DavError) else status
    body = f"{refusal.message}\n".encode(errors="replace")
    response = HttpResponse(body, "text/plain; charset=utf-8", status)
    if isinstance(refusal, RateLimited):
        response["Retry-After"] = refusal.retry_after_seconds
    elif status == 503:
        response["Retry-After"] = RETRY_AFTER_SECONDS
    if status == 401:
        response["WWW-Authenticate"] = CHALLENGE
    return response

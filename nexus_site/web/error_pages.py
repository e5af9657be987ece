"""Failures as the user sees them: a toast over the untouched page, or a page of their own."""

import sys
from http import HTTPStatus

from django.conf import settings
from django.core.exceptions import SuspiciousOperation
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.middleware.csrf import get_token
from django.shortcuts import resolve_url
from django_htmx.http import reswap, trigger_client_event
from django_htmx.middleware import HtmxDetails

from nexus_site.core.connection import is_outage
from nexus_site.web.rendering import render_html

_TITLES = {
    400: "That did not work",
    401: "You are signed out",
    403: "That is not allowed",
    404: "Nothing here",
    409: "Changed elsewhere",
    413: "Too large",
    429: "Too many requests",
    500: "Something went wrong",
    503: "Nexus cannot reach its data",
}
_BOOKKEEPING = {"csrfmiddlewaretoken", "request_key", "version", "opened"}


def problem(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """This reads neither the session nor the table, so it works when they do not."""
    sign_in_url = resolve_url(settings.LOGIN_URL) if status == HTTPStatus.UNAUTHORIZED else None
    if HtmxDetails(request):
        link = sign_in_url and {"url": sign_in_url, "label": "Sign in"}
        toast = {"message": message, "isError": True, "link": link}
        return trigger_client_event(
            reswap(HttpResponse(status=status), "none"), "nexus:toast", toast
        )
    posted = _posted(request)
    fields = [(name, value) for name, value in posted if "password" not in name]
    context = {
        "title": _TITLES[status],
        "message": message,
        "sign_in_url": sign_in_url,
        "typed": [(name, value) for name, value in fields if value and name not in _BOOKKEEPING],
        # The retry carries the token that was sent, so it is no way round the CSRF check.
        "retry": fields if status == HTTPStatus.SERVICE_UNAVAILABLE and fields == posted else None,
    }
    return HttpResponse(render_html("errors/problem.html", context), status=status)


def _posted(request: HttpRequest) -> list[tuple[str, str]]:
    try:
        return [(name, value) for name, values in request.POST.lists() for value in values]
    except (SuspiciousOperation, MultiPartParserError, OSError):
        return []


def unavailable(request: HttpRequest) -> HttpResponse:
    message = "Nexus cannot reach its storage just now. Nothing is lost: try again in a moment."
    response = problem(request, 503, message)
    response["Retry-After"] = "5"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 400, "The request was too large, malformed or sent to the wrong name.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 403, "Your account does not have access to this.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return problem(request, 404, "This page does not exist, or has been deleted.")


def server_error(request: HttpRequest) -> HttpResponse:
    # Raised in a middleware, as when the session is read, it passes by `process_exception`.
    if is_outage(sys.exception()):
        return unavailable(request)
    return problem(request, 500, "Nexus met an error, which is now in its log. Try again.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    # Sets the cookie afresh, which lets the next try from the same page pass.
    get_token(request)
    return problem(request, 403, "The form had expired, so nothing was saved. Try again.")

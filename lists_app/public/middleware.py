"""Sends a visitor a public page that is kept, with no session, form or route to work out."""

from collections.abc import Callable
from contextlib import suppress

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from lists_app.public.cache import kept_response
from nexus_site.store import Unavailable


class KeptPagesMiddleware:
    """Goes after those that add security headers."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path.startswith("/lists/") and _is_a_visit(request):
            # The view meets the outage too, and gives the usual page for it.
            with suppress(Unavailable):
                if response := kept_response(request):
                    return response
        return self.get_response(request)


def _is_a_visit(request: HttpRequest) -> bool:
    has_session = settings.SESSION_COOKIE_NAME in request.META.get("HTTP_COOKIE", "")
    return request.method == "GET" and not (has_session or "HTTP_HX_REQUEST" in request.META)

"""What every response gets, and what becomes of the errors that views let through."""

import re
from collections.abc import Callable
from hashlib import sha256
from typing import Any, cast

from django.conf import settings
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRedirect

from nexus_site.core.connection import is_outage
from nexus_site.core.revision import Position
from nexus_site.core.viewer import RequestKey
from nexus_site.lib import errors
from nexus_site.web import mail_question
from nexus_site.web.current_viewer import current_request
from nexus_site.web.error_pages import problem, unavailable
from nexus_site.web.pages import saved
from nexus_site.web.request import PageRequest, UserRequest
from nexus_site.web.reversing import url_of

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
_STATUSES = {
    errors.NotAllowed: 403,
    errors.NotFound: 404,
    errors.VersionConflict: 409,
    errors.OutOfDate: 409,
    errors.TooLarge: 413,
    errors.RateLimited: 429,
}


class HeadersMiddleware(MiddlewareMixin):
    """Goes just after WhiteNoise, whose files have cache headers of their own."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # With no-cache, Back would still show a stored page, even after signing out.
        response.setdefault("Cache-Control", "private, no-store")
        patch_vary_headers(response, ["HX-Request", "HX-Target"])
        return response


class PagesMiddleware(MiddlewareMixin):
    """Goes last, after htmx's middleware and whatever signs the user in."""

    def __call__(self, request: HttpRequest) -> Any:
        before = current_request.set(request)
        try:
            return super().__call__(request)
        finally:
            current_request.reset(before)

    def process_view(
        self, request: UserRequest, view: Callable[..., HttpResponse], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        is_form = request.method == "POST" and not getattr(view, "csrf_exempt", False)
        if is_form and mail_question.is_answered(request) and request.user.is_authenticated:
            mail_question.follow_answer(request)
        if not (is_form and request.POST.get("request_key") and request.user.is_authenticated):
            return None
        # A tab, or a change that waited in one, can outlast its user's sign-in.
        if request.headers.get("Nexus-User") not in {None, request.viewer.user_id}:
            return problem(request, 401, "Someone else is signed in now, so nothing was saved.")
        request.viewer.request_key = _request_key(request)
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if is_outage(error):
            return unavailable(request)
        if isinstance(error, mail_question.MailQuestion):
            return mail_question.ask(request, error)
        if isinstance(error, errors.AlreadyDone):
            is_from_panel = cast(PageRequest, request).htmx.target == "panel"
            return saved(cast(UserRequest, request), error.message, close_panel=is_from_panel)
        if isinstance(error, errors.Refusal):
            status = next(
                (code for kind, code in _STATUSES.items() if isinstance(error, kind)), 400
            )
            return problem(request, status, error.message)
        return None

    def process_response(self, request: PageRequest, response: HttpResponse) -> HttpResponse:
        """A redirect to the sign-in page must neither be swapped in nor cost what was typed."""
        if not response.get("Location", "").startswith(f"{url_of(settings.LOGIN_URL)}?next="):
            return response
        if request.method == "POST":
            return problem(request, 401, "Nothing was saved. Sign in again, then try once more.")
        if not request.htmx:
            return response
        if request.htmx.trigger in {"refresh-main", "refresh-panel"}:
            return problem(request, 401, "You are signed out.")
        if request.htmx.target in {None, "main", "panel", "dialog"}:
            return HttpResponseClientRedirect(response["Location"])
        # A part such as the tray is no page to come back to.
        page = request.htmx.current_url_abs_path or "/"
        return HttpResponseClientRedirect(redirect_to_login(page)["Location"])


def _request_key(request: HttpRequest) -> RequestKey:
    """Covers what was sent, so that text changed after a lost reply is not taken for a repeat."""
    incidental = ("csrfmiddlewaretoken", mail_question.ANSWER_FIELD)
    fields = sorted(pair for pair in request.POST.lists() if pair[0] not in incidental)
    files = sorted((file.name, file.size) for file in request.FILES.dict().values())  # type: ignore[union-attr]
    digest = sha256(ascii((request.path, fields, files)).encode()).hexdigest()
    # requests.js begins a key with the position in the log that its page was drawn at.
    page = re.match(r"([0-9]{1,11})\.([0-9a-f]{8})\.", request.POST["request_key"])
    return RequestKey(digest, made_at=Position(int(page[1]), page[2]) if page else None)

"""Refuses an oversized upload by its declared length, before any of it is read."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

from nexus_site.api.errors import error_response
from nexus_site.features.files import storage
from nexus_site.features.imports.actions import MAX_UPLOAD_BYTES, refuse_if_too_large
from nexus_site.lib.errors import TooLarge
from nexus_site.web.error_pages import problem

# The other fields and the boundaries around the file.
_ENVELOPE_BYTES = 64 * 1024
# An API path goes by the name of its first operation, whatever the method.
_TAKE_ONE_FILE = {"api:list_files", "files:upload"}


class UploadLimitMiddleware(MiddlewareMixin):
    """Goes before the CSRF check, which reads the body."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., HttpResponse], args: Any, kwargs: Any
    ) -> HttpResponse | None:
        length = request.headers.get("Content-Length", "")
        size = int(length) - _ENVELOPE_BYTES if length.isdecimal() else 0
        try:
            if _route_of(request) in _TAKE_ONE_FILE:
                storage.refuse_if_too_large(size)
            refuse_if_too_large(size, may_be_zip=size > MAX_UPLOAD_BYTES and _takes_zips(request))
        except TooLarge as refusal:
            # With no length, nothing that words the refusal will start to read the body.
            request.META["CONTENT_LENGTH"] = "0"
            if request.resolver_match and request.resolver_match.namespace == "api":
                return error_response(request, refusal)
            return problem(request, 413, refusal.message)
        return None


def _route_of(request: HttpRequest) -> str:
    return request.resolver_match.view_name if request.resolver_match else ""


def _takes_zips(request: HttpRequest) -> bool:
    """Never from a stranger. The API checks its token before it reads the body."""
    route = _route_of(request)
    return route == "api:create_import" or (route == "import" and request.user.is_authenticated)

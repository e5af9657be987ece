"""A file's bytes and its thumbnail, for its owner's browser."""

from django.http import HttpResponseBase
from django.urls import path
from django.views.decorators.http import require_safe

from nexus_site.features.files.repository import files
from nexus_site.web.request import UserRequest
from notes_app.files.serving import content_response, thumbnail_response


@require_safe
def content(request: UserRequest, file_id: str) -> HttpResponseBase:
    """Show a picture or plain text, and offer anything else to be saved."""
    return content_response(request, request.viewer, files.get(request.viewer, file_id))


@require_safe
def thumbnail(request: UserRequest, file_id: str) -> HttpResponseBase:
    """Show a small, upright copy of a picture."""
    return thumbnail_response(request, request.viewer, files.get(request.viewer, file_id))


urlpatterns = [
    path("<slug:file_id>/content", content, name="file-content"),
    path("<slug:file_id>/thumbnail", thumbnail, name="file-thumbnail"),
]

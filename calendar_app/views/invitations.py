"""A file that was dropped on a page: an invitation is acted on at once, in a dialog of its own."""

from http import HTTPStatus

from django.core.files.uploadedfile import UploadedFile
from django.http import HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import trigger_client_event

from calendar_app.importers.ics import ICalendarImporter
from calendar_app.importers.mailed_reply import MailedReplyImporter
from nexus_site.features.imports.actions import get_import, start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.lib.errors import InvalidInput
from nexus_site.web.pages import render_dialog
from nexus_site.web.request import UserRequest

# This much is quickly read within the request. Larger files go through the import dialog.
MAX_DROPPED_BYTES = 1024 * 1024


@require_POST
def drop_invitation(request: UserRequest) -> HttpResponse:
    """Start on an invitation. Any other file is handed back, for the import dialog."""
    file = request.FILES.get("file")
    if not (isinstance(file, UploadedFile) and file.file):
        raise InvalidInput("Drop a file.")
    upload = Upload(file.name or "", file.file)
    if (file.size or 0) <= MAX_DROPPED_BYTES and _is_invitation(upload):
        return redirect("calendar:invitation", start_import(request.viewer, upload).id)
    return trigger_client_event(HttpResponse(status=HTTPStatus.NO_CONTENT), "nexus:other-file")


@require_safe
def show_invitation(request: UserRequest, job_id: str) -> HttpResponse:
    """Say what came of an invitation, once its job has ended."""
    job = get_import(request.viewer, job_id)
    response = render_dialog(request, "calendar/invitation.html", {"job": job}, behind="/")
    return trigger_client_event(response, "nexus:refresh") if job.is_finished else response


def _is_invitation(upload: Upload) -> bool:
    if MailedReplyImporter().recognises(upload):
        return True
    importer = ICalendarImporter()
    if not importer.recognises(upload.rewound()):
        return False
    upload.file.seek(0)
    contents = importer.contents(upload)
    return bool(contents.invitations) and not contents.calendars

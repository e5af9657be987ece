"""The import page, and its dialogs: check the preview, watch the job, read its report, undo it."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from nexus_site.accounts.subjects import settings_pages
from nexus_site.core.jobs import Job
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import undoing, waiting
from nexus_site.features.imports.actions import get_import, preview_parts
from nexus_site.features.imports.forms import ImportForm, QuestionsForm
from nexus_site.features.imports.importers import Upload, listed_importers
from nexus_site.features.imports.recent import recent_imports
from nexus_site.lib.errors import AlreadyDone
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

_PROBLEMS_PREVIEWED = 5


@require_http_methods(["GET", "POST"])
def new_import(request: UserRequest) -> HttpResponse:
    """Take a file to preview. One that was dropped on another page gets the form as a dialog."""
    viewer = request.viewer
    form = ImportForm(viewer, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        with form.catching_refusals():
            return redirect("import-preview", _hold(viewer, form.upload))
    if request.htmx.target == "dialog":
        return render_dialog(request, "imports/dropped.html", {"form": form}, behind="/")
    recent = [(job, undoing.undo_of(viewer, job)) for job in recent_imports(viewer)]
    context = {
        "form": form,
        "importers": [importer for importer in listed_importers() if importer.how_to_get],
        "recent": recent,
        "is_running": any(not (undo or job).is_finished for job, undo in recent),
    }
    return settings_pages.render(request, "imports/page.html", context)


@require_http_methods(["GET", "POST"])
def check_import(request: UserRequest, upload_id: str) -> HttpResponse:
    """Show a waiting upload's preview for the answers so far, and start its import."""
    held = waiting.get_waiting(request.viewer, upload_id)
    if job_id := waiting.import_id_of(held):
        return redirect("import-report", job_id)
    is_sent = request.method == "POST"
    answers = (request.POST if is_sent else request.GET).dict()
    parts = waiting.preview_waiting(request.viewer, held, answers)
    questions = (question for _, preview in parts for question in preview.questions)
    form = QuestionsForm(questions, answers, is_sent=is_sent)
    if form.is_valid():
        with form.catching_refusals():
            importers = [importer for importer, _ in parts]
            job = waiting.import_previewed(request.viewer, held, importers, form.cleaned_data)
            return redirect("import-report", job.id)
    context = {"form": form, "parts": parts, "held": held, "listed": _PROBLEMS_PREVIEWED}
    return render_dialog(request, "imports/preview.html", context, behind=reverse("import"))


@require_POST
def cancel_import(request: UserRequest, upload_id: str) -> HttpResponse:
    """Delete a waiting upload now, rather than in an hour."""
    waiting.cancel_waiting(waiting.get_waiting(request.viewer, upload_id))
    return saved(request, page=None if request.htmx else reverse("import"))


@require_safe
def import_report(request: UserRequest, job_id: str) -> HttpResponse:
    """Show the progress of an import or of its undo, and the report once that has ended."""
    job = get_import(request.viewer, job_id)
    undo = undoing.undo_of(request.viewer, job)
    shown: Job = undo or job
    context = {
        "import": job,
        "job": shown,
        "unlisted_problems": shown.problem_count - len(shown.problems),
        "can_undo": undoing.has_changes(job),
    }
    template = "imports/undo_report.html" if undo else "imports/report.html"
    response = render_dialog(request, template, context, behind=reverse("import"))
    return trigger_client_event(response, "nexus:refresh") if shown.is_finished else response


@require_POST
def undo_import(request: UserRequest, job_id: str) -> HttpResponse:
    """Start taking an import back."""
    undoing.start_undo(request.viewer, job_id)
    return redirect("import-report", job_id)


def _hold(viewer: Viewer, upload: Upload) -> str | None:
    # What cannot be previewed is refused beside the file, before it is stored.
    preview_parts(viewer, upload)
    try:
        return waiting.hold_upload(viewer, upload).id
    except AlreadyDone as done:
        return done.entity_id

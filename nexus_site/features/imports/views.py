"""The import page, and its dialogs: check the preview, watch the job, read its report, undo it."""

from contextlib import suppress
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import trigger_client_event

from nexus_site.accounts.subnav import settings_pages
from nexus_site.core.jobs import Job, JobStatus
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports import undoing, uploads, waiting
from nexus_site.features.imports.actions import get_import, recent_imports
from nexus_site.features.imports.forms import ImportForm, QuestionsForm
from nexus_site.features.imports.importers import Upload, listed_importers
from nexus_site.features.imports.places import ImportPlace
from nexus_site.features.jobs import heartbeat
from nexus_site.lib.errors import AlreadyDone
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.request import UserRequest

# Marks the page's own requests for a preview that it is waiting for.
_POLLING = "polling"
_NO_ANSWERS = {"csrfmiddlewaretoken", "request_key", "expect", _POLLING}


@require_http_methods(["GET", "POST"])
def new_import(request: UserRequest) -> HttpResponse:
    """Take a file to preview. One that was dropped on another page gets the form as a dialog."""
    viewer = request.viewer
    form = ImportForm(viewer, *((request.POST, request.FILES) if request.method == "POST" else ()))
    if form.is_valid():
        with form.catching_refusals():
            # A link to this page can answer a question beforehand.
            held_id = _hold(viewer, form.upload)
            return redirect(reverse("import-preview", args=[held_id], query=request.GET))
    if request.htmx.target == "dialog":
        # An app's own link names the formats that its users will bring.
        expected = [it for it in listed_importers() if it.name in request.GET.getlist("expect")]
        shown = {
            "form": form,
            "expected": expected,
            "given_answers": request.GET.urlencode(),
            "is_place_given": bool(request.GET.keys() - _NO_ANSWERS),
        }
        return render_dialog(request, "imports/dropped.html", shown, behind="/")
    recent = [(job, undoing.undo_of(viewer, job)) for job in recent_imports(viewer)]
    context = {
        "form": form,
        "given_answers": request.GET.urlencode(),
        "importers": [importer for importer in listed_importers() if importer.how_to_get],
        "recent": recent,
        "is_running": any(not (undo or job).is_finished for job, undo in recent),
    }
    return settings_pages.render(request, "imports/page.html", context)


@require_http_methods(["GET", "POST"])
def check_import(request: UserRequest, upload_id: str) -> HttpResponse:
    """Show a waiting upload's preview for the answers so far, and start its import."""
    viewer, held = request.viewer, waiting.get_waiting(request.viewer, upload_id)
    if job_id := waiting.import_id_of(held):
        return redirect("import-report", job_id)
    previews = waiting.previews_of(viewer, held)
    latest_built = next(filter(waiting.parts_of, previews), None)
    if not latest_built and previews and all(it.status is JobStatus.FAILED for it in previews):
        return _ask_for_another_file(request, held, previews[0].problems[0])
    uploads.check_kept(held)
    is_sent = request.method == "POST"
    sent = (request.POST if is_sent else request.GET).dict()
    answers = {name: value for name, value in sent.items() if name not in _NO_ANSWERS}
    job = _preview_for(request, previews, answers)
    if is_sent and not (job and (waiting.parts_of(job) or _is_starting(job))):
        with suppress(AlreadyDone):
            waiting.ask_for_preview(viewer, held, answers, starts=True)
    if is_sent and not (job and waiting.parts_of(job)):
        return redirect(f"{request.path}?{urlencode(answers | {_POLLING: 1})}")
    job = job or waiting.ask_for_preview(viewer, held, answers)
    parts = waiting.parts_of(job)
    # While another preview is built, the questions stay where the user is answering them.
    questions = waiting.questions_of(job if parts else latest_built or job)
    form = QuestionsForm(questions, answers, is_sent=is_sent or job.params["starts"])
    if is_sent and form.is_valid():
        with form.catching_refusals():
            importers = [part.importer for part in parts]
            started = waiting.import_previewed(viewer, held, importers, form.cleaned_data)
            return redirect("import-report", started.id)
    context = {
        "form": form,
        "parts": parts,
        "held": held,
        "job": job,
        "poll_query": urlencode(({} if form.fields else answers) | {_POLLING: 1}),
        "is_worker_away": _is_worker_away(job),
        "can_import": bool(latest_built) and not _is_starting(job),
    }
    return render_dialog(request, "imports/preview.html", context, behind=reverse("import"))


@require_POST
def cancel_import(request: UserRequest, upload_id: str) -> HttpResponse:
    """Delete a waiting upload now, rather than in an hour."""
    waiting.cancel_waiting(request.viewer, waiting.get_waiting(request.viewer, upload_id))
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
        "is_worker_away": _is_worker_away(shown),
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
    try:
        return waiting.hold_upload(viewer, upload).id
    except AlreadyDone as done:
        return done.entity_id


def _preview_for(request: UserRequest, previews: list[Job], answers: dict[str, str]) -> Job | None:
    """One from before the user's last change may be wrong about what the file would replace.

    A poll takes it all the same, or else it would wait for as long as anything is changing.
    """
    is_poll, revision = _POLLING in request.GET, waiting.revision_of(request.viewer)
    usable = (it for it in previews if is_poll or it.params["revision"] == revision)
    matching = (it for it in usable if waiting.is_for(it, answers))
    return next(filter(_is_starting, previews), None) or next(matching, None)


def _is_starting(preview: Job) -> bool:
    return preview.params["starts"] and not preview.is_finished


def _is_worker_away(job: Job) -> bool:
    return not (job.is_finished or heartbeat.is_recent(heartbeat.last_beat()))


def _ask_for_another_file(request: UserRequest, held: Job, reason: str) -> HttpResponse:
    # The page behind has the same form, whose ids these must not repeat.
    place = ImportPlace.of(held)
    chosen = {"calendar_id": held.params["calendarId"], "place": place.project_id or place.space_id}
    form = ImportForm(request.viewer, chosen, auto_id="another_%s")
    form.errors["file"] = form.error_class([reason])
    context = {"form": form, "refused_name": held.params["fileName"]}
    return render_dialog(request, "imports/dropped.html", context, behind=reverse("import"))

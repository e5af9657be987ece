"""The export page: start one, watch it, download it."""

from django.http import FileResponse, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_safe

from nexus_site.accounts.subnav import settings_pages
from nexus_site.core.viewer import Viewer
from nexus_site.features.export import actions
from nexus_site.web.pages import saved
from nexus_site.web.request import UserRequest


@require_http_methods(["GET", "POST"])
def export_page(request: UserRequest) -> HttpResponse:
    """Show the latest export, or start another."""
    viewer = request.viewer
    if request.method == "POST":
        actions.start_export(viewer)
        return saved(request, page=None if request.htmx else reverse("export"))
    job = actions.latest_export(viewer)
    context = {
        "job": job,
        "is_ready": job and actions.is_ready(viewer, job),
        "expires_at": job and actions.expiry_of(job),
    }
    return settings_pages.render(request, "export/page.html", context)


@require_safe
def download_export(request: UserRequest, export_id: str) -> FileResponse:
    """Send the zip to its owner."""
    return zip_response(request.viewer, export_id)


def zip_response(viewer: Viewer, export_id: str) -> FileResponse:
    job = actions.get_export(viewer, export_id)
    name = f"nexus-{job.created_at.astimezone(viewer.zone):%Y-%m-%d}.zip"
    return FileResponse(
        actions.open_zip(viewer, job),
        as_attachment=True,
        filename=name,
        content_type="application/zip",
        headers={"Cache-Control": "private, no-store"},
    )

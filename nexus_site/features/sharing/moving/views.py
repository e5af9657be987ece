"""The dialog that previews a first share and confirms it, and the progress of a large one."""

from typing import Any

from django import forms
from django.http import HttpResponse, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_http_methods
from django_htmx.http import trigger_client_event

from nexus_site.core.entity import Shareable
from nexus_site.core.kinds import kind_of
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.sharing.moving import actions
from nexus_site.features.sharing.moving.contents import shareable_kinds
from nexus_site.features.sharing.moving.following import title_of
from nexus_site.features.sharing.moving.jobs import progress_of
from nexus_site.features.sharing.moving.preview import preview_of, rows_of
from nexus_site.lib.errors import NotFound
from nexus_site.reads.spaces import spaces
from nexus_site.web.forms import Form
from nexus_site.web.pages import region_at, render_dialog
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent
from nexus_site.web.space_sections import SpaceSection


class ShareWithForm(Form):
    def __init__(self, data: QueryDict | None, shared: list[Space]) -> None:
        """No choice stands for a new space."""
        super().__init__(data)
        self.shared = shared
        choices = [(space.id, space.title) for space in shared]
        self.fields["space"] = forms.ChoiceField(choices=choices, required=False)


@require_http_methods(["GET", "POST"])
def share(request: UserRequest, shared_type: str, shared_id: str) -> HttpResponse:
    """Preview sharing a space, a calendar or a project. Then share it, and ask with whom."""
    viewer = request.viewer
    subject = _subject(viewer, shared_type, shared_id)
    if subject.shared_space_id:
        return _to_members(request, subject.shared_space_id)
    if name := request.GET.get("list"):
        return _more_rows(request, subject, name)
    shared = [] if isinstance(subject, Space) else _open_spaces(viewer)
    form = ShareWithForm(request.POST if request.method == "POST" else None, shared)
    if form.is_valid():
        with form.catching_refusals():
            return _confirmed(request, subject, form.cleaned_data["space"])
    context = {
        "form": form,
        "title": title_of(subject),
        "noun": kind_of(subject).label.lower(),
        "is_space": isinstance(subject, Space),
        "leaves": spaces.find(viewer.personal, vars(subject).get("space_id") or ""),
        "preview": preview_of(viewer, subject),
        "page_size": LONG_PAGE_SIZE,
    }
    return render_dialog(
        request, "sharing/first_share.html", context, behind=reverse("spaces:list")
    )


def _subject(viewer: Viewer, item_type: str, item_id: str) -> Shareable:
    for kind in shareable_kinds():
        if (kind.container or kind.moving.can_be_shared_alone) and kind.type == item_type:
            found: Shareable = kind.repository.get(viewer, item_id)
            return found
    raise NotFound


def _open_spaces(viewer: Viewer) -> list[Space]:
    return [it for it in spaces.by_title(viewer) if it.shared_space_id and viewer.can_edit(it)]


def _more_rows(request: UserRequest, subject: Shareable, name: str) -> HttpResponse:
    rows = rows_of(request.viewer, subject, name)
    end = Extent.of(request, "show", LONG_PAGE_SIZE).end
    context = {"name": name, "rows": rows, "end": end, "page_size": LONG_PAGE_SIZE}
    return render(request, "sharing/preview_rows.html", context)


def _confirmed(request: UserRequest, subject: Shareable, space_id: str) -> HttpResponse:
    viewer = request.viewer
    if isinstance(subject, Space):
        actions.start_sharing(viewer, space_id := subject.id)
    elif space_id:
        actions.share_in(viewer, subject.TYPE, subject.id, space_id)
    else:
        space_id = actions.share_alone(viewer, subject.TYPE, subject.id)
    response = _to_members(request, space_id)
    if (progress := progress_of(viewer, space_id)) and not progress.is_finished:
        message = "The items are on their way. The space's page shows how far they are."
        trigger_client_event(response, "nexus:toast", {"message": message})
    elif progress:
        trigger_client_event(response, "nexus:toast", {"message": progress.problems[-1]})
    return trigger_client_event(response, "nexus:refresh")


def _to_members(request: UserRequest, space_id: str) -> HttpResponse:
    url = reverse("sharing:share", args=[space_id])
    return region_at(request, url, "dialog") if request.htmx else redirect(url)


def _progress(viewer: Viewer, space: Space) -> dict[str, Any] | None:
    progress = progress_of(viewer, space.id)
    return {"progress": progress} if progress else None


PROGRESS_SECTION = SpaceSection("sharing/moving_progress.html", 1, _progress)

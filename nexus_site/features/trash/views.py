"""The Trash page."""

from math import ceil
from typing import NamedTuple

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.core.kinds import kind_named
from nexus_site.core.paging import Paging
from nexus_site.core.trash_entry import TrashEntry, trash
from nexus_site.core.viewer import Viewer
from nexus_site.features.trash import purging, restoring
from nexus_site.lib.moments import DAY
from nexus_site.web.pages import render_dialog, render_page, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import LONG_PAGE_SIZE, Extent


class TrashRow(NamedTuple):
    entry: TrashEntry
    icon: str
    what: str
    days_left: int


@require_safe
def list_trash(request: UserRequest) -> HttpResponse:
    """The latest deleted first."""
    extent = Extent.of(request, "show", LONG_PAGE_SIZE)
    listing = trash.page(request.viewer, Paging(limit=extent.end), descending=True)
    rows = [_row(request.viewer, entry) for entry in listing.items]
    context = {"rows": rows, "more": extent if listing.next else None}
    return render_page(request, "trash/list.html", context)


@require_POST
def restore(request: UserRequest, trash_id: str) -> HttpResponse:
    """Bring an item back, with what went with it."""
    restored = restoring.restore(request.viewer, trash_id)
    if restored.job:
        return saved(request, "Restored. Its contents are on their way back…")
    if restored.is_rehomed:
        return saved(request, "Restored to your default calendar, since its own is gone")
    return saved(request, "Restored")


@require_http_methods(["GET", "POST"])
def delete_for_good(request: UserRequest, trash_id: str) -> HttpResponse:
    """Ask, then delete one entry."""
    if request.method == "POST":
        job = purging.delete_for_good(request.viewer, trash_id)
        return saved(request, "Deleting it for good…" if job else "Deleted for good")
    return _ask(request, trash.get(request.viewer, trash_id))


@require_http_methods(["GET", "POST"])
def empty_trash(request: UserRequest) -> HttpResponse:
    """Ask, then delete every entry."""
    if request.method == "POST":
        job = purging.empty_trash(request.viewer)
        return saved(request, "Emptying the trash…" if job else "Trash emptied")
    return _ask(request, None)


def _ask(request: UserRequest, entry: TrashEntry | None) -> HttpResponse:
    return render_dialog(request, "trash/confirm.html", {"entry": entry}, behind=reverse("trash"))


def _row(viewer: Viewer, entry: TrashEntry) -> TrashRow:
    kind = kind_named(entry.item_type)
    what, held = entry.detail or kind.label, kind.container
    if held and held.part_type and not held.can_leave_parts:
        what += f" with its {kind_named(held.part_type).plural.lower()}"
    days_left = max(0, ceil((entry.expires_at - viewer.now) / DAY))
    return TrashRow(entry, kind.icon, what, days_left)

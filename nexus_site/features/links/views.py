"""Listing backlinks, removing a link, and making the note that a link is waiting for."""

from django.http import HttpResponse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Target
from nexus_site.core.targets import linkable_at
from nexus_site.features.links.actions import create_awaited_note, remove_link
from nexus_site.features.links.panel import newest_backlinks
from nexus_site.web.addresses import item_named_in
from nexus_site.web.pages import render_dialog, saved
from nexus_site.web.panel_sections import PanelItem
from nexus_site.web.request import UserRequest
from nexus_site.web.scrolling import Extent


@require_safe
def list_backlinks(request: UserRequest) -> HttpResponse:
    """Show more of what links to the item in the query than its panel has room for."""
    viewer = request.viewer
    item = PanelItem(*linkable_at(viewer, item_named_in(viewer, request.GET).target))
    context = newest_backlinks(viewer, item, Extent.of(request, "rows").end) | {"item": item}
    behind = kind_of(item.entity).page_behind(viewer, item.entity) or "/"
    return render_dialog(request, "links/more_backlinks.html", context, behind=behind)


@require_POST
def unlink(request: UserRequest, item_type: str, item_id: str) -> HttpResponse:
    """Remove the item's link to the target that the query names."""
    source = Target.checked(type=item_type, id=item_id)
    target = Target.checked(
        type=request.GET.get("type", ""),
        id=request.GET.get("id", ""),
        recurrence_id=request.GET.get("recurrenceId"),
    )
    remove_link(request.viewer, source, target)
    return saved(request, "Link removed", undo=True)


@require_POST
def create_note(request: UserRequest) -> HttpResponse:
    """Make a note of the title in the query, and open it."""
    made = create_awaited_note(request.viewer, request.GET.get("title", ""))
    return saved(request, "Note created", undo=True, panel=made.url)

"""The section of an item's panel that says which space it is in, and changes that."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpResponse
from django.views.decorators.http import require_POST

from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Target
from nexus_site.core.space import SpaceMember
from nexus_site.core.viewer import Viewer
from nexus_site.features.spaces.actions import move_to_space
from nexus_site.reads.spaces import lender_of, spaces
from nexus_site.web.pages import saved
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.request import UserRequest


def _context(viewer: Viewer, item: PanelItem) -> Mapping[str, Any] | None:
    entity, choices = item.entity, spaces.by_title(viewer)
    if not (choices and isinstance(entity, SpaceMember)):
        return None
    lender = lender_of(viewer, entity)
    return {
        "choices": choices,
        "space": next((each for each in choices if each.id == (lender or entity).space_id), None),
        "lender": kind_of(lender).reference(viewer, lender) if lender else None,
    }


SECTION = PanelSection("spaces/picker.html", 4, _context)


@require_POST
def choose_space(request: UserRequest, item_type: str, item_id: str) -> HttpResponse:
    """Put the item in the `space`, or in none."""
    viewer, space_id = request.viewer, request.POST.get("space") or None
    move_to_space(viewer, Target.checked(type=item_type, id=item_id), space_id)
    message = f"Moved to {spaces.get(viewer, space_id).title}" if space_id else "Now in no space"
    return saved(request, message, undo=True)

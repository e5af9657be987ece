"""The sidebar's pins, and the panel that chooses and orders them."""

from typing import Any

from django.http import HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from nexus_site.features.pins import actions
from nexus_site.features.pins.pin import PinLink, pinnable_links, pinned_links
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.sidebar import SidebarSection


@require_safe
def arrange_pins(request: UserRequest) -> HttpResponse:
    """List what is pinned, in its order, and what else can be."""
    pinned = pinned_links(request.viewer)
    others = {
        heading: [link for link in links if link not in pinned]
        for heading, links in pinnable_links(request.viewer)
    }
    context = {"pinned": pinned, "others": others}
    return render_panel(request, "pins/arrange.html", context, behind=reverse("spaces:list"))


@require_POST
def pin_item(request: UserRequest) -> HttpResponse:
    """Pin the item of this `type` and `id`."""
    actions.pin_item(request.viewer, request.POST.get("type", ""), request.POST.get("id", ""))
    return saved(request, "Pinned to the sidebar", undo=True)


@require_POST
def unpin_item(request: UserRequest) -> HttpResponse:
    """Take the item of this `id` off the sidebar."""
    actions.unpin_item(request.viewer, request.POST.get("id", ""))
    return saved(request, "Unpinned", undo=True)


@require_POST
def move_pin(request: UserRequest, by: int) -> HttpResponse:
    """Move the pin of the item of this `id` up or down."""
    actions.move_pin(request.viewer, request.POST.get("id", ""), by)
    return saved(request)


def _section_context(request: UserRequest) -> dict[str, Any]:
    return {"links": [(link, _is_current(request, link)) for link in pinned_links(request.viewer)]}


def _is_current(request: UserRequest, link: PinLink) -> bool:
    return link.id in request.path or link.id == request.GET.get("saved")


PINS_SECTION = SidebarSection("pins/sidebar.html", 5, _section_context)

"""Places on the habit pages that the app's other parts fill. They add theirs in `ready`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, Literal

from markupsafe import Markup

from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

# In the toolbar of all habits; above the charts of one, and below them; in the dialog of one day.
Place = Literal["tabs", "summary", "page", "day"]


@dataclass(frozen=True)
class PageSlot:
    place: Place
    # It gets `viewer`, `found` and the context. On the page it draws a `section.habit-section`.
    template: str
    order: int
    # It is given the habit's `Shown`, or None among the tabs. None leaves the slot empty.
    context: Callable[[UserRequest, Any], Mapping[str, Any] | None]


_slots: dict[tuple[Place, str], PageSlot] = {}


def add_slot(slot: PageSlot) -> None:
    _slots[slot.place, slot.template] = slot


def filled(request: UserRequest, place: Place, found: object = None) -> Markup:
    return Markup("").join(
        render_html(slot.template, {"viewer": request.viewer, "found": found, **context}, request)
        for slot in sorted(_slots.values(), key=attrgetter("order"))
        if slot.place == place and (context := slot.context(request, found)) is not None
    )

"""Context menus. A list has no markup for them: `/menu/` and an item's address gives its menu."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from django.http import HttpResponse
from django.urls import Resolver404, resolve
from django.views.decorators.http import require_safe

from nexus_site.core.entity import Entity
from nexus_site.lib.errors import NotFound
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

_KEY_NAMES = {"Delete": "Del"}


@dataclass(frozen=True)
class MenuAction:
    label: str
    icon: str
    url: str
    # The key that does the same in the item's panel. It also works while the menu is open.
    key: str = ""
    # The region that a link opens. Without one, `values` are posted to the address.
    opens: Literal["", "main", "panel", "dialog", "tab"] = ""
    values: Mapping[str, str | int] = field(default_factory=dict)
    # The field to edit in place, once the panel is open.
    edits: str = ""
    # What the offline queue calls it, if it may wait there.
    waits_as: str = ""
    is_destructive: bool = False
    # It only reads, or changes what is the member's own, so a viewer of a shared item has it too.
    is_for_viewers: bool = False

    @property
    def key_name(self) -> str:
        is_shifted = len(self.key) == 1 and self.key.isupper()
        return _KEY_NAMES.get(self.key, "⇧" * is_shifted + self.key.upper())


@dataclass(frozen=True)
class ItemMenu:
    title: str
    # A line parts each group from the next.
    groups: Iterable[Iterable[MenuAction]]
    # Whoever may only view this item gets only the actions that are for viewers.
    about: Entity | None = None


_menus: dict[str, Callable[..., ItemMenu]] = {}


def add_item_menu(route: str, menu: Callable[..., ItemMenu]) -> None:
    """`menu` is called as the route's view is: with the request and the address's parts."""
    _menus[route] = menu


def opening(url: str, edit_url: str) -> list[MenuAction]:
    """How the menu of an item whose panel edits its title begins."""
    return [
        MenuAction("Open", "arrow-right", url, opens="panel", is_for_viewers=True),
        MenuAction("Rename", "text-align-start", url, "F2", "panel", edits="title"),
        MenuAction("Edit", "pencil", edit_url, "e", "panel"),
    ]


def deleting(url: str, label: str = "Delete", key: str = "Delete") -> MenuAction:
    return MenuAction(label, "trash", url, key, is_destructive=True)


@require_safe
def show_menu(request: UserRequest, address: str) -> HttpResponse:
    """Draw the menu of the item at an address. Where no kind declares one, it can be opened."""
    try:
        match = resolve(f"/{address}")
    except Resolver404:
        raise NotFound("Nothing is at this address.") from None
    if build := _menus.get(match.view_name):
        menu = build(request, **match.kwargs)
    else:
        url = request.get_full_path().removeprefix("/menu")
        menu = ItemMenu("", [[MenuAction("Open", "arrow-right", url, opens="panel")]])
    can_edit = menu.about is None or request.viewer.can_edit(menu.about)
    offered = ([it for it in group if can_edit or it.is_for_viewers] for group in menu.groups)
    groups = list(filter(None, offered))
    context = {"title": menu.title, "groups": groups}
    return HttpResponse(render_html("shared/item_menu.html", context))

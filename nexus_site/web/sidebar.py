"""The sidebar's registry. Apps add to it in `AppConfig.ready`, so it shows only what exists."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from nexus_site.web.reversing import url_of


@dataclass(frozen=True, eq=False)
class NavEntry:
    label: str
    icon: str
    route: str
    order: int
    key: str = ""
    # Where the entry's pages live, when that is not only beneath its route.
    prefixes: tuple[str, ...] = ()
    # It runs on every page, so it reads `viewer.revision` and never the table.
    count: Callable[[Viewer], int] = lambda viewer: 0
    # The same goes for this, which marks the entry as having something unseen.
    has_news: Callable[[Viewer], bool] = lambda viewer: False
    is_shown: Callable[[UserRequest], bool] = lambda request: True
    # At the foot of the sidebar, and on a phone only behind More.
    is_secondary: bool = False
    # Without one, a phone has it only behind More.
    has_tab: bool = True


@dataclass(frozen=True)
class SidebarSection:
    template: str
    order: int
    context: Callable[[UserRequest], Mapping[str, Any]]
    # Whatever it shows that bypasses the change log. Cached pages are keyed by its `repr`.
    unlogged: Callable[[Viewer], object] = lambda viewer: None
    # The part that changes with a step from week to week, as an out-of-band swap.
    after_step: Callable[[UserRequest], str] = lambda request: ""


@dataclass(frozen=True)
class NavLink:
    entry: NavEntry
    url: str
    count: int
    is_current: bool
    has_news: bool


_TABS = 4
_entries: dict[str, NavEntry] = {}
_sections: dict[str, SidebarSection] = {}


def add_nav(entry: NavEntry) -> None:
    _entries[entry.route] = entry


def add_nav_prefixes(route: str, *prefixes: str) -> None:
    """An app puts its own pages under a shared entry."""
    _entries[route] = replace(_entries[route], prefixes=(*_entries[route].prefixes, *prefixes))


def add_section(section: SidebarSection) -> None:
    _sections[section.template] = section


def nav_entries(request: UserRequest) -> list[NavEntry]:
    plain = (
        NavEntry(kind.plural, kind.icon, f"{kind.slug}:list", order=70, has_tab=False)
        for kind in all_kinds()
        if kind.is_plain
    )
    entries = sorted((*_entries.values(), *plain), key=lambda entry: entry.order)
    return [entry for entry in entries if entry.is_shown(request)]


def unlogged_state(viewer: Viewer) -> list[object]:
    return [section.unlogged(viewer) for section in _sections.values()]


def sidebar_for(request: UserRequest) -> dict[str, Any]:
    links = [_link(request, entry) for entry in nav_entries(request)]
    primary = tuple(link for link in links if not link.entry.is_secondary)
    tabs = tuple(link for link in primary if link.entry.has_tab)[:_TABS]
    return {
        "primary": primary,
        "secondary": tuple(link for link in links if link.entry.is_secondary),
        "tabs": tabs,
        "is_on_a_tab": any(link.is_current for link in tabs),
        "has_more_news": any(link not in tabs for link in links if link.has_news),
        "sections": [
            render_html(section.template, section.context(request), request)
            for section in sorted(_sections.values(), key=lambda section: section.order)
        ],
    }


def stepping_parts(request: UserRequest) -> list[str]:
    return [section.after_step(request) for section in _sections.values()]


def _link(request: UserRequest, entry: NavEntry) -> NavLink:
    url = url_of(entry.route)
    is_current = request.path == url or request.path.startswith(entry.prefixes or url)
    viewer = request.viewer
    return NavLink(entry, url, entry.count(viewer), is_current, entry.has_news(viewer))

"""Lets any app add a section to the page of a space. Apps add theirs in `AppConfig.ready`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.utils.safestring import SafeString

from nexus_site.core.kinds import Kind
from nexus_site.core.space import Space
from nexus_site.core.targets import references_of
from nexus_site.core.viewer import Viewer
from nexus_site.reads.spaces import member_kinds, members_of
from nexus_site.web.rendering import render_html

# The most rows in a section. Its header leads to the rest.
ROWS_SHOWN = 10


@dataclass(frozen=True)
class SpaceSection:
    # It gets `viewer`, `space` and the context, and draws `<section class="space-section">`
    # with a `<header>` that holds an `<h2>` and perhaps an Add button, then a list of `row`s.
    template: str
    # Projects 10, open tasks 20, coming events 30, reminders 35, notes 40, files 50.
    order: int
    # None leaves the section out.
    context: Callable[[Viewer, Space], Mapping[str, Any] | None]


@dataclass(frozen=True)
class OverviewSection:
    """Follows the cards on the page of all spaces, as the projects that are in no space do."""

    template: str
    order: int
    context: Callable[[Viewer], Mapping[str, Any] | None]


_sections: dict[str, SpaceSection] = {}
_overview: dict[str, OverviewSection] = {}


def add_space_section(section: SpaceSection) -> None:
    _sections[section.template] = section


def add_overview_section(section: OverviewSection) -> None:
    _overview[section.template] = section


def space_sections(viewer: Viewer, space: Space) -> list[SafeString]:
    plain = [
        SpaceSection("plain/in_space.html", 45, partial(_plain_members, kind))
        for kind in member_kinds()
        if kind.is_plain
    ]
    return [
        render_html(section.template, {"viewer": viewer, "space": space, **context})
        for section in sorted((*_sections.values(), *plain), key=lambda section: section.order)
        if (context := section.context(viewer, space)) is not None
    ]


def _plain_members(kind: Kind[Any], viewer: Viewer, space: Space) -> Mapping[str, Any] | None:
    members = members_of(viewer, kind.model, space.id)
    references = references_of(viewer, reversed(members[-ROWS_SHOWN:])).values()
    return {"kind": kind, "references": references, "total": len(members)} if members else None


def overview_sections(viewer: Viewer) -> list[SafeString]:
    return [
        render_html(section.template, {"viewer": viewer, **context})
        for section in sorted(_overview.values(), key=lambda section: section.order)
        if (context := section.context(viewer)) is not None
    ]

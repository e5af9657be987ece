"""Lets any app add a section to the panel of any item. Apps add theirs in `AppConfig.ready`."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.utils.safestring import SafeString

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Moment
from nexus_site.web.rendering import render_html


class PanelItem(NamedTuple):
    """For an occurrence, `entity` is its series and the reference has the recurrence id."""

    entity: Entity
    reference: Reference


@dataclass(frozen=True)
class PanelSection:
    # It gets `viewer`, `item` and the context, and draws a `section.panel-section`.
    template: str
    order: int
    # None leaves the section out of this item's panel.
    context: Callable[[Viewer, PanelItem], Mapping[str, Any] | None]
    # The types of item that have it. Empty means all.
    types: Collection[str] = ()


_sections: dict[str, PanelSection] = {}


def add_panel_section(section: PanelSection) -> None:
    _sections[section.template] = section


def sections_for(viewer: Viewer, entity: Entity, recurrence_id: Moment | None) -> list[SafeString]:
    item = PanelItem(entity, kind_of(entity).reference(viewer, entity, recurrence_id))
    return [
        render_html(section.template, {"viewer": viewer, "item": item, **context})
        for section in sorted(_sections.values(), key=lambda section: section.order)
        if not section.types or entity.TYPE in section.types
        if (context := section.context(viewer, item)) is not None
    ]

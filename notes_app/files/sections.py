"""The Files section of every item's panel, and of a space's page."""

from typing import Any
from urllib.parse import urlencode

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_of
from nexus_site.core.linkable import Linkable
from nexus_site.core.viewer import Viewer
from nexus_site.features.files.file import File
from nexus_site.features.files.repository import files
from nexus_site.web.panel_sections import PanelItem, PanelSection
from nexus_site.web.space_sections import SpaceSection


def _files_of(viewer: Viewer, entity: Entity) -> dict[str, Any]:
    attached = files.of_item(viewer, entity)
    return {
        "about": urlencode({"type": entity.TYPE, "id": kind_of(entity).as_target(entity).id}),
        "count": len(attached),
        "images": [file for file in attached if file.is_image],
        "documents": [file for file in attached if not file.is_image],
        "has_others": viewer.revision.count(File.TYPE) > len(attached),
    }


def _in_panel(viewer: Viewer, item: PanelItem) -> dict[str, Any] | None:
    takes_files = isinstance(item.entity, Linkable) and not isinstance(item.entity, File)
    return _files_of(viewer, item.entity) if takes_files else None


IN_PANEL = PanelSection("files/panel_section.html", 30, _in_panel)
IN_SPACE = SpaceSection("files/space_section.html", 50, _files_of)

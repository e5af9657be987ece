"""The notes on a space's page."""

from collections.abc import Mapping
from typing import Any

from nexus_site.core.paging import Paging
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.web.space_sections import ROWS_SHOWN, SpaceSection
from notes_app.repository import NoteFilter, notes


def _context(viewer: Viewer, space: Space) -> Mapping[str, Any]:
    wanted = NoteFilter(space=space.id)
    return {
        "notes": notes.matching(viewer, wanted, Paging(limit=ROWS_SHOWN)).items,
        "total": notes.count(viewer, wanted),
    }


SECTION = SpaceSection("notes/in_space.html", 40, _context)

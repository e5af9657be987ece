"""Projects on the pages of spaces."""

from collections.abc import Iterable
from typing import Any

from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.reads.spaces import spaces
from nexus_site.web.space_sections import OverviewSection, SpaceSection
from tasks_app.projects.outline import ProgressTotals
from tasks_app.projects.project import Project
from tasks_app.projects.repository import projects
from tasks_app.tasks.repository import tasks


def _in_space(viewer: Viewer, space: Space) -> dict[str, Any]:
    every = projects.by_id(viewer).values()
    return _listed(viewer, (each for each in every if each.space_id == space.id))


def _in_no_space(viewer: Viewer) -> dict[str, Any]:
    space_ids = {space.id for space in spaces.by_title(viewer)}
    every = projects.by_id(viewer).values()
    listed = _listed(viewer, (each for each in every if each.space_id not in space_ids))
    return listed | {"has_spaces": bool(space_ids)}


def _listed(viewer: Viewer, shown: Iterable[Project]) -> dict[str, Any]:
    standings = tasks.standings(viewer)
    rows = [
        (each, ProgressTotals.of(standings[each.id]).tasks, each.is_overdue(viewer.today))
        for each in shown
    ]
    return {"projects": rows}


IN_SPACE = SpaceSection("projects/space_section.html", 10, _in_space)
IN_NO_SPACE = OverviewSection("projects/overview_section.html", 10, _in_no_space)

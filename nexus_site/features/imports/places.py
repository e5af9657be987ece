"""Where an import puts its items: in the user's own partition, unless they chose a shared place."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Self, TypeVar

from nexus_site.core.entity import Entity
from nexus_site.core.jobs import Job
from nexus_site.core.partition import Partition
from nexus_site.core.space import SpaceMember
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput, NotAllowed
from nexus_site.lib.ical.facets import clipped
from nexus_site.reads.members import others_in_words
from nexus_site.reads.spaces import shared_space

V = TypeVar("V", bound=Viewer)

NO_LONGER_EDITOR = (
    "You can no longer edit the shared space that this was going into, so the import stopped."
    " What had arrived stays there."
)

# Each gives the projects that an app has in one shared space's part.
_project_sources: list[Callable[[Viewer], Iterable[SpaceMember]]] = []


@dataclass(frozen=True)
class ImportPlace:
    # A shared space, and perhaps one of its projects.
    space_id: str | None = None
    project_id: str | None = None

    @classmethod
    def of(cls, job: Job) -> Self:
        return cls(*job.params.get("place", ()))

    def part_of(self, viewer: V) -> V:
        """What the import reads and saves through, so that no name or id leads it elsewhere."""
        if self.space_id and not any(each.id == self.space_id for each in _editable(viewer)):
            raise NotAllowed(NO_LONGER_EDITOR)
        return viewer.within(self.space_id)

    def holds(self, entity: Entity) -> bool:
        """What is never shared, such as a reminder, is at home with any place."""
        if not entity.IS_SHAREABLE:
            return True
        return vars(entity).get("shared_space_id", self.space_id) == self.space_id

    def project_in(self, viewer: Viewer) -> SpaceMember | None:
        if self.project_id is None:
            return None
        found = (each for each in _projects(self.part_of(viewer)) if each.id == self.project_id)
        if project := next(found, None):
            return project
        raise NotAllowed("The project was deleted or moved, so the import stopped.")

    def sentence(self, viewer: Viewer, verb: str) -> str:
        """Says who sees what is imported into a shared place."""
        space, project = shared_space(viewer, self.space_id), self.project_in(viewer)
        assert space is not None
        where = f"the shared space “{clipped(space.title, 60)}”"
        if project:
            where += f", with any tasks in “{clipped(_title(project), 60)}”"
        return f"This {verb} into {where}. {who_sees(viewer, space.id)}"


def add_project_source(source: Callable[[Viewer], Iterable[SpaceMember]]) -> None:
    _project_sources.append(source)


def place_choices(viewer: Viewer) -> dict[str, tuple[str, ImportPlace]]:
    """Labels and places, by the id of each shared space that the user can edit, or its project."""
    choices = {}
    spaces = filter(None, (shared_space(viewer, each.id) for each in _editable(viewer)))
    for space in sorted(spaces, key=lambda each: each.title.casefold()):
        choices[space.id] = f"{space.title} (shared)", ImportPlace(space.id)
        for project in sorted(_projects(viewer.within(space.id)), key=_title):
            label = f"{space.title} (shared): {_title(project)}"
            choices[project.id] = label, ImportPlace(space.id, project.id)
    return choices


def chosen_place(viewer: Viewer, space_id: str = "", project_id: str = "") -> ImportPlace:
    if not (space_id or project_id):
        return ImportPlace()
    _, place = place_choices(viewer).get(project_id or space_id, ("", ImportPlace()))
    if project_id and (place.project_id != project_id or space_id not in ("", place.space_id)):
        raise InvalidInput("This is no project of a shared space that you can edit.", "project_id")
    if not viewer.role_in(space_id).can_edit:
        raise NotAllowed("You can view this shared space, but not change it.")
    if not project_id and place != ImportPlace(space_id):
        raise InvalidInput("This is no shared space of yours.", "space_id")
    return place


def who_sees(viewer: Viewer, space_id: str) -> str:
    people = others_in_words(viewer, space_id, most=8)
    return f"It is visible to {people}." if people else "Anyone who joins the space can see it."


def _editable(viewer: Viewer) -> list[Partition]:
    return [each for each in viewer.whole.shared if each.role.can_edit]


def _projects(part: Viewer) -> list[SpaceMember]:
    return [project for source in _project_sources for project in source(part.committed)]


def _title(project: Entity) -> str:
    return str(getattr(project, "title", ""))

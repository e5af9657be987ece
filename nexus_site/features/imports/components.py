"""What imports the entries of an iCalendar file that are not events."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from nexus_site.core.jobs import Job
from nexus_site.core.viewer import Viewer
from nexus_site.lib.ical.reading import Entry

# A UID, and the entries that share it.
Group = tuple[str, list[Entry]]


class ComponentImporter(Protocol):
    def __call__(self, viewer: Viewer, job: Job, groups: Sequence[Group]) -> Iterator[Job]:
        """Adds one to `job.done` for each group as it is stored, and yields after each step."""

    def replaced(self, viewer: Viewer, groups: Sequence[Group]) -> Iterator[str]:
        """For the preview, the names of the items that these would overwrite."""


_importers: dict[str, ComponentImporter] = {}


def register_component_importer(component: str, importer: ComponentImporter) -> None:
    _importers[component] = importer


def component_importers() -> dict[str, ComponentImporter]:
    """By the name of their component, in an order that a resumed job can rely on."""
    return dict(sorted(_importers.items()))

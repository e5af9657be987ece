"""`?space=` on a page that lists items. `spaces/filter.html` shows it, as `space_filter`."""

from typing import NamedTuple

from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.reads.spaces import shown_ids, spaces
from nexus_site.web.request import UserRequest


class SpaceFilter(NamedTuple):
    choices: list[Space]
    chosen: Space | None

    @property
    def id(self) -> str | None:
        return self.chosen.id if self.chosen else None

    def member_ids(self, viewer: Viewer) -> set[str] | None:
        return shown_ids(viewer, self.chosen.id) if self.chosen else None


def space_filter_of(request: UserRequest) -> SpaceFilter:
    """A space that has been deleted filters nothing."""
    choices, wanted = spaces.by_title(request.viewer), request.GET.get("space")
    return SpaceFilter(choices, next((space for space in choices if space.id == wanted), None))

"""The user's calendars as collections, the hidden ones too."""

from collections.abc import Iterable
from typing import Any

from calendar_app.actions.calendars import (
    calendars_to_show,
    create_calendar,
    delete_calendar,
    edit_calendar,
)
from calendar_app.repositories import calendars
from calendar_app.user_calendar import Calendar
from nexus_site.core.cache import ViewerCache
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import Collection, CollectionSource, Description
from nexus_site.features.sharing.moving.following import unfinished_jobs
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.shades import HEX, nearest_color

# The partitions in which no calendar is on its way. Only a change to a calendar can start a move.
_settled: ViewerCache[tuple[()]] = ViewerCache(capacity=5_000)


class CalendarSource(CollectionSource):
    can_create = True

    def every(self, viewer: Viewer) -> Iterable[Collection]:
        """A new user is given a calendar, or their phone would have nowhere to put an event."""
        is_writing = isinstance(viewer, Work)
        existing = calendars.every(viewer) if is_writing else calendars_to_show(viewer)
        taken: set[str] = set()
        # A guard keeps a name to one private calendar. One that was shared may have had it first.
        for calendar in sorted(existing, key=lambda each: not each.shared_space_id):
            name = calendar.dav_name if calendar.dav_name not in taken else ""
            taken.add(name)
            yield self._collection(viewer, calendar, name or calendar.id)

    def create(
        self, viewer: Viewer, name: str, components: tuple[str, ...], description: Description
    ) -> None:
        fields = _fields(description, name)
        create_calendar(viewer, dav_name=name, dav_components=components, **fields)

    def describe(self, viewer: Viewer, collection: Collection, description: Description) -> None:
        fields = _fields(description, collection.description.display_name)
        edit_calendar(viewer, collection.id, None, **fields)

    def is_moving(self, viewer: Viewer, collection: Collection) -> bool:
        return any(collection.id in _on_their_way(part) for part in viewer.parts_with(Calendar)[1:])

    def can_delete(self, collection: Collection) -> bool:
        return True

    def delete(self, viewer: Viewer, collection: Collection) -> None:
        delete_calendar(viewer, collection.id)

    def _collection(self, viewer: Viewer, calendar: Calendar, name: str) -> Collection:
        return Collection(
            source=self,
            id=calendar.id,
            name=name,
            description=Description(calendar.name, _color(calendar), calendar.dav_properties),
            components=calendar.dav_components,
            is_read_only=calendar.is_read_only,
            space_id=calendar.shared_space_id,
            role=viewer.role_in(calendar.shared_space_id),
        )


def _on_their_way(part: Viewer) -> set[str]:
    mark = part.revision.mark(Calendar.TYPE)
    if _settled.find(part, mark) is not None:
        return set()
    ids = {id_ for job in unfinished_jobs(part) for _, id_ in job.params["leaders"]}
    if not ids:
        _settled.keep(part, mark, ())
    return ids


def _color(calendar: Calendar) -> str:
    """A client's own shade holds until another colour is chosen in Nexus."""
    is_current = calendar.dav_color and nearest_color(calendar.dav_color) is calendar.color
    return calendar.dav_color if is_current else HEX[calendar.color]


def _fields(description: Description, fallback_name: str) -> dict[str, Any]:
    name = description.display_name.strip() or fallback_name
    return {
        "name": clipped(name, MAX_TITLE_LENGTH),
        "dav_color": description.color,
        "dav_properties": dict(description.properties),
        **({"color": nearest_color(description.color)} if description.color else {}),
    }

"""The user's calendars as collections, the hidden ones too."""

from collections.abc import Iterable
from typing import Any

from calendar_app.actions.calendars import (
    calendars_to_show,
    create_calendar,
    delete_calendar,
    edit_calendar,
)
from calendar_app.dav.colors import HEX, nearest
from calendar_app.repositories import calendars
from calendar_app.user_calendar import Calendar
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.dav.collections import Collection, Description, Source
from nexus_site.lib.fields import MAX_TITLE_LENGTH
from nexus_site.lib.ical.facets import clipped


class CalendarSource(Source):
    can_create = True

    def every(self, viewer: Viewer) -> Iterable[Collection]:
        """A new user is given a calendar, or their phone would have nowhere to put an event."""
        is_writing = isinstance(viewer, Work)
        existing = calendars.every(viewer) if is_writing else calendars_to_show(viewer)
        return map(self._collection, existing)

    def create(
        self, viewer: Viewer, name: str, components: tuple[str, ...], description: Description
    ) -> None:
        fields = _fields(description, name)
        create_calendar(viewer, dav_name=name, dav_components=components, **fields)

    def describe(self, viewer: Viewer, collection: Collection, description: Description) -> None:
        fields = _fields(description, collection.description.display_name)
        edit_calendar(viewer, collection.id, None, **fields)

    def can_delete(self, collection: Collection) -> bool:
        return True

    def delete(self, viewer: Viewer, collection: Collection) -> None:
        delete_calendar(viewer, collection.id)

    def _collection(self, calendar: Calendar) -> Collection:
        return Collection(
            source=self,
            id=calendar.id,
            name=calendar.dav_name or calendar.id,
            description=Description(calendar.name, _color(calendar), calendar.dav_properties),
            components=calendar.dav_components,
            is_read_only=calendar.is_read_only,
        )


def _color(calendar: Calendar) -> str:
    """A client's own shade holds until another colour is chosen in Nexus."""
    is_current = calendar.dav_color and nearest(calendar.dav_color) is calendar.color
    return calendar.dav_color if is_current else HEX[calendar.color]


def _fields(description: Description, fallback_name: str) -> dict[str, Any]:
    name = description.display_name.strip() or fallback_name
    return {
        "name": clipped(name, MAX_TITLE_LENGTH),
        "dav_color": description.color,
        "dav_properties": dict(description.properties),
        **({"color": nearest(description.color)} if description.color else {}),
    }

"""The coming events on a space's page."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from calendar_app.event import Event, EventStatus
from nexus_site.core.capabilities import Period
from nexus_site.core.kinds import kind_of
from nexus_site.core.reference import Reference
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import resolve
from nexus_site.reads.spaces import members_of
from nexus_site.web.space_sections import ROWS_SHOWN, SpaceSection


def _context(viewer: Viewer, space: Space) -> Mapping[str, Any]:
    coming = sorted(
        _coming(viewer, space), key=lambda each: resolve(each.at or viewer.now, viewer.zone)
    )
    return {"references": coming[:ROWS_SHOWN], "total": len(coming)}


def _coming(viewer: Viewer, space: Space) -> Iterator[Reference]:
    """A series shows once, at its next occurrence."""
    for event in members_of(viewer, Event, space.id, role="event"):
        is_over = not event.is_master and resolve(event.end_utc, viewer.zone) < viewer.now
        if not is_over and event.status is not EventStatus.CANCELLED:
            with suppress(NotFound):
                yield kind_of(event).found(viewer, event, Period(since=viewer.today)).reference


SECTION = SpaceSection("calendar/in_space.html", 30, _context)

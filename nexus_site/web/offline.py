"""What a browser keeps to show offline. Each app lists its own pages. See docs/offline.md."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import week_start
from nexus_site.web.request import UserRequest

MAX_OPENED = 30
# Any longer, and the device's clock has jumped.
_LONGEST_WAIT = timedelta(days=366)


@dataclass(frozen=True)
class Copy:
    """The answer to one htmx request."""

    url: str
    # "part" is loaded by a page into itself. "shell" is a whole page, to hold the others.
    region: Literal["main", "panel", "dialog", "part", "shell"] = "main"
    # Its name in the list of what is available. One with no name is not listed.
    label: str = ""
    aliases: Sequence[str] = ()
    # Addresses such as "/", which mean this copy only on these days.
    on_days: Mapping[str, Sequence[date]] = field(default_factory=dict)
    # The copy is renewed when this changes. None stands for any edit, and for a new day.
    version: str | None = None
    # Narrows "any edit" to edits of these kinds.
    shows: Sequence[str] = ()
    # The opened panel for whose sake it is kept.
    kept_for: str = ""


# Gets the addresses of the panels that were opened last, which may be anything.
CopySource = Callable[[Viewer, Sequence[str]], Iterable[Copy]]

_sources: dict[int, CopySource] = {}


def add_copies(source: CopySource, *, order: int) -> None:
    _sources[order] = source


def copies_for(viewer: Viewer, opened: Sequence[str]) -> list[Copy]:
    recent = opened[:MAX_OPENED]
    return [copy for order in sorted(_sources) for copy in _sources[order](viewer, recent)]


def kept_weeks(viewer: Viewer) -> list[tuple[date, list[date]]]:
    """Today and the same day of next week, each with the days of its week."""
    first = week_start(viewer.today, viewer.preferences.first_weekday)
    return [
        (viewer.today + timedelta(ahead), [first + timedelta(ahead + day) for day in range(7)])
        for ahead in (0, 7)
    ]


def made_at(request: UserRequest) -> datetime:
    """When the user made a change, which may since have lain in the browser's offline queue."""
    with suppress(ValueError, OverflowError):
        waited = timedelta(seconds=int(request.headers.get("Nexus-Waited", "0")))
        if timedelta() <= waited <= _LONGEST_WAIT:
            return request.viewer.now - waited
    return request.viewer.now

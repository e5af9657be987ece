"""Lets any app add a row above the hours of a week or a day. Apps add theirs in `ready`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import Window


@dataclass(frozen=True)
class DayStrip:
    # It gets the context as `strip`, and draws a `.time-grid__row` with a cell for each of
    # `grid.columns`.
    template: str
    # It is given the days, and the space that is filtered by, if any. None leaves the row out.
    context: Callable[[Viewer, Window, str], Mapping[str, Any] | None]


_strips: dict[str, DayStrip] = {}


def add_day_strip(strip: DayStrip) -> None:
    _strips[strip.template] = strip


def day_strips(viewer: Viewer, days: Window, space_id: str) -> list[tuple[str, Mapping[str, Any]]]:
    drawn = ((strip.template, strip.context(viewer, days, space_id)) for strip in _strips.values())
    return [(template, context) for template, context in drawn if context is not None]

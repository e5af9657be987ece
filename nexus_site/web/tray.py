"""The tray beside the hours of a week or a day. One app fills it, and the calendar shows it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date

from nexus_site.web.request import UserRequest


@dataclass(frozen=True)
class Tray:
    """Two templates, which get `viewer` and `day`, and what fills the first."""

    frame: str
    toolbar_button: str
    # Empty unless the tab has said that the tray is in sight.
    contents: Callable[[UserRequest, date], str]


_trays: dict[str, Tray] = {}


def add_tray(tray: Tray) -> None:
    _trays[tray.frame] = tray


def trays() -> list[Tray]:
    return list(_trays.values())

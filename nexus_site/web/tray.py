"""The tray beside the hours of a week or a day. One app fills it, and the calendar shows it."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tray:
    """Two templates, which get `viewer` and `day`. They must read nothing from the table."""

    frame: str
    toolbar_button: str


_trays: dict[str, Tray] = {}


def add_tray(tray: Tray) -> None:
    _trays[tray.frame] = tray


def trays() -> list[Tray]:
    return list(_trays.values())

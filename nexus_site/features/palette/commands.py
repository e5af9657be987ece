"""Where the palette can go: pages, forms and dates."""

import calendar
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from django.conf import settings
from django.urls import reverse

from nexus_site.core import capabilities as can
from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.moments import DAY
from nexus_site.lib.spellings import read_date
from nexus_site.reads.catalogue.folding import spaced
from nexus_site.reads.search.query import DAYS_FROM_TODAY
from nexus_site.reads.spaces import spaces
from nexus_site.web import formats
from nexus_site.web.request import UserRequest
from nexus_site.web.sidebar import nav_entries

# The palette lists these among the kinds' own, after the sidebar's pages.
_COMMANDS = (
    can.PaletteCommand("Weekly review", "list-checks", "review", 25),
    can.PaletteCommand("Suggestions", "sparkles", "inbox:list", 28),
    can.PaletteCommand("Notifications", "bell-ring", "notifications", 30),
    can.PaletteCommand("Settings", "settings", "settings", 40),
    can.PaletteCommand("Import", "file-up", "import", 90),
)
_GO_TO = re.compile(r"^(?:go to|goto|open) ")
_DAY_AND_MONTH = re.compile(r"\d\d?(?:st|nd|rd|th|\.)? [^\W\d]+|[^\W\d]+ \d\d?(?:st|nd|rd|th)?")
_WHOLE_DATE = re.compile(rf"\d+[-./]\d+[-./]\d+|(?:{_DAY_AND_MONTH.pattern}),? \d{{4}}")


class CommandLink(NamedTuple):
    label: str
    icon: str
    url: str
    opens: str = "main"


PaletteOffer = Callable[[Viewer, str], CommandLink | None]

_offers: list[PaletteOffer] = []


def add_palette_offer(offer: PaletteOffer) -> None:
    """For something else to do with whatever was typed. It is listed last."""
    _offers.append(offer)


def offers_for(viewer: Viewer, text: str) -> list[CommandLink]:
    return [link for offer in _offers if (link := offer(viewer, text.strip()))]


def commands_for(request: UserRequest, text: str) -> list[CommandLink]:
    """The date that the text is, and the commands with words that begin as its words do."""
    text = _GO_TO.sub("", " ".join(text.lower().split()))
    kinds = (kind for kind in all_kinds() if request.viewer.preferences.uses_app(kind.app))
    declared = [*_COMMANDS, *(command for kind in kinds for command in kind.commands)]
    declared.sort(key=lambda command: command.order)
    commands = [
        *(
            CommandLink(entry.label, entry.icon, reverse(entry.route))
            for entry in nav_entries(request)
        ),
        *(CommandLink(each.label, each.icon, reverse(each.route), each.opens) for each in declared),
    ]
    for space in spaces.by_title(request.viewer):
        url = reverse("spaces:read", args=[space.id])
        commands.append(CommandLink(f"Go to {space.title}", space.icon, url))
    found = [command for command in dict.fromkeys(commands) if _is_named(command, text)]
    if day := _day_named(text, request.viewer.today):
        label = f"Go to {formats.full_day(day, request.viewer)}"
        found.append(CommandLink(label, "calendar-days", reverse(settings.DAY_ROUTE, args=[day])))
    return found


def _is_named(command: CommandLink, text: str) -> bool:
    label = spaced(command.label.removeprefix("Go to "))
    return all(f" {spaced(word).strip() or word}" in f" {label}" for word in text.split())


def _day_named(text: str, today: date) -> date | None:
    if text in DAYS_FROM_TODAY:
        return today + DAY * DAYS_FROM_TODAY[text]
    for weekday, name in enumerate(calendar.day_name):
        if text in (name.lower(), name[:3].lower()):
            return today + DAY * ((weekday - today.weekday()) % 7)
    if _DAY_AND_MONTH.fullmatch(text):
        text = f"{text} {today.year}"
    with suppress(InvalidInput):
        return read_date(text) if _WHOLE_DATE.fullmatch(text) else None
    return None

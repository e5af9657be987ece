"""Finds the project that typed text names, as `+Kitchen`."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from nexus_site.core.drafts import Destination
from nexus_site.core.kinds import all_kinds
from nexus_site.core.viewer import Viewer


class Named(NamedTuple):
    type_name: str
    destination: Destination
    span: tuple[int, int]

    def blanked_in(self, text: str) -> str:
        """The rest of the text stays where it was."""
        start, end = self.span
        return text[:start] + " " * (end - start) + text[end:]


def destination_mentioned(viewer: Viewer, text: str, type_name: str | None) -> Named | None:
    """Among the destinations of that type of item, or of any."""
    for kind in all_kinds() if "+" in text else ():
        offer = kind.plain_english and kind.plain_english.destinations
        if offer and type_name in (None, kind.type) and (found := _find(offer(viewer), text)):
            return Named(kind.type, *found)
    return None


def _find(among: Iterable[Destination], text: str) -> tuple[Destination, tuple[int, int]] | None:
    """By its whole title, the longest first, or by a word that begins only one title."""
    offered = sorted(among, key=lambda each: -len(each.name))
    for each in offered:
        if found := re.search(rf"(?<!\S)\+{re.escape(each.name)}(?!\S)", text, re.IGNORECASE):
            return each, found.span()
    # A letter comes first, so that "+1" and a phone number stay text.
    for found in re.finditer(r"(?<!\S)\+([^\W\d]\S+)", text):
        begun = [each for each in offered if each.name.casefold().startswith(found[1].casefold())]
        if len(begun) == 1:
            return begun[0], found.span()
    return None

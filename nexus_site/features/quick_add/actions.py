"""Reading a phrase for a user, and making the item that it describes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.drafts import Destination
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import all_kinds, kind_named
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases import TYPE_NAMES, Present, Reading, read_phrase
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import space_mentioned


class Named(NamedTuple):
    type_name: str
    destination: Destination
    span: tuple[int, int]

    def blanked_in(self, text: str) -> str:
        """The rest of the text stays where it was."""
        start, end = self.span
        return text[:start] + " " * (end - start) + text[end:]


def understand(viewer: Viewer, text: str, type_name: str | None, now: datetime) -> Reading:
    type_name = type_name.upper() if type_name else None
    if type_name not in (None, *TYPE_NAMES):
        raise InvalidInput("Choose an event, a task, a reminder or a note.")
    named = destination_mentioned(viewer, text, type_name)
    if named is None:
        return _read(viewer, text, type_name, now)
    reading = _read(viewer, named.blanked_in(text), named.type_name, now)
    # A task in a project counts in that project's space.
    draft = replace(reading.draft, destination=named.destination, space_id=None)
    spans = tuple(sorted((*reading.spans, named.span)))
    return replace(reading, draft=draft, spans=spans, is_confident=True)


def _read(viewer: Viewer, text: str, type_name: str | None, now: datetime) -> Reading:
    present = Present(now, viewer.zone, viewer.preferences.first_weekday)
    naming = space_mentioned(viewer, text)
    reading = read_phrase(naming.blanked_in(text) if naming else text, present, type_name)
    if not reading.draft.title:
        raise InvalidInput("Type what you want to add.")
    if naming:
        spans = tuple(sorted((*reading.spans, naming.span)))
        return replace(
            reading,
            draft=replace(reading.draft, space_id=naming.space.id),
            spans=spans,
            is_confident=True,
        )
    return reading


@use_case
def create_item(work: Work, reading: Reading, space_id: str | None = None) -> Entity:
    """A space that the phrase names comes before `space_id`."""
    plain_english = kind_named(reading.type_name).plain_english
    assert plain_english
    entity: Entity = plain_english.create(work, reading.draft)
    if space_id := reading.draft.space_id or space_id:
        return work.save(entity.changed(space_id=space_id))
    return entity


def destination_mentioned(viewer: Viewer, text: str, type_name: str | None) -> Named | None:
    """Among the destinations of that type of item, or of any."""
    for kind in all_kinds() if "+" in text else ():
        offer = kind.plain_english and kind.plain_english.destinations
        if offer and type_name in (None, kind.type) and (found := _find(offer(viewer), text)):
            return Named(kind.type, *found)
    return None


def _find(among: Iterable[Destination], text: str) -> tuple[Destination, tuple[int, int]] | None:
    """The longest whole title wins, or else a word that begins only one title."""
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

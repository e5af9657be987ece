"""Reading a phrase for a user, and making the item that it describes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from nexus_site.core.drafts import Destination
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases import TYPE_NAMES, Part, Present, Reading, Topic, read_phrase
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.destinations import destinations_of
from nexus_site.reads.spaces import space_mentioned


class Named(NamedTuple):
    type_name: str
    destination: Destination
    span: tuple[int, int]


def understand(viewer: Viewer, text: str, type_name: str | None, now: datetime) -> Reading:
    type_name = type_name.upper() if type_name else None
    if type_name not in (None, *TYPE_NAMES):
        raise InvalidInput("Choose an event, a task, a reminder or a note.")
    parts = []
    if named := _destination_mentioned(viewer, text, type_name):
        parts.append(Part(*named.span, Topic.DESTINATION))
        text, type_name = _blanked(text, named.span), named.type_name
    if naming := space_mentioned(viewer, text):
        parts.append(Part(*naming.span, Topic.SPACE))
        text = _blanked(text, naming.span)
    reading = read_phrase(text, Present.of(viewer, now), type_name)
    if not reading.draft.title:
        raise InvalidInput("Type what you want to add.")
    # A task in a project counts in that project's space.
    is_lent = named and kind_named(named.type_name).space_lender
    draft = replace(
        reading.draft,
        destination=named.destination if named else None,
        space_id=naming.space.id if naming and not is_lent else None,
    )
    every = tuple(sorted((*reading.parts, *parts), key=lambda part: part.start))
    return replace(
        reading, draft=draft, parts=every, is_confident=reading.is_confident or bool(parts)
    )


def _blanked(text: str, span: tuple[int, int]) -> str:
    """The rest of the text stays where it was."""
    start, end = span
    return text[:start] + " " * (end - start) + text[end:]


@use_case
def create_item(work: Work, reading: Reading, space_id: str | None = None) -> Entity:
    """A space that the phrase names comes before `space_id`."""
    plain_english = kind_named(reading.type_name).plain_english
    assert plain_english
    entity: Entity = plain_english.create(work, reading.draft)
    if space_id := reading.draft.space_id or space_id:
        return work.save(entity.changed(space_id=space_id))
    return entity


def _destination_mentioned(viewer: Viewer, text: str, type_name: str | None) -> Named | None:
    """Among the destinations of that type of item, or of any."""
    for name in TYPE_NAMES if re.search(r"(?<!\S)[+/]\S", text) else ():
        if type_name in (None, name) and (found := _find(destinations_of(viewer, name), text)):
            return Named(name, *found)
    return None


def _find(among: Iterable[Destination], text: str) -> tuple[Destination, tuple[int, int]] | None:
    """The longest whole title wins, or else a word that begins only one title."""
    offered = sorted(among, key=lambda each: -len(each.name))
    for each in offered:
        whole = re.escape(each.mark + each.name)
        if found := re.search(rf"(?<!\S){whole}(?=[,.;]?(?!\S))", text, re.IGNORECASE):
            return each, found.span()
    # A letter comes first, so that "+1" and a phone number stay text.
    for found in re.finditer(r"(?<!\S)[+/][^\W\d]\S+", text):
        typed = found[0].casefold()
        begun = [each for each in offered if (each.mark + each.name).casefold().startswith(typed)]
        if len(begun) == 1:
            return begun[0], found.span()
    return None

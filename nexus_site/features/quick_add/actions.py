"""Reading a phrase for a user, and making the item that it describes."""

from dataclasses import replace
from datetime import datetime

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.phrases import TYPE_NAMES, Present, Reading, read_phrase
from nexus_site.features.quick_add.destinations import destination_mentioned
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import space_mentioned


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

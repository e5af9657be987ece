"""Reading a phrase for a user, and making the item that it describes."""

import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from typing import Any, NamedTuple

from nexus_site.core.drafts import Destination
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_named
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.showable import Showable
from nexus_site.features.phrases import Part, Present, Reading, Topic, read_phrase, type_names
from nexus_site.features.phrases.wordings import all_wordings, any_noun, wording_of
from nexus_site.features.quick_add.assignees import members_mentioned, space_for
from nexus_site.features.quick_add.guests import NamedCompany, company_mentioned
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.destinations import destinations_of
from nexus_site.reads.spaces import space_mentioned


class Named(NamedTuple):
    type_name: str
    destination: Destination
    span: tuple[int, int]


def understand(
    viewer: Viewer,
    text: str,
    type_name: str | None,
    now: datetime,
    *,
    space_id: str | None = None,
    is_previewed: bool = True,
) -> Reading:
    """`space_id` is where the words were typed. With no preview, a name alone shares nothing."""
    type_name = type_name.upper() if type_name else None
    if type_name not in (None, *type_names()):
        raise InvalidInput(f"Choose {any_noun(all_wordings())}.")
    parts, present = [], Present.of(viewer, now)
    if named := _destination_mentioned(viewer, text, type_name):
        parts.append(Part(*named.span, Topic.DESTINATION))
        text, type_name = _blanked(text, named.span), named.type_name
    if naming := space_mentioned(viewer, text):
        parts.append(Part(*naming.span, Topic.SPACE))
        text = _blanked(text, naming.span)
    # A task in a project counts in that project's space.
    is_lent = named and kind_named(named.type_name).space_lender
    place: dict[str, Any] = {
        "destination": named.destination if named else None,
        "space_id": naming.space.id if naming and not is_lent else None,
    }
    doubt = ""
    company = _guests_mentioned(text, present, type_name) if is_previewed else None
    people = members_mentioned(viewer, _blanked(text, company.span) if company else text)
    if people and (assignable := _assignable_type(text, present, type_name)):
        place_id = named.destination.shared_space_id if named else place["space_id"] or space_id
        is_placed = bool(named or place_id) or not is_previewed
        shared_id, doubt = space_for(viewer, people[0], place_id, is_placed=is_placed)
        type_name = assignable
        if shared_id:
            parts.append(Part(*people[0].span, Topic.ASSIGNEE))
            text = _blanked(text, people[0].span)
            place |= {"assignee_id": people[0].member.id, "space_id": None if named else shared_id}
            doubt = "A task has one assignee, so only the first name counts." * (len(people) > 1)
    reading = read_phrase(text, present, type_name)
    if company and reading.wording.invite:
        place["guests"] = company.people
        # A name reads well in a title, and an address does not.
        rest = read_phrase(_blanked(text, company.span), present, reading.type_name)
        if company.has_address and rest.draft.title:
            reading = replace(rest, is_confident=reading.is_confident)
            parts.append(Part(*company.span, Topic.GUESTS))
    if not reading.draft.title:
        raise InvalidInput("Type what you want to add.")
    return replace(
        reading,
        draft=replace(reading.draft, **place),
        parts=tuple(sorted((*reading.parts, *parts), key=lambda part: part.start)),
        is_confident=reading.is_confident or bool(parts),
        doubts=(doubt, *reading.doubts) if doubt and is_previewed else reading.doubts,
    )


def _guests_mentioned(text: str, present: Present, type_name: str | None) -> NamedCompany | None:
    """They have no say in what type of item it is."""
    company = company_mentioned(text)
    return company if company and read_phrase(text, present, type_name).wording.invite else None


def offered_types(viewer: Viewer, chosen: str) -> list[str]:
    """The types to choose among. One whose app is off is there only if the words have chosen it."""
    apps = {name: kind_named(name).app for name in type_names()}
    is_on = viewer.preferences.uses_app
    return [name for name, app in apps.items() if name == chosen or not app or is_on(app)]


def _assignable_type(text: str, present: Present, type_name: str | None) -> str | None:
    """A name assigns anything that does not open by saying what else it is."""
    if type_name:
        return type_name if wording_of(type_name).is_assignable else None
    reading = read_phrase(text, present)
    says_type = any(not text[: it.start].strip() and it.topic is None for it in reading.parts)
    offered = [reading.wording, *(() if says_type else all_wordings())]
    return next((each.type_name for each in offered if each.is_assignable), None)


def shared_space_id_of(viewer: Viewer, reading: Reading) -> str | None:
    """The shared space whose members would see the item."""
    draft, kind = reading.draft, kind_named(reading.type_name)
    can_be_seen = kind.model.IS_SHAREABLE or issubclass(kind.model, Showable)
    if not (viewer.shared and can_be_seen and kind.plain_english):
        return None
    if draft.destination and draft.destination.shared_space_id:
        return draft.destination.shared_space_id
    if draft.space_id in viewer.actor.roles:
        return draft.space_id
    usual = draft.destination or kind.plain_english.default_destination(viewer)
    return usual.shared_space_id if usual else None


def _blanked(text: str, span: tuple[int, int]) -> str:
    """The rest of the text stays where it was."""
    start, end = span
    return text[:start] + " " * (end - start) + text[end:]


@use_case
def create_item(work: Work, reading: Reading, space_id: str | None = None) -> Entity:
    """A space that the phrase names comes before `space_id`."""
    kind, draft = kind_named(reading.type_name), reading.draft
    assert kind.plain_english
    space_id = None if draft.destination and kind.space_lender else draft.space_id or space_id
    entity: Entity = kind.plain_english.create(work, replace(draft, space_id=space_id))
    if draft.guests and reading.wording.invite:
        entity = reading.wording.invite(work, entity, draft)
    if space_id:
        return work.save(entity.changed(space_id=space_id))
    return entity


def _destination_mentioned(viewer: Viewer, text: str, type_name: str | None) -> Named | None:
    """Among the destinations of that type of item, or of any."""
    for name in type_names() if re.search(r"(?<!\S)[+/]\S", text) else ():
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

"""What the rest of Nexus needs to know about spaces."""

from collections.abc import Iterator, Set

from nexus_site.core.capabilities import (
    Actions,
    Container,
    History,
    PaletteCommand,
    Search,
    Searchable,
    Trash,
)
from nexus_site.core.history_words import Phrase, say, text_words, title_words, value_words
from nexus_site.core.kinds import Kind
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.spaces.actions import create_space, delete_space, edit_space
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import member_ids, spaces


def _searchable(entity: Space) -> Searchable:
    facts = (f"{fact.category} {fact.label}: {fact.value}".strip() for fact in entity.facts)
    return Searchable(entity.title, "\n".join([entity.description, *facts]), entity.updated_at)


def _check_removable(viewer: Viewer, entity: Space, undone_ids: Set[str]) -> None:
    if not undone_ids >= member_ids(viewer, entity.id):
        raise InvalidInput("This cannot be undone, because the space now has items.")


def _history_words(viewer: Viewer, before: Space, after: Space) -> Iterator[Phrase]:
    yield from title_words(before.title, after.title)
    yield from text_words("Description", before.description, after.description)
    yield from text_words("Hours", before.hours, after.hours)
    yield from text_words("Icon", before.icon, after.icon)
    yield from value_words("Colour", before.color, after.color)
    old, new = ({(f.category, f.label): f.value for f in s.facts} for s in (before, after))
    for name, value in new.items():
        if name not in old:
            yield say("Fact {} added", name[1])
        elif old[name] != value:
            yield say(
                "{} changed from {} to {}", name[1], old[name] or "nothing", value or "nothing"
            )
    yield from (say("Fact {} removed", name[1]) for name in old if name not in new)


space_kind = Kind(
    spaces,
    icon="layers",
    route="spaces:read",
    commands=(PaletteCommand("New space", "plus", "spaces:new", 55, "dialog"),),
    actions=Actions(create_space, edit_space, delete_space),
    history=History(
        _history_words, compared_fields={"title": "Name", "description": "Description"}
    ),
    trash=Trash(check_removable=_check_removable),
    search=Search(_searchable),
    container=Container(),
)

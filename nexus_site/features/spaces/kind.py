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
from nexus_site.core.history_words import Phrase, text_words, title_words, value_words
from nexus_site.core.kinds import Kind
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.features.expiries.expiry import ExpiryTimeline
from nexus_site.features.expiries.reminding import ExpiryTimes, expiry_alerts
from nexus_site.features.spaces.actions import create_space, delete_space, edit_space
from nexus_site.features.spaces.facts import fact_expiries, fact_words, searchable_lines
from nexus_site.lib.errors import InvalidInput
from nexus_site.reads.spaces import member_ids, spaces


def _searchable(entity: Space) -> Searchable:
    facts = searchable_lines(entity)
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
    yield from fact_words(viewer, before, after)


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
    timeline=ExpiryTimeline(fact_expiries),
    due=ExpiryTimes(fact_expiries),
    alerts=expiry_alerts(fact_expiries),
)

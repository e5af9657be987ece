"""What the rest of Nexus needs to know about lists, their items and people's progress."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import replace

from django.urls import reverse

from lists_app import progress
from lists_app.actions import TITLE_FACET, add_item
from lists_app.films import Film
from lists_app.models import CuratedList, ListItem, TitleProgress
from lists_app.repositories import curated_lists, list_items, title_progress
from nexus_site.core import capabilities as can
from nexus_site.core.entity import Entity
from nexus_site.core.history_words import Phrase, plain_words, say, text_words, title_words
from nexus_site.core.items import create_item
from nexus_site.core.kinds import Kind
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput

APP = "lists"


def page_url(list_id: str) -> str:
    return reverse("lists:page", args=[list_id])


def _list_text(entity: CuratedList) -> can.Searchable:
    return can.Searchable(entity.title, entity.description, entity.updated_at, tags=entity.tags)


def _list_found(viewer: Viewer, entity: CuratedList, period: can.SearchPeriod) -> can.SearchMatch:
    return can.SearchMatch(list_kind.reference(viewer, entity), page_url(entity.id))


def _list_words(viewer: Viewer, before: CuratedList, after: CuratedList) -> Iterator[Phrase]:
    if before.visibility is not after.visibility:
        yield say("Shown to: {}", after.visibility.label)
    if before.layout is not after.layout:
        yield say("Shown as {}", after.layout.lower())
    told = {name: getattr(after, name) for name in ("visibility", "layout", "owner_id")}
    yield from plain_words(viewer, before.model_copy(update=told), after)


def _check_removable(viewer: Viewer, entity: CuratedList, undone_ids: Set[str]) -> None:
    if any(item.id not in undone_ids for item in list_items.of_list(viewer, entity.id)):
        raise InvalidInput(f"This cannot be undone, because “{entity.title}” now has items.")


# Deleting a list leaves its items where they are, out of sight, until it leaves the trash.
list_kind: Kind[CuratedList] = Kind(
    curated_lists,
    icon="clapperboard",
    app=APP,
    route="lists:details",
    commands=(can.PaletteCommand("New list", "plus", "lists:new", 82, "panel"),),
    page_behind=lambda viewer, entity: page_url(entity.id),
    lists=can.Lists(facets=lambda entity: [("tag", tag) for tag in entity.tags]),
    history=can.History(_list_words),
    trash=can.Trash(check_removable=_check_removable),
    search=can.Search(_list_text, _list_found),
    container=can.Container(ListItem.TYPE, remaining_parts=list_items.of_list),
)


def _item_text(item: ListItem) -> can.Searchable:
    """A film finds the lists that hold it."""
    text = " ".join([item.full_title, item.curator_note, *item.genres])
    at, list_id = item.updated_at, item.list_id
    return can.Searchable(item.title, text, at, part_of=list_id, container=list_id)


def _item_found(viewer: Viewer, item: ListItem, period: can.SearchPeriod) -> can.SearchMatch:
    reference = list_kind.reference(viewer, curated_lists.get(viewer, item.list_id))
    url = reverse("lists:item", args=[item.list_id, item.id])
    return can.SearchMatch(replace(reference, url=url), page_url(item.list_id))


def _live_lists(viewer: Viewer) -> list[str]:
    has_items = viewer.count(ListItem.TYPE)
    return [each.id for each in curated_lists.short_list(viewer)] if has_items else []


def _item_facets(item: ListItem) -> list[tuple[str, str]]:
    return [progress.item_facet(item), *((TITLE_FACET, key) for key in item.title_keys)]


def _item_words(viewer: Viewer, before: ListItem, after: ListItem) -> Iterator[Phrase]:
    if before.rank != after.rank:
        yield say("Moved")
    yield from title_words(before.title, after.title)
    yield from text_words("Note", before.curator_note, after.curator_note)
    if before.facts | {"title": after.title} != after.facts:
        yield say("Details edited")


def _following(home: Viewer, leaders: Sequence[Entity]) -> Iterator[str]:
    for leader in leaders:
        if isinstance(leader, CuratedList):
            yield from (item.id for item in list_items.of_list(home, leader.id))


def _refuse_without_list(viewer: Viewer, item: ListItem) -> ListItem:
    raise InvalidInput(f"The list that held “{item.title}” has been deleted, shared or moved.")


def _example_item(viewer: Viewer) -> ListItem:
    return add_item(viewer, create_item(viewer, list_kind, title="Films").id, title="Example")


item_kind: Kind[ListItem] = Kind(
    list_items,
    icon="clapperboard",
    app=APP,
    example=_example_item,
    lists=can.Lists(lambda item: f"{item.list_id}#{item.rank}", _item_facets),
    history=can.History(_item_words),
    trash=can.Trash(containers=lambda item: item.holders, rehomed=_refuse_without_list),
    search=can.Search(_item_text, _item_found, _live_lists, whole_type=CuratedList.TYPE),
    moving=can.Moving(following=_following),
)


def _progress_words(viewer: Viewer, old: TitleProgress, new: TitleProgress) -> Iterator[Phrase]:
    if old.is_done != new.is_done:
        yield say("Marked as watched" if new.is_done else "Marked as unseen")
    if old.rating != new.rating:
        yield say("Rated {}", f"{new.rating:g}") if new.rating else say("Rating removed")
    if old.next_episode != new.next_episode and new.next_episode:
        yield say("Next episode set to {}", new.next_episode)


progress_kind: Kind[TitleProgress] = Kind(
    title_progress,
    label="Watched title",
    icon="eye",
    app=APP,
    example=lambda viewer: progress.set_progress(viewer, Film(title="Example"), is_done=True),
    lists=can.Lists(facets=lambda entity: [progress.progress_facet(entity)]),
    history=can.History(_progress_words),
)

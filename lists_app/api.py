"""Lists and their items in the API. Whoever can see a list can read it."""

from collections.abc import Sequence
from typing import Annotated, Any, Literal

from django.http import HttpResponse, HttpResponseBase
from ninja import Query, Router
from pydantic import Field, StrictBool

from lists_app import actions, reading
from lists_app.discover import actions as readers
from lists_app.discover.browsing import DiscoverFilter, discovered
from lists_app.evenings import api as evenings
from lists_app.films import FilmKind
from lists_app.importing.csv_out import csv_response
from lists_app.kinds import list_kind
from lists_app.models import PROGRESS_FIELDS, CuratedList, Episode, ListItem, ListLayout
from lists_app.progress import progress_for, set_progress, watch_episode
from lists_app.ranks import ItemRank
from lists_app.repositories import curated_lists
from lists_app.tallies import tallies_of
from nexus_site.api.actions import as_tool, proposable
from nexus_site.api.requests import ApiRequest, Body, PageParams, PageQuery, expected_version
from nexus_site.api.responses import PageOf, created, listed, no_content, whole
from nexus_site.core import items
from nexus_site.core.linkable import AskedLink
from nexus_site.core.paging import Listing
from nexus_site.core.space import SPACE_FACET
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.marks import mark_counts, marks_of
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown, shown, shown_many
from nexus_site.reads import catalogue

router = Router(tags=["lists"], by_alias=True)
router.add_router("", evenings.router)

ONE_ITEM = "lists/{list_id}/items/{list_item_id}"


class ListBody(Body):
    title: str = ""
    description: str = ""
    tags: tuple[str, ...] = ()
    is_ranked: bool = False
    layout: ListLayout = ListLayout.POSTERS
    visibility: Visibility = Visibility.PRIVATE
    space_id: str | None = None
    links: tuple[AskedLink, ...] = ()


class ListItemBody(Body):
    """`isDone`, `rating` and `nextEpisode` are the caller's own, and hold in every list."""

    kind: FilmKind = FilmKind.MOVIE
    title: str = ""
    year: int | None = None
    minutes: int | None = Field(default=None, description="Of one episode, for a show.")
    genres: tuple[str, ...] = ()
    seasons: tuple[int, ...] = Field(default=(), description="How many episodes each has.")
    tmdb_id: int | None = None
    imdb_id: str | None = None
    curator_note: str = ""
    after_id: str | None = Field(default=None, description="Puts it after that item. Null: top.")
    is_done: StrictBool = False
    rating: Annotated[float, Field(strict=True, description="0.5 to 5, in halves.")] | None = None
    next_episode: Episode | None = None


class ListParams(PageParams):
    space_id: str | None = None
    tag: str | None = None


class DiscoverParams(PageParams):
    q: Annotated[str, Field(max_length=200)] = ""
    tag: Annotated[str, Field(max_length=200)] = ""
    order: Literal["likes", "date"] = "likes"
    following: bool = False


class SentList(CuratedList):
    item_count: int
    like_count: int
    is_liked: bool


class SentListItem(ListItem):
    rank: ItemRank = Field(exclude=True)
    is_done: bool
    rating: float | None
    next_episode: Episode | None


def sent_lists(viewer: Viewer, lists: Sequence[Shown[Any]]) -> list[SentList]:
    ids = [each.item.id for each in lists]
    tallies = tallies_of((each.there, each.item.id) for each in lists)
    counts, liked = mark_counts(viewer, ids), marks_of(viewer, "like", CuratedList.TYPE, ids)
    return [
        SentList.model_construct(
            **dict(each.item),
            item_count=tallies[id_].count,
            like_count=counts[id_]["like"],
            is_liked=id_ in liked,
        )
        for id_, each in zip(ids, lists, strict=True)
    ]


def sent_items(viewer: Viewer, found: Sequence[ListItem]) -> list[SentListItem]:
    pairs = zip(found, progress_for(viewer, found), strict=True)
    fields: list[dict[str, Any]] = [dict(item) | progress.own_values for item, progress in pairs]
    return [SentListItem.model_construct(**each) for each in fields]


def _sent(viewer: Viewer, list_id: str) -> SentList:
    return sent_lists(viewer, [shown(viewer, CuratedList.TYPE, list_id)])[0]


@router.get("lists", response=PageOf[SentList])
def list_lists(request: ApiRequest, params: Query[ListParams]) -> HttpResponse:
    """Your own and those of your shared spaces, oldest first."""
    viewer, where = request.viewer, {SPACE_FACET: params.space_id, "tag": params.tag}
    if any(where.values()):
        page = catalogue.page(viewer, CuratedList, where, params.paging)
    else:
        page = curated_lists.page(viewer, params.paging)
    found = shown_many(viewer, CuratedList.TYPE, [each.id for each in page.items])
    return listed(Listing(sent_lists(viewer, list(found.values())), page.next))


@router.post("lists", response={201: SentList})
@proposable
def create_list(request: ApiRequest, body: ListBody) -> HttpResponse:
    viewer = request.viewer
    return created(_sent(viewer, items.create_item(viewer, list_kind, **body.given).id))


@router.get("lists/{list_id}", response=SentList)
def read_list(request: ApiRequest, list_id: str) -> HttpResponse:
    return whole(_sent(request.viewer, list_id))


@router.patch("lists/{list_id}", response=SentList)
@proposable
def edit_list(request: ApiRequest, list_id: str, body: ListBody) -> HttpResponse:
    viewer = request.viewer
    actions.list_to_change(viewer, list_id)
    items.edit_item(viewer, list_kind, list_id, expected_version(request), **body.given)
    return whole(_sent(viewer, list_id))


@router.delete("lists/{list_id}", response={204: None})
@proposable
def delete_list(request: ApiRequest, list_id: str) -> HttpResponse:
    """It goes to the trash with its items."""
    actions.list_to_change(request.viewer, list_id)
    items.delete_item(request.viewer, list_kind, list_id, expected_version(request))
    return no_content()


@router.get("discover/lists", response=PageOf[SentList])
def discover_lists(request: ApiRequest, params: Query[DiscoverParams]) -> HttpResponse:
    """Those that are shown to the site or the public, the most liked first."""
    wanted = DiscoverFilter(params.q, params.tag, params.order == "likes", params.following)
    page = discovered(request.viewer, wanted, params.paging)
    return listed(Listing(sent_lists(request.viewer, page.items), page.next))


@router.put("lists/{list_id}/like", response=SentList)
def like_list(request: ApiRequest, list_id: str) -> HttpResponse:
    """It is harmless to repeat."""
    readers.set_like(request.viewer, list_id, is_on=True)
    return whole(_sent(request.viewer, list_id))


@router.delete("lists/{list_id}/like", response={204: None})
def unlike_list(request: ApiRequest, list_id: str) -> HttpResponse:
    readers.set_like(request.viewer, list_id, is_on=False)
    return no_content()


@router.post("lists/{list_id}/copies", response={201: SentList})
def copy_list(request: ApiRequest, list_id: str) -> HttpResponse:
    """The copy is private, and yours."""
    return created(_sent(request.viewer, readers.copy_list(request.viewer, list_id).id))


@router.get("lists/{list_id}/export.csv")
def export_list(request: ApiRequest, list_id: str) -> HttpResponseBase:
    """For Letterboxd's importer, with your own ratings. Past 1 MB it is a zip of several."""
    return csv_response(request.viewer, shown(request.viewer, CuratedList.TYPE, list_id))


@router.get("lists/{list_id}/items", response=PageOf[SentListItem])
@as_tool("The films, shows and other items of a list, in order, with what the user has watched.")
def list_titles(request: ApiRequest, list_id: str, params: PageQuery) -> HttpResponse:
    """In the curator's order."""
    found = shown(request.viewer, CuratedList.TYPE, list_id)
    page = reading.items_from(found.there, list_id, params.paging)
    seen = [item.as_seen(found) for item in page.items]
    return listed(Listing(sent_items(request.viewer, seen), page.next))


@router.post("lists/{list_id}/items", response={201: SentListItem})
@proposable
@as_tool("Add a film, a show or anything else to a list. It comes last, or after `afterId`.")
def add_title(request: ApiRequest, list_id: str, body: ListItemBody) -> HttpResponse:
    return created(sent_items(request.viewer, [_add(request.viewer, list_id, body.given)])[0])


@router.get(ONE_ITEM, response=SentListItem)
def read_title(request: ApiRequest, list_id: str, list_item_id: str) -> HttpResponse:
    _, item = actions.shown_item(request.viewer, list_id, list_item_id)
    return whole(sent_items(request.viewer, [item])[0])


@router.patch(ONE_ITEM, response=SentListItem)
@proposable
@as_tool("Change or move one item of a list, or mark it as watched, or rate it.")
def edit_title(
    request: ApiRequest, list_id: str, list_item_id: str, body: ListItemBody
) -> HttpResponse:
    """Whoever can see the list can change `isDone`, `rating` and `nextEpisode`, for themselves."""
    item = _edit(request.viewer, list_id, list_item_id, expected_version(request), body.given)
    return whole(sent_items(request.viewer, [item])[0])


@router.delete(ONE_ITEM, response={204: None})
@proposable
@as_tool("Take one item out of a list. It goes to the trash.")
def remove_title(request: ApiRequest, list_id: str, list_item_id: str) -> HttpResponse:
    actions.remove_item(request.viewer, list_id, list_item_id, expected_version(request))
    return no_content()


@router.post(f"{ONE_ITEM}/next-episode", response=SentListItem)
@proposable
def watch_next_episode(request: ApiRequest, list_id: str, list_item_id: str) -> HttpResponse:
    """Moves `nextEpisode` on by the show's `seasons`. After the last, the show is done."""
    _, item = actions.shown_item(request.viewer, list_id, list_item_id)
    watch_episode(request.viewer, item)
    return whole(sent_items(request.viewer, [item])[0])


@use_case
def _add(work: Work, list_id: str, given: dict[str, Any]) -> ListItem:
    common, own = _apart(given)
    item = actions.add_item(work, list_id, **common)
    # A client that sends back a whole item must not make a watched title unseen.
    if own := {name: it for name, it in own.items() if it is not None and it is not False}:
        set_progress(work, item, **own)
    return item


@use_case
def _edit(
    work: Work, list_id: str, list_item_id: str, version: int | None, given: dict[str, Any]
) -> ListItem:
    item = actions.shown_item(work, list_id, list_item_id)[1].at_version(version)
    common, own = _apart(given)
    stored = dict(item)
    if changes := {name: it for name, it in common.items() if stored.get(name, ...) != it}:
        item = actions.edit_item(work, list_id, list_item_id, version, **changes)
    if own:
        set_progress(work, item, **own)
    return item


def _apart(given: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    own = {name: given[name] for name in PROGRESS_FIELDS if name in given}
    return {name: value for name, value in given.items() if name not in own}, own

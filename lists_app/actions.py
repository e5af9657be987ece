"""What curators do with a list's items. Pages, the API and importers all come through here."""

from collections.abc import Iterable, Mapping
from typing import Any

from lists_app import ordering
from lists_app.films import Film, is_same_title
from lists_app.models import MAX_ITEMS, CuratedList, ListItem
from lists_app.progress import UNSEEN, progress_for, set_progress
from lists_app.repositories import curated_lists, list_items
from lists_app.tallies import IS_FULL, tally_of
from nexus_site.core.entity import new_id
from nexus_site.core.paging import Paging
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.showable import Visibility
from nexus_site.features.community.showing import Shown, shown
from nexus_site.features.sharing.moving.following import unfinished_jobs
from nexus_site.lib.errors import InvalidInput, NotAllowed
from nexus_site.reads import catalogue

# The catalogue's facet that finds a title's items by any of its keys.
TITLE_FACET = "title key"
# What the items of one title have in common, among the lists of one person or one shared space.
_COMMON_FACTS = ("minutes", "genres", "seasons")


@use_case
def add_item(work: Work, list_id: str, /, **fields: Any) -> ListItem:
    """Takes the fields of `Film` and `curator_note`. What is left out comes from its other lists.

    It comes last, or with `after_id` after that item, where None is the top.
    """
    here = _open(work, list_id, adding=1)
    if "after_id" in fields:
        rank = ordering.rank_after(here, list_id, fields.pop("after_id"))
    else:
        rank = next(ordering.ranks_at_end(here, list_id))
    item = _new_item(list_id, rank, fields)
    for twin, wider_by in _twins(here, item, most=20):
        names = _facts_to_pass(is_to_wider=wider_by < 0)
        missing = (name for name in (*names, "poster_path") if not item.facts[name])
        item = item.changed(**{name: twin.facts[name] for name in missing})
    return here.save(item)


@use_case
def add_items(work: Work, list_id: str, items: Iterable[Mapping[str, Any]]) -> list[ListItem]:
    """At the end, in this order, all or none. Each has the fields that `add_item` takes."""
    items = list(items)
    here = _open(work, list_id, adding=len(items))
    placed = zip(items, ordering.ranks_at_end(here, list_id), strict=False)
    return [here.save(_new_item(list_id, rank, fields)) for fields, rank in placed]


@use_case
def edit_item(
    work: Work, list_id: str, item_id: str, version: int | None = None, /, **changes: Any
) -> ListItem:
    """With `after_id` it moves after that item, or with None to the top."""
    here = _open(work, list_id)
    before = list_items.get_in(here, list_id, item_id, version)
    if (after_id := changes.pop("after_id", item_id)) != item_id:
        changes["rank"] = ordering.rank_after(here, list_id, after_id, item_id)
    item = before.changed(**changes)
    if item.title_keys != before.title_keys:
        _carry_progress(work, before, item)
    if common := {it: item.facts[it] for it in _COMMON_FACTS if item.facts[it] != before.facts[it]}:
        widths = {twin.id: wider_by for twin, wider_by in _twins(here, item, most=500)}
        for twin in list_items.find_many(here, widths).values():
            names = common.keys() & _facts_to_pass(is_to_wider=widths[twin.id] > 0)
            here.save(twin.changed(**{name: common[name] for name in names}))
    return here.save(item)


@use_case
def move_to_position(work: Work, list_id: str, item_id: str, position: int) -> ListItem:
    """The first is 1. A number past the end puts it last."""
    here = _open(work, list_id)
    item = list_items.get_in(here, list_id, item_id)
    position = min(position, tally_of(here, list_id).count)
    if position <= 1:
        return edit_item(work, list_id, item_id, after_id=None)
    # The item itself leaves a place free if it comes from further up.
    above, there = (place_at(here, list_id, each) for each in (position - 1, position))
    after = there if item.place <= there else above
    return edit_item(work, list_id, item_id, after_id=after.partition("#")[2])


@use_case
def remove_item(work: Work, list_id: str, item_id: str, version: int | None = None) -> ListItem:
    here = _open(work, list_id)
    item = list_items.get_in(here, list_id, item_id, version)
    discard(here, item, item.title)
    return item


def place_at(there: Viewer, list_id: str, position: int) -> str:
    """The `place` of the item at that position, or "" if there is none."""
    return catalogue.position_at(there, ListItem, f"{list_id}#", position - 1)


def check_room(here: Work, list_id: str, adding: int) -> None:
    """The commit checks this too. Here it spares the work of a refused import."""
    unsaved = sum(
        bool(edit.after) - bool(edit.stored_item)
        for edit in here.own_edits
        if edit.kind.model is ListItem and edit.subject.id.startswith(f"{list_id}-")
    )
    if tally_of(here, list_id).count + unsaved + adding > MAX_ITEMS:
        raise InvalidInput(IS_FULL)


def is_on_its_way(there: Viewer, list_id: str) -> bool:
    """Whether a job is still bringing its items to this part. Either end can hold that job."""
    others = (it for it in there.whole.committed.parts if it.partition.id != there.partition.id)
    sources = [part for part in others if part.count(ListItem.TYPE)]
    ends = (part for part in (there.committed, *sources) if sources and part.partition.is_shared)
    waiting = (job for part in ends for job in unfinished_jobs(part))
    return any([CuratedList.TYPE, list_id] in job.params["leaders"] for job in waiting)


def list_to_change(viewer: Viewer, list_id: str) -> CuratedList:
    """A list that the user can only read is refused. One that they cannot see is not found."""
    curated = curated_lists.find(viewer, list_id)
    if curated is None:
        shown(viewer, CuratedList.TYPE, list_id)
        raise NotAllowed("Only its curators can change this list. You can make a copy of it.")
    if not viewer.can_edit(curated):
        raise NotAllowed("You can view this shared space, but not change it.")
    return curated


def shown_item(viewer: Viewer, list_id: str, item_id: str) -> tuple[Shown[Any], ListItem]:
    """With its list, for whoever can see that."""
    found = shown(viewer, CuratedList.TYPE, list_id)
    return found, list_items.get_in(found.there, list_id, item_id).as_seen(found)


def _open(work: Work, list_id: str, adding: int = 0) -> Work:
    """The part that holds the list, if the user may change it."""
    curated = list_to_change(work, list_id)
    here = work.home_of(curated)
    if adding:
        if is_on_its_way(here, list_id):
            raise InvalidInput(f"“{curated.title}” is still being moved. Try again in a moment.")
        check_room(here, list_id, adding)
    return here


def _new_item(list_id: str, rank: str, fields: Mapping[str, Any]) -> ListItem:
    own = {"id": f"{list_id}-{new_id()}", "list_id": list_id, "rank": rank}
    return ListItem.checked(**{**fields, **own})


def is_repeated(viewer: Viewer, item: ListItem) -> bool:
    """Whether its list has the same title at another place too."""
    there = shown(viewer, CuratedList.TYPE, item.list_id).there
    return any(twin.list_id == item.list_id for twin, _ in _twins(there, item, most=20))


def _twins(here: Viewer, item: ListItem, most: int) -> list[tuple[ListItem, int]]:
    """The same title elsewhere in this partition, and how much more widely its list is shown."""
    keys = item.title_keys if here.count(ListItem.TYPE) else ()
    pages = (catalogue.page(here, ListItem, {TITLE_FACET: key}, Paging(limit=most)) for key in keys)
    found = {
        other.id: other
        for page in pages
        for other in page.items
        if other.id != item.id and is_same_title(keys, other.title_keys)
    }
    lists = curated_lists.find_many(here, {it.list_id for it in (item, *found.values())})
    reach = {id_: list(Visibility).index(each.visibility) for id_, each in lists.items()}
    live = (other for other in found.values() if other.list_id in reach)
    return [(other, reach[other.list_id] - reach[item.list_id]) for other in live]


def _facts_to_pass(*, is_to_wider: bool) -> list[str]:
    """Genres are free text, which must not pass unasked to a list that more people see."""
    return [name for name in _COMMON_FACTS if not (is_to_wider and name == "genres")]


def _carry_progress(work: Work, before: Film, after: Film) -> None:
    """Mending a title or adding its year does not make it unseen."""
    old, new = progress_for(work, [before, after])
    if old is not UNSEEN and new is UNSEEN:
        set_progress(work, after, **old.own_values)

"""Keeps Discover's index in step with the lists and their likes.

The index is written after the commit, so that a like never waits for another's. Whoever has
written looks again, and so the last of any race leaves it right.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import timedelta
from typing import Any

from lists_app.discover import index
from lists_app.discover.index import LIKE, DiscoverCard
from lists_app.models import CuratedList
from lists_app.repositories import curated_lists
from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook, Edit
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.community.keys import place_key
from nexus_site.features.community.marks import mark_counts
from nexus_site.features.community.showable import Visibility, public_copy
from nexus_site.features.community.showing import Shown
from nexus_site.features.data_checks import DataCheck, DataProblem
from nexus_site.lib.moments import utc_now
from nexus_site.store import ConditionFailed, Contended, Item, Key, Put, Unavailable

_TIMER = "DISCOVER_INDEX"
_PREFIX = f"{CuratedList.TYPE}#"
_TRIES = 6
_INDEXED = {"visibility", "title", "description", "tags"}


def reindex(list_id: str) -> bool:
    """Returns whether the index was found or left right."""
    for _ in range(_TRIES):
        card = index.stored_card(list_id)
        if (wanted := _wanted_card(list_id, card)) == card:
            return True
        with suppress(ConditionFailed, Contended):
            index.replace_card(card, wanted)
    return False


def rerank(list_id: str) -> None:
    """After a like, with no read of the owner's partition."""
    for _ in range(_TRIES):
        card = index.stored_card(list_id)
        if card is None or (rank := _rank(list_id)) == card.rank:
            return
        with suppress(ConditionFailed, Contended):
            index.replace_card(card, card.changed(rank=rank))


def _rank(list_id: str) -> int:
    return index.rank_of(mark_counts(None, [list_id])[list_id][LIKE])


def _wanted_card(list_id: str, card: DiscoverCard | None) -> DiscoverCard | None:
    """A hidden list keeps its place. Readers pass it over, so showing it again needs no write."""
    home = (table().get(place_key(list_id)) or {}).get("partitionKey")
    row = table().get(Key(home, _PREFIX + list_id)) if home else None
    if not row or (curated := curated_lists.decode(row)).visibility is Visibility.PRIVATE:
        return None
    public = public_copy(curated)
    curator = None if curated.shared_space_id else users.find(curated.owner_id)
    texts = curator.name if curator else "", public.description
    card = card or DiscoverCard(list_id=list_id, since=index.sortable(utc_now()))
    return card.changed(
        home=row["PK"], rank=_rank(list_id), terms=index.terms_of(public.title, public.tags, *texts)
    )


class IndexShownLists(CommitHook):
    def before_commit(self, work: Work) -> None:
        for edit in filter(_changes_index, work.edits):
            # The worker makes up for a crash between the commit and the index.
            subject = {"subject_type": _TIMER, "subject_id": edit.subject.id}
            due_at, partition_id = work.now + timedelta(minutes=1), edit.viewer.partition.id
            work.write(
                Put(Timer.checked(due_at=due_at, partition_id=partition_id, **subject).item())
            )
            work.on_commit(_reindex_edited)


def _changes_index(edit: Edit) -> bool:
    if edit.kind.model is not CuratedList:
        return False
    versions = [each for each in (edit.before, edit.after) if isinstance(each, CuratedList)]
    if all(each.visibility is Visibility.PRIVATE for each in versions):
        return False
    return len(versions) == 1 or not _INDEXED.isdisjoint(
        versions[0].fields_differing_from(versions[1])
    )


def _reindex_edited(work: Work) -> None:
    with suppress(Unavailable):
        for list_id in {edit.subject.id for edit in work.edits if _changes_index(edit)}:
            reindex(list_id)


@timer_handler(_TIMER, lane="jobs")
def _reindex_late(viewer: Viewer, timer: Timer) -> None:
    if not reindex(timer.subject_id):
        raise Contended


def follow_like(sender: object, work: Work, found: Shown[Any], mark: str, **_: Any) -> None:
    """Receives `mark_changed`. A rank that an outage has left behind is mended when it is read."""

    def after_commit(_: Work) -> None:
        with suppress(Unavailable):
            rerank(found.item.id)

    if mark == LIKE and found.item.TYPE == CuratedList.TYPE:
        work.on_commit(after_commit)


def erase_cards(sender: object, keys: Sequence[Key], **_: Any) -> None:
    """Receives `erasing_items`, since the rows hold words of their owner's."""
    for key in (key for key in keys if key.sort.startswith(_PREFIX)):
        card = index.stored_card(key.sort.removeprefix(_PREFIX))
        if card and card.home == key.partition:
            index.replace_card(card, None)


def _is_checked(row: Item) -> bool:
    sort = row.get("entityType")
    is_shown = sort == CuratedList.TYPE and row.get("visibility") in (
        Visibility.SITE,
        Visibility.PUBLIC,
    )
    return (is_shown and row["SK"].startswith(_PREFIX)) or sort in ("DISCOVER_CARD", "DISCOVER_ROW")


def _problems(rows: Sequence[Item], repair: bool) -> Iterator[DataProblem]:
    held: dict[str, set[Key]] = {}
    for row in rows:
        if row["entityType"] == "DISCOVER_ROW":
            held.setdefault(index.IndexEntry.of(row).list_id, set()).add(Key.of(row))
        else:
            held.setdefault(row.get("listId") or row["id"], set())
    for list_id, keys in sorted(held.items()):
        card = index.stored_card(list_id)
        named = card.rows() if card else {}
        present = table().batch_get(keys ^ named.keys())
        strays = [key for key in present if key not in named]
        missing = [row for key, row in named.items() if key not in keys and key not in present]
        is_wrong = strays or missing or _wanted_card(list_id, card) != card
        if is_wrong and index.stored_card(list_id) == card:
            for key in strays if repair else ():
                table().delete(key)
            for row in missing if repair else ():
                table().put(row)
            yield DataProblem(f"the rows of list {list_id} are wrong", repair and reindex(list_id))


index_check = DataCheck("discover", _is_checked, _problems)

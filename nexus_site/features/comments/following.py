"""Takes a thread, and its item's watchers, wherever a commit takes the item."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple, cast

from nexus_site.core.connection import table
from nexus_site.core.edit import CommitHook
from nexus_site.core.kinds import kind_named
from nexus_site.core.linkable import Linkable
from nexus_site.core.trash_entry import TrashEntry
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.comments.access import audience_of
from nexus_site.features.comments.comment import CommentedItem
from nexus_site.features.comments.erasing import sweep_timer
from nexus_site.features.comments.threads import (
    may_have_threads,
    note_threads_in,
    placing_rows,
    pointer_key,
)
from nexus_site.features.notifications.watching import watchers_key
from nexus_site.lib.errors import Refusal
from nexus_site.store import Delete, Key, Put


class _Departure(NamedTuple):
    item: CommentedItem
    source: Work
    # None if it is deleted.
    destination: Work | None

    @property
    def pointer_key(self) -> Key:
        return pointer_key(self.source.partition.key, self.item.id)

    @property
    def watchers_key(self) -> Key:
        return watchers_key(self.source.partition.key, self.item.id)


class ThreadsHook(CommitHook):
    """Add it after the hooks that move further items."""

    def before_commit(self, work: Work) -> None:
        for edit in work.edits:
            # An outsider's first comment cannot write to the owner's head.
            is_shown = edit.after and audience_of(edit.viewer, edit.after)
            if is_shown and not edit.viewer.partition.is_shared:
                note_threads_in(cast(Work, edit.viewer))
        departures = list(_departures(work))
        if departures:
            _follow(work, departures)
        if any(each.destination for each in departures):
            work.on_commit(_catch_up)


def _departures(work: Work) -> Iterator[_Departure]:
    edits = work.edits
    gone = [each for each in edits if each.after is None and may_have_threads(each.viewer)]
    if not gone:
        return
    created = (each for each in edits if each.stored_item is None)
    arrivals = {(it.kind.type, it.subject.id): cast(Work, it.viewer) for it in created}
    for edit in gone:
        source, before = cast(Work, edit.viewer), edit.before
        if isinstance(before, Linkable):
            item = CommentedItem(type=before.TYPE, id=before.id)
            yield _Departure(item, source, arrivals.get((item.type, item.id)))
        elif isinstance(before, TrashEntry):
            # What is restored goes where its holder is now, which can be another partition.
            item = CommentedItem(type=before.item_type, id=before.item_id)
            destination = arrivals.get((item.type, item.id))
            if destination and not kind_named(item.type).repository.find(source, item.id):
                yield _Departure(item, source, destination)


def _follow(work: Work, departures: Sequence[_Departure]) -> None:
    watched = (
        it.watchers_key for it in departures if it.destination and it.source.partition.is_shared
    )
    rows = work.fetch([*(each.pointer_key for each in departures), *watched])
    for each in departures:
        item, source, destination = each
        pointer, watchers = rows.get(each.pointer_key), rows.get(each.watchers_key)
        if destination is None:
            if pointer:
                source.write(Put(sweep_timer(source, item.id).item()))
            continue
        if pointer and pointer["itemType"] == item.type:
            new_pointer, place = placing_rows(pointer["threadId"], destination, item)
            source.write(Delete(each.pointer_key))
            source.write(Put(place))
            destination.write(Put(new_pointer))
            if not destination.partition.is_shared:
                note_threads_in(destination)
        if watchers:
            source.write(Delete(each.watchers_key))
            if destination.partition.is_shared:
                key = watchers_key(destination.partition.key, item.id)
                destination.write(Put(watchers | key.attributes()))


def _catch_up(work: Work) -> None:
    """A first comment waits for no head, so it can land between a move's reads and its commit."""
    moves = [each for each in _departures(work) if each.destination]
    left = table().batch_get(each.pointer_key for each in moves)
    if late := [each for each in moves if each.pointer_key in left]:
        with suppress(Refusal):
            _follow_again(work.committed.refreshed(), late)


@use_case
def _follow_again(work: Work, moves: Sequence[_Departure]) -> None:
    again = [
        _Departure(item, work.within(source.partition.id), work.within(destination.partition.id))
        for item, source, destination in moves
        if destination
    ]
    _follow(work, again)

"""Takes messages out of a list. What is left of a discussion may fall into several."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from mail_app.mailing_list import MailingList
from mail_app.store.batches import MailBatch
from mail_app.store.hooks import DiscussionChange, keepers, removal_hooks
from mail_app.store.joining import named_keys, remove_discussion, store_discussion
from mail_app.store.pacing import PART_BYTES
from mail_app.store.partitions import bytes_key, id_key
from mail_app.store.reading import find_discussions, postings_of
from mail_app.store.rows import Discussion, Posting, id_item, message_key
from nexus_site.core.viewer import Viewer

_KEYS_AN_ENTRY = 1000


def kept_keys(here: Viewer, mailing_list: MailingList) -> set[str]:
    """Of the discussions that something links to."""
    keys = {message_key(each) for keeper in keepers for each in keeper(here, mailing_list)}
    return {each.key for each in find_discussions(mailing_list, keys).values()}


def remove_messages(
    batch: MailBatch, some: Iterable[Discussion], goes: Callable[[Posting], bool] = lambda _: True
) -> int:
    """Returns how many went. The others keep their serials, and so their readers' marks."""
    mailing_list, some = batch.mailing_list, list(some)
    postings = postings_of(mailing_list, some, batch.get_many)
    removed = [it.key for each in postings.values() for it in each if goes(it)]
    remains = {
        key: _connected(key, [it for it in own if not goes(it)])
        for key, own in postings.items()
        if any(map(goes, own))
    }
    if not remains:
        return 0
    for hook in removal_hooks:
        hook(batch, remains)
    for discussion in (each for each in some if each.key in remains):
        remove_discussion(batch, discussion, postings[discussion.key])
        for key in named_keys(postings[discussion.key]):
            batch.delete(id_key(mailing_list, key))
        for part in remains[discussion.key]:
            _store(batch, part)
    head, more = batch.head, sum(len(parts) - 1 for parts in remains.values())
    batch.head = head.changed(
        message_count=head.message_count - len(removed),
        discussion_count=head.discussion_count + more,
        size=head.size - _remove_bytes(batch, removed),
    )
    for start in range(0, len(removed), _KEYS_AN_ENTRY):
        batch.log(removed=removed[start : start + _KEYS_AN_ENTRY])
    return len(removed)


def _connected(old_key: str, postings: Sequence[Posting]) -> list[DiscussionChange]:
    """The part that still names the old key keeps it, and so its address."""
    return [
        DiscussionChange(old_key if old_key in named_keys(part) else part[0].key, part)
        for part in _connected_parts(postings)
    ]


def _connected_parts(postings: Sequence[Posting]) -> Iterator[list[Posting]]:
    naming: dict[str, list[Posting]] = {}
    for posting in postings:
        for key in named_keys([posting]):
            naming.setdefault(key, []).append(posting)
    for first in (each for each in postings if each.key in naming):
        found, waiting = dict[str, Posting](), {first.key}
        while waiting:
            new = [it for it in naming.pop(waiting.pop(), ()) if it.key not in found]
            found |= {each.key: each for each in new}
            waiting |= named_keys(new)
        yield sorted(found.values(), key=lambda each: each.serial)


def _store(batch: MailBatch, part: DiscussionChange) -> None:
    store_discussion(batch, part.key, part.postings, part.subsystems)
    here = {each.key for each in part.postings}
    for key in named_keys(part.postings):
        batch.put(id_item(batch.mailing_list, key, part.key, is_here=key in here))


def _remove_bytes(batch: MailBatch, keys: Iterable[str]) -> int:
    """Returns their size."""
    wanted = {bytes_key(batch.mailing_list, key): key for key in keys}
    firsts = batch.get_many(wanted)
    for first_key, item in firsts.items():
        for part in range(item["parts"]):
            key = bytes_key(batch.mailing_list, wanted[first_key], part)
            batch.delete(key, min(item["size"] - part * PART_BYTES, PART_BYTES) + 200)
    return sum(item["size"] for item in firsts.values())

"""Removes the discussions that have been quiet for longer than their list keeps mail."""

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, time, timedelta
from itertools import islice

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.batches import MailBatch, writing
from mail_app.store.hooks import expiry_hooks, keepers
from mail_app.store.joining import named_keys, remove_discussion
from mail_app.store.pacing import PART_BYTES
from mail_app.store.partitions import bytes_key, id_key
from mail_app.store.places import EXPIRY_TIMER, pointer_for
from mail_app.store.reading import (
    every_discussion,
    find_discussions,
    postings_of,
    stored_discussions,
)
from mail_app.store.rows import Discussion, message_key
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.viewer import Viewer
from nexus_site.lib.moments import utc_now

_DISCUSSIONS_A_BATCH = 25
# The rest waits for the timer's next turn, so that other jobs get theirs.
_BATCHES_A_TURN = 40


@timer_handler(EXPIRY_TIMER, lane="jobs")
def _expire(viewer: Viewer, timer: Timer) -> datetime | None:
    """Every list's next time is midnight in UTC, so two timers for one list become one."""
    here = viewer.personal
    pointer = pointer_for(here, timer)
    mailing_list = pointer and mailing_lists.find(here, pointer["listId"])
    if not (mailing_list and mailing_list.keep_days):
        return None
    if not expire(here, mailing_list):
        return utc_now() + timedelta(seconds=1)
    return datetime.combine(utc_now().astimezone(UTC).date() + timedelta(days=1), time(), UTC)


def expire(here: Viewer, mailing_list: MailingList) -> bool:
    """Returns whether it has finished. The links and the age are read anew for each batch."""
    old = every_discussion(mailing_list, _cutoff(mailing_list))
    kept = _kept_keys(here, mailing_list)
    keys = (each.key for each in old if each.key not in kept)
    for _ in range(_BATCHES_A_TURN):
        if not (some := list(islice(keys, _DISCUSSIONS_A_BATCH))):
            return True
        with writing(mailing_list) as batch:
            here = here.refreshed().personal
            if not (current := mailing_lists.find(here, mailing_list.id)):
                return True
            found = stored_discussions(
                current, set(some) - _kept_keys(here, current), batch.get_many
            )
            cutoff = _cutoff(current)
            _remove(batch, [each for each in found.values() if each.last_at.timestamp() < cutoff])
    return False


def _cutoff(mailing_list: MailingList) -> int:
    days = mailing_list.keep_days
    return int((utc_now() - timedelta(days=days)).timestamp()) if days else 0


def _kept_keys(here: Viewer, mailing_list: MailingList) -> set[str]:
    keys = {message_key(each) for keeper in keepers for each in keeper(here, mailing_list)}
    return {each.key for each in find_discussions(mailing_list, keys).values()}


def _remove(batch: MailBatch, some: Sequence[Discussion]) -> None:
    mailing_list, removed, size = batch.mailing_list, list[str](), 0
    postings = postings_of(mailing_list, some, batch.get_many)
    for discussion in some:
        own = postings[discussion.key]
        for hook in expiry_hooks:
            hook(batch, discussion, own)
        remove_discussion(batch, discussion, own)
        for key in named_keys(own):
            batch.delete(id_key(mailing_list, key))
        size += _remove_bytes(batch, (each.key for each in own))
        removed += (each.key for each in own)
    if removed:
        head = batch.head
        batch.head = head.changed(
            message_count=head.message_count - len(removed),
            discussion_count=head.discussion_count - len(some),
            size=head.size - size,
        )
    for start in range(0, len(removed), 1000):
        batch.log(removed=removed[start : start + 1000])


def _remove_bytes(batch: MailBatch, keys: Iterable[str]) -> int:
    """Returns their size."""
    wanted = {bytes_key(batch.mailing_list, key): key for key in keys}
    firsts = batch.get_many(wanted)
    for first_key, item in firsts.items():
        for part in range(item["parts"]):
            key = bytes_key(batch.mailing_list, wanted[first_key], part)
            batch.delete(key, min(item["size"] - part * PART_BYTES, PART_BYTES) + 200)
    return sum(item["size"] for item in firsts.values())

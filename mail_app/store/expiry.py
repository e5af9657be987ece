"""Removes the discussions that have been quiet for longer than their list keeps mail."""

from datetime import UTC, datetime, time, timedelta
from itertools import islice

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.batches import writing
from mail_app.store.places import EXPIRY_TIMER, pointer_for
from mail_app.store.reading import (
    every_discussion,
    stored_discussions,
)
from mail_app.store.removing import kept_keys, remove_messages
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
    kept = kept_keys(here, mailing_list)
    keys = (each.key for each in old if each.key not in kept)
    for _ in range(_BATCHES_A_TURN):
        if not (some := list(islice(keys, _DISCUSSIONS_A_BATCH))):
            return True
        with writing(mailing_list) as batch:
            here = here.refreshed().personal
            if not (current := mailing_lists.find(here, mailing_list.id)):
                return True
            found = stored_discussions(
                current, set(some) - kept_keys(here, current), batch.get_many
            )
            cutoff = _cutoff(current)
            remove_messages(batch, (it for it in found.values() if it.last_at.timestamp() < cutoff))
    return False


def _cutoff(mailing_list: MailingList) -> int:
    days = mailing_list.keep_days
    return int((utc_now() - timedelta(days=days)).timestamp()) if days else 0

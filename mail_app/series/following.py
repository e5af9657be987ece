"""Whoever follows the discussion of a series also follows that of its next revision."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from mail_app.mailing_list import MailingList
from mail_app.reading.interests import MAX_FOLLOWED, Attention, MailInterests
from mail_app.reading.notifying import note_arrivals, readers_of
from mail_app.series.reading import series_in
from mail_app.store.hooks import MailArrival
from mail_app.store.reading import find_discussions
from mail_app.store.rows import Discussion
from nexus_site.lib.errors import NotFound

# The discussion of the revision before, and the mail that began the new one.
_Revised = list[tuple[Discussion, MailArrival]]


def follow_revisions(
    mailing_list: MailingList, arrivals: Sequence[MailArrival], is_historic: bool, **_: object
) -> None:
    """Receives `mail_arrived`."""
    keys = [MailInterests.key(user_id, mailing_list) for user_id in readers_of(mailing_list)]
    keys = [key for key, it in zip(keys, MailInterests.read_many(keys), strict=True) if it.followed]
    if keys and (revised := _revised(mailing_list, arrivals)):
        for key in keys:
            with suppress(NotFound):
                MailInterests.update(key, partial(_with_revisions, revised))
        note_arrivals(mailing_list, [arrival for _, arrival in revised], is_historic)


def _revised(mailing_list: MailingList, arrivals: Sequence[MailArrival]) -> _Revised:
    """Replies do not count, or each would undo a person's choice to stop following."""
    by_message = {posting.key: each for each in arrivals for posting in each.postings}
    touched = series_in(mailing_list, (each.discussion.key for each in arrivals))
    new = [each for each in touched if each.previous_key and each.lead_key in by_message]
    earlier = find_discussions(mailing_list, [each.previous_key for each in new])
    return [
        (earlier[each.previous_key], by_message[each.lead_key])
        for each in new
        if each.previous_key in earlier
    ]


def _with_revisions(revised: _Revised, interests: MailInterests) -> MailInterests:
    for earlier, (discussion, *_) in revised:
        follow = interests.follow_of(earlier)
        has_room = len(interests.followed) < MAX_FOLLOWED
        if follow and has_room and interests.attention_to(discussion) is Attention.NONE:
            carried = follow.changed(
                key=discussion.key, serial=discussion.serials[0], untold=(), notification_id=""
            )
            interests = interests.changed(followed=[*interests.followed, carried])
    return interests

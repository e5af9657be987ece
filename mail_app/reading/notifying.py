"""Tells people of new mail in the discussions that they follow.

A batch of mail only notes what is untold and sets a timer. The timer reads the list as that
person, so it finds nothing once they have left its space, and leaves out what they have read.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta
from functools import partial
from typing import Any, NamedTuple

from django.template.defaultfilters import pluralize
from django.urls import reverse

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.reading.interests import Attention, FollowedDiscussion, MailInterests
from mail_app.reading.marks import ReadMarks
from mail_app.reading.overview import discussion_url
from mail_app.store.hooks import MailArrival
from mail_app.store.places import holder_of
from mail_app.store.reading import find_discussions
from mail_app.store.rows import Discussion
from nexus_site.core.notifications import Notice, notifications, notify, shortened
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import NotFound
from nexus_site.lib.moments import utc_now
from nexus_site.reads.members import active_members
from nexus_site.store import Put

TIMER_TYPE = "MAIL_NEWS"
DIGEST_AT = time(8)
# More mail within this joins a notification that has not been seen, and rings no second time.
BURST = timedelta(hours=1)
_MOST_UNTOLD = 100


class _News(NamedTuple):
    mailing_list: MailingList
    follow: FollowedDiscussion
    discussion: Discussion
    # Of the discussion's messages, how many are unread.
    unread_count: int

    @property
    def subject(self) -> str:
        return self.discussion.subject or "(no subject)"


def note_arrivals(
    mailing_list: MailingList, arrivals: Sequence[MailArrival], is_historic: bool, **signal: Any
) -> None:
    user_ids = readers_of(mailing_list)
    keys = [MailInterests.key(user_id, mailing_list) for user_id in user_ids]
    for user_id, key, stored in zip(user_ids, keys, MailInterests.read_many(keys), strict=True):
        change = partial(_with_untold, arrivals, is_historic)
        if changed := set(change(stored).followed) - set(stored.followed):
            with suppress(NotFound):
                timers = (_timer(user_id, it) for it in {each.attention for each in changed})
                MailInterests.update(key, change, *(Put(each.item()) for each in timers))


def readers_of(mailing_list: MailingList) -> list[str]:
    if space_id := mailing_list.shared_space_id:
        return [each.id for each in active_members(Viewer.steward(space_id), space_id)]
    return [holder_id] if (holder_id := holder_of(mailing_list.store_id)) else []


def _with_untold(
    arrivals: Sequence[MailArrival], is_historic: bool, interests: MailInterests
) -> MailInterests:
    """An import is news only where it holds mail that was written since the person followed."""
    followed = {each.serial: each for each in interests.followed}
    for arrival in arrivals if followed else ():
        if follow := interests.follow_of(arrival.discussion):
            news = (it for it in arrival.postings if not is_historic or it.date >= follow.since)
            untold = sorted(followed[follow.serial].untold | {each.serial for each in news})
            followed[follow.serial] = follow.changed(untold=untold[-_MOST_UNTOLD:])
    return interests.changed(followed=list(followed.values())) if followed else interests


def _timer(user_id: str, attention: Attention) -> Timer:
    # A timer that is still to come cannot be in a worker's hands, so it is safe to write over.
    due_at = utc_now() + timedelta(seconds=2)
    if attention is Attention.DIGEST:
        zone = Viewer.load(user_id).zone
        today = due_at.astimezone(zone).date()
        mornings = (datetime.combine(today + timedelta(days), DIGEST_AT, zone) for days in (0, 1))
        due_at = next(each for each in mornings if each > due_at).astimezone(UTC)
    return Timer(due_at=due_at, partition_id=user_id, subject_type=TIMER_TYPE, subject_id=attention)


@timer_handler(TIMER_TYPE)
def _tell(viewer: Viewer, timer: Timer) -> None:
    attention = Attention(timer.subject_id)
    news = list(_untold_news(viewer, attention))
    told_ids = [""] * len(news)
    # After a restore, the site that was backed up has told it.
    if attention is Attention.NOTIFY and not timer.quiet_through:
        told_ids = [_notify(viewer, each) if each.unread_count else "" for each in news]
    elif not timer.quiet_through and (unread := [each for each in news if each.unread_count]):
        _send_digest(viewer, unread, timer.due_at)
    for each, told_id in zip(news, told_ids, strict=True):
        key = MailInterests.key(viewer.user_id, each.mailing_list)
        MailInterests.update(key, partial(_as_told, each.follow, told_id))


def _untold_news(viewer: Viewer, attention: Attention) -> Iterator[_News]:
    lists = mailing_lists.short_list(viewer)
    interests = MailInterests.read_many([MailInterests.key(viewer.user_id, it) for it in lists])
    for mailing_list, own in zip(lists, interests, strict=True):
        if waiting := [it for it in own.followed if it.untold and it.attention is attention]:
            found = find_discussions(mailing_list, [each.key for each in waiting])
            marks = ReadMarks.of(viewer, mailing_list, found.values())
            for follow in (each for each in waiting if each.key in found):
                is_news = any(map(marks.is_unread, follow.untold))
                count = marks.unread_count(found[follow.key]) if is_news else 0
                yield _News(mailing_list, follow, found[follow.key], count)


@use_case
def _notify(work: Work, news: _News) -> str:
    count, list_title = news.unread_count, news.mailing_list.title
    latest = news.discussion.last_author_name
    body = f"{count} unread message{pluralize(count)} on {list_title}, the latest from {latest}"
    earlier = notifications.find(work, news.follow.notification_id)
    if earlier and not earlier.is_seen and work.now - earlier.fired_at < BURST:
        return work.save(earlier.changed(body=shortened(body))).id
    url = discussion_url(news.mailing_list.id, news.discussion.key)
    notice = Notice(shortened(news.subject), body, url, name=f"mail-{max(news.follow.untold)}")
    return notify(work.personal, mailing_lists.get(work, news.mailing_list.id), notice, work.now)


@use_case
def _send_digest(work: Work, news: Sequence[_News], due_at: datetime) -> None:
    title = f"New mail in {len(news)} discussion{pluralize(len(news))} that you follow"
    body = "; ".join(f"{each.subject} ({each.unread_count})" for each in news)
    notice = Notice(title, body, reverse("mail:news"), name=f"digest-{due_at:%F}")
    notify(work.personal, mailing_lists.get(work, news[0].mailing_list.id), notice, work.now)


def _as_told(told: FollowedDiscussion, told_id: str, interests: MailInterests) -> MailInterests:
    def cleared(follow: FollowedDiscussion) -> FollowedDiscussion:
        latest_id = told_id or follow.notification_id
        return follow.changed(untold=follow.untold - told.untold, notification_id=latest_id)

    followed = [cleared(it) if it.serial == told.serial else it for it in interests.followed]
    return interests.changed(followed=followed)

"""Notifies other users from inside a use case.

The use case stores only a note of whom to tell, so it depends on no recipient's head. The request
delivers a few notes itself once it has committed, and a timer brings the worker for the rest.
"""

import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import timedelta
from itertools import islice
from typing import Any

from nexus_site.core.connection import table
from nexus_site.core.entity import Entity, Shareable, Value, attributes_of
from nexus_site.core.kinds import kind_named, kind_of
from nexus_site.core.linkable import digest_of
from nexus_site.core.notifications import Notice, notifications, notify_from_member, shortened
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.timers import Timer, timer_handler
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.notifications.watching import WatchLevel, watch_levels
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Instant
from nexus_site.reads.members import MemberStatus, members
from nexus_site.store import ConditionFailed, Delete, Key, Put, StoreError

logger = logging.getLogger(__name__)

TYPE = "TELLING"
MOST_TOLD_AT_ONCE = 8
# The request has normally delivered what it will by then.
_WORKER_WAITS = timedelta(seconds=2)
# Any more stay hidden until they expire, so that no pile of them can stop a member's removal.
_MOST_ERASED = 500


class Telling(Value):
    id: str
    at: Instant
    topic: NoticeTopic
    # Empty for the owner of an item that is shown beyond its partition.
    space_id: str = ""
    item_type: str
    item_id: str
    title: str
    body: str = ""
    url: str = ""
    user_ids: tuple[str, ...] = ()

    @property
    def is_retraction(self) -> bool:
        return not self.title


def tell(work: Work, user_id: str, about: Entity, notice: Notice, topic: NoticeTopic) -> None:
    """`about` is the shared item as saved, or for an invitation the space. See `tell_all`."""
    tell_all(work, [user_id], about, notice, topic)


def tell_all(
    work: Work,
    user_ids: Iterable[str],
    about: Entity,
    notice: Notice,
    topic: NoticeTopic,
    *,
    is_shown: bool = False,
) -> None:
    """Each is told once, unless they are the actor, have muted it or cannot see it by then.

    The notice's title is the whole headline. Without a `url` it leads to the item.
    An item that `is_shown` to the actor may lie in any of a recipient's partitions.
    """
    others = [each for each in user_ids if each != work.user_id]
    space_id = about.shared_space_id if isinstance(about, Shareable) else None
    space_id = about.id if topic == NoticeTopic.INVITATION else space_id
    if not (others and (space_id or is_shown)):
        return
    own, target = work.personal, kind_of(about).as_target(about)
    what = (own.partition.id, own.revision.number, work.now, about.id, notice, topic)
    key = _key(own, telling_id := digest_of(repr(what)))
    earlier = own.fetch([key]).get(key, {}).get("userIds", ())
    telling = Telling(
        id=telling_id,
        at=work.now,
        topic=topic,
        space_id=space_id or "",
        item_type=target.type,
        item_id=target.id,
        title=shortened(notice.title),
        body=shortened(notice.body),
        url=notice.url,
        user_ids=tuple(dict.fromkeys([*earlier, *others])),
    )
    own.write(Put(key.attributes() | {"entityType": TYPE} | attributes_of(telling)))
    own.write(Put(_timer(own, telling).item()))
    work.on_commit(_deliver_a_few)


def retract(
    work: Work, user_ids: Iterable[str], about: Entity, url: str, *, is_shown: bool = False
) -> None:
    """Erases the notifications that lead to this address, the actor's own among them."""
    _erase_notifications(work.whole, url)
    tell_all(work, user_ids, about, Notice("", url=url), NoticeTopic.COMMENT, is_shown=is_shown)


def forget_space(here: Work, user_id: str, **signal: Any) -> None:
    """Erases a user's notifications about a space that they leave, or are no longer invited to."""
    try:
        theirs = here.join(Viewer.load(user_id).partition)
    except NotFound:
        return
    space_id = here.partition.id
    every = list(notifications.every(theirs))
    # These were raised while their item was private, and it may have been shared since.
    unplaced = [each for each in every if each.from_space_id is None]
    shared_ids = {
        item_id
        for kind in map(kind_named, {each.item_type for each in unplaced})
        if kind.model.IS_SHAREABLE
        for item_id in kind.repository.find_many(
            here, {each.item_id for each in unplaced if each.item_type == kind.type}
        )
    }
    gone = (
        it for it in reversed(every) if it.from_space_id == space_id or it.item_id in shared_ids
    )
    for notification in islice(gone, _MOST_ERASED):
        theirs.delete(notification)


def _deliver_a_few(work: Work) -> None:
    own, room = work.personal, MOST_TOLD_AT_ONCE
    for write in own.writes:
        if not (isinstance(write, Put) and write.item.get("entityType") == TYPE):
            continue
        telling = Telling.model_validate(write.item)
        if len(telling.user_ids) > room:
            continue
        room -= len(telling.user_ids)
        timer = _timer(own, telling)
        try:
            _deliver(telling)
            with suppress(ConditionFailed):
                table().transact([Delete(write.key), Delete(timer.key, timer.unchanged)])
        except StoreError as error:
            # The save has happened, so its answer must not say that it failed.
            logger.warning("A notification is left for the worker: %s", error)
            return


@timer_handler(TYPE)
def _deliver_the_rest(viewer: Viewer, timer: Timer) -> None:
    key = _key(viewer, timer.subject_id)
    # After a restore, the site that was backed up has gone on to deliver it.
    if (item := table().get(key)) and not timer.quiet_through:
        _deliver(Telling.model_validate(item))
    table().delete(key)


def _deliver(telling: Telling) -> None:
    for user_id in telling.user_ids:
        with suppress(NotFound):
            _deliver_to(Viewer.load(user_id, "worker"), telling)


@use_case
def _deliver_to(work: Work, telling: Telling) -> None:
    """It commits on the recipient's head, which a change of their role rewrites too."""
    if telling.is_retraction:
        _erase_notifications(work, telling.url)
        return
    if telling.topic in work.preferences.muted_topics:
        return
    is_invitation = telling.topic is NoticeTopic.INVITATION
    kind = kind_named(telling.item_type)
    if is_invitation:
        here = Viewer.steward(telling.space_id)
    elif telling.space_id:
        here = work.within(telling.space_id)
    else:
        here = work.home_of(kind.repository.get(work, telling.item_id))
    about = kind.repository.get(here, telling.item_id)
    if is_invitation:
        is_wanted = members.get(here, work.user_id).status is not MemberStatus.FORMER
    else:
        is_wanted = watch_levels(here, about.id).get(work.user_id) is not WatchLevel.MUTED
    if is_wanted:
        url = telling.url or kind.reference(here, about).url
        notice = Notice(telling.title, telling.body, url, name=telling.id)
        notify_from_member(work.personal, about, notice, telling.topic)


@use_case
def _erase_notifications(work: Work, url: str) -> None:
    for notification in list(notifications.every(work)):
        if notification.url == url:
            work.delete(notification)


def _key(viewer: Viewer, telling_id: str) -> Key:
    return viewer.key(f"{TYPE}#{telling_id}")


def _timer(viewer: Viewer, telling: Telling) -> Timer:
    return Timer(
        due_at=telling.at + _WORKER_WAITS,
        partition_id=viewer.partition.id,
        subject_type=TYPE,
        subject_id=telling.id,
    )

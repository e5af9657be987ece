"""A record that something fell due, or of what another member did. There is one for an item and an
instant, however often the worker acts on it, and the item itself is left alone.

Ids begin with the time of firing, since lists are in id order. A notification that fires on time
for a fixed instant therefore has an id that is known beforehand, and is its own guard. One that is
late, or for a floating start, has a NOTIFIED item that names it.

A notification about a shared item shows only for as long as its user can see that item.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import islice
from typing import Any, ClassVar, NamedTuple

from nexus_site.core.cache import ViewerCache
from nexus_site.core.entity import Entity, Shareable, new_id
from nexus_site.core.kinds import Kind, kind_named
from nexus_site.core.paging import Listing, Paging
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.reference import Target
from nexus_site.core.repository import Repository
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import AnyMoment, Instant, Line
from nexus_site.lib.ical.times import moment_text
from nexus_site.lib.moments import Moment, is_instant, resolve
from nexus_site.store import Delete, Item, Key, Put, Query

# Counted from when it was seen. One that is still waiting never expires.
KEPT_FOR = timedelta(days=90)
LATE_AFTER = timedelta(minutes=1)
UNSEEN_COUNT = "NOTIFICATION:UNSEEN"
_UNSEEN_SHARED_COUNT = "NOTIFICATION:UNSEEN:SHARED"
MAX_BODY_LENGTH = 200
# Within this, the due time can stand for the time of firing in the order of a list.
_PUNCTUAL_WITHIN = timedelta(seconds=5)
_GUARD_PREFIX = "NOTIFIED#"
_CHECKED_TOGETHER = 50


class Notice(NamedTuple):
    """What a kind has to say when one of its items falls due."""

    title: str
    body: str = ""
    url: str = ""
    recurrence_id: Moment | None = None
    starts_at: Moment | None = None
    # Tells it from the item's other notices, where the instant cannot.
    name: str = ""
    # It is not told again before this, though its notification may have expired.
    holds_until: datetime | None = None


class Notification(Entity):
    TYPE: ClassVar[str] = "NOTIFICATION"
    IS_LOGGED = False

    item_type: str
    item_id: str
    title: Line
    # Plain text, and the path of the item's page, for channels that draw no toast.
    body: Line = ""
    url: str = ""
    # For an alarm: which occurrence it is, and when that was to start.
    recurrence_id: AnyMoment | None = None
    starts_at: AnyMoment | None = None
    due_at: Instant
    fired_at: Instant
    is_late: bool = False
    is_seen: bool = False
    # Nagging raises the same notification again, so that it is listed once.
    nag_count: int = 0
    nagged_at: Instant | None = None
    # Set if it tells of what another member did.
    topic: NoticeTopic | None = None
    # The shared space in which the item was.
    from_space_id: str | None = None

    @property
    def opens_panel(self) -> bool:
        """A space, and an invitation to one, has a page instead."""
        return self.item_id != self.from_space_id

    @property
    def target(self) -> Target:
        return Target(type=self.item_type, id=self.item_id)


class NotificationRepository(Repository[Notification]):
    def index_keys(self, viewer: Viewer, entity: Notification) -> Item:
        return _expiry(viewer) if entity.is_seen else {}

    def unseen(self, viewer: Viewer) -> Iterator[Notification]:
        """Newest first, with any that are out of reach. The count says when to stop reading."""
        query = Query.prefix(
            viewer.partition.key, f"{Notification.TYPE}#", descending=True, limit=25
        )
        waiting = (item for item in viewer.read(query) if not item.get("isSeen"))
        return map(self.decode, islice(waiting, viewer.revision.count(UNSEEN_COUNT)))

    def unseen_count(self, viewer: Viewer) -> int:
        if not viewer.revision.count(_UNSEEN_SHARED_COUNT):
            return viewer.revision.count(UNSEEN_COUNT)

        def ids() -> list[str]:
            return [each.id for each in _in_reach(viewer, self.unseen(viewer))]

        return len(_shown_ids.get(viewer, viewer.revision.mark(Notification.TYPE), ids))

    def page(
        self, viewer: Viewer, paging: Paging, *, descending: bool = False
    ) -> Listing[Notification]:
        query = Query.prefix(viewer.partition.key, f"{Notification.TYPE}#", descending=descending)
        stored = map(self.decode, viewer.read(paging.narrowed(query)))
        return paging.take((self.sort_key(each), each) for each in _in_reach(viewer, stored))

    def get_shown(self, viewer: Viewer, notification_id: str) -> Notification:
        for notification in _in_reach(viewer, [self.get(viewer, notification_id)]):
            return notification
        raise NotFound


def _in_reach(viewer: Viewer, stored: Iterable[Notification]) -> Iterator[Notification]:
    """Without those about a shared item that the user can no longer see."""
    waiting = iter(stored)
    for first in waiting:
        if not _needs_its_item(first):
            yield first
            continue
        some = [first, *islice(waiting, _CHECKED_TOGETHER)]
        checked = list(filter(_needs_its_item, some))
        found = {
            (type_name, item_id)
            for type_name in {each.item_type for each in checked}
            for item_id in kind_named(type_name).repository.find_many(
                viewer, {each.item_id for each in checked if each.item_type == type_name}
            )
        }
        for each in some:
            if not _needs_its_item(each) or (each.item_type, each.item_id) in found:
                yield each


def _needs_its_item(notification: Notification) -> bool:
    return (
        notification.from_space_id is not None and notification.topic is not NoticeTopic.INVITATION
    )


def _counts(notification: Notification) -> Mapping[str, int]:
    if notification.is_seen:
        return {}
    return {UNSEEN_COUNT: 1} | ({_UNSEEN_SHARED_COUNT: 1} if _needs_its_item(notification) else {})


notifications = NotificationRepository(Notification)


notification_kind = Kind(
    notifications,
    keeps_history=False,
    not_exported="It expires, and would be shown a second time.",
    counts=_counts,
)


class Listener(NamedTuple):
    hear: Callable[[Work, Notification], None]
    # The most that hearing of one notification writes, for which the worker leaves room.
    writes: Callable[[Viewer], int]


class Alert(NamedTuple):
    """A notification that still holds, with what draws its toast."""

    notification: Notification
    template: str
    # None for an invitation, whose space the user cannot see yet.
    item: Entity | None
    context: Mapping[str, Any]


_listeners: list[Listener] = []
_shown_ids: ViewerCache[list[str]] = ViewerCache(capacity=20_000)
_unseen_ids: ViewerCache[Mapping[str, list[str]]] = ViewerCache(capacity=20_000)


def on_notify(listener: Listener) -> None:
    """What the listener writes commits together with each notification, and each nag."""
    _listeners.append(listener)


def writes_of_listeners(viewer: Viewer) -> int:
    return sum(listener.writes(viewer) for listener in _listeners)


def notify(
    work: Work, about: Entity, notice: Notice, due_at: datetime, *, is_nag: bool = False
) -> str:
    """Tell the user, unless they have been told this already. Returns the notification's id.

    A nag tells them again with the same notification, whose `nag_count` then rises.
    """
    name = notice.name or moment_text(due_at)
    told = told_id(work, about, name, due_at)
    if told and not is_nag:
        return told
    punctual_id = _punctual_id(about, name, due_at)
    if earlier := notifications.find(work, told) if told else None:
        nag: dict[str, Any] = {
            "is_seen": False,
            "nag_count": earlier.nag_count + 1,
            "nagged_at": work.now,
        }
        nag |= {"from_space_id": _space_of(about)}
        notification = earlier.changed(title=notice.title, body=shortened(notice.body), **nag)
    else:
        notification = _new_notification(about, notice, due_at, work.now)
        if work.now - due_at < _PUNCTUAL_WITHIN and is_instant(notice.starts_at or due_at):
            notification = notification.changed(id=punctual_id)
    if notification.id != punctual_id or notice.holds_until:
        _write_guard(work, _guard(work, about, name), notification.id, notice.holds_until)
    return _raise(work, notification)


def notify_from_member(work: Work, about: Entity, notice: Notice, topic: NoticeTopic) -> None:
    """Once for each name of a notice. `features.notifications.telling` decides who is told."""
    guard = _guard(work, about, notice.name)
    if not work.fetch([guard]):
        notification = _new_notification(about, notice, work.now, work.now).changed(topic=topic)
        _write_guard(work, guard, _raise(work, notification), None)


def _raise(work: Work, notification: Notification) -> str:
    notification = work.save(notification)
    for listener in _listeners:
        listener.hear(work, notification)
    return notification.id


def alert_for(viewer: Viewer, notification: Notification) -> Alert | None:
    """None if it no longer holds, and is to be neither shown nor sent."""
    kind = kind_named(notification.item_type)
    item = kind.repository.find(viewer, notification.item_id)
    if notification.topic:
        holds = item is not None or not _needs_its_item(notification)
        replies = {"replies": kind.alerts.replies(viewer, item, notification) if item else ()}
        return Alert(notification, "notifications/alert.html", item, replies) if holds else None
    context = kind.alerts.context(viewer, item, notification) if item else None
    return None if context is None else Alert(notification, kind.alerts.template, item, context)


def count_as_told(work: Work, about: Entity, notice: Notice, due_at: datetime) -> None:
    """For a named notice that another site has given, as before a restore or an import."""
    if not told_id(work, about, notice.name, due_at):
        _write_guard(work, _guard(work, about, notice.name), new_id(), notice.holds_until)


def told_id(viewer: Viewer, about: Entity, name: str, due_at: datetime) -> str | None:
    """The id of the notification that has told the user this."""
    keys = notifications.possible_keys(viewer, _punctual_id(about, name, due_at))
    items = viewer.fetch([*keys, _guard(viewer, about, name)]).values()
    return next((item.get("holderId") or item["id"] for item in items), None)


@use_case
def answer_done(work: Work, notification_id: str) -> None:
    """Complete a reminder, or dismiss an alarm. It is harmless to repeat."""
    notification = notifications.get(work, notification_id)
    kind = kind_named(notification.item_type)
    if not notification.topic and (item := kind.repository.find(work, notification.item_id)):
        kind.alerts.on_done(work, item, notification)
    mark_seen(work, notification_id)


@use_case
def answer_snooze(work: Work, notification_id: str, until: Moment) -> None:
    """A floating time or a date is read in the user's zone."""
    notification, instant = notifications.get(work, notification_id), resolve(until, work.zone)
    if notification.topic:
        raise InvalidInput("This notification cannot be snoozed.")
    if instant <= work.now:
        raise InvalidInput("Choose a time that is still to come.", "until")
    kind = kind_named(notification.item_type)
    item = kind.repository.get(work, notification.item_id)
    kind.alerts.on_snooze(work, item, notification, instant)
    mark_seen(work, notification_id)


@use_case
def mark_seen(work: Work, notification_id: str) -> None:
    work.save(notifications.get(work, notification_id).changed(is_seen=True))


@use_case
def mark_all_seen(work: Work) -> None:
    for notification in list(notifications.unseen(work)):
        mark_seen(work, notification.id)


def settle_notifications(work: Work, about: Entity) -> None:
    """Stop showing what is waiting about an item, once the user has dealt with the item."""
    # One scan serves every item of a commit.
    mark = work.revision.mark(Notification.TYPE)
    by_item = _unseen_ids.get(work, mark, lambda: _unseen_ids_by_item(work))
    for notification_id in by_item.get(about.id, ()):
        settle_notification(work, notification_id)


def settle_notification(work: Work, notification_id: str) -> None:
    """Stop showing it, unless it has expired."""
    if notification := notifications.find(work, notification_id):
        work.save(notification.changed(is_seen=True))


def forget_premature(viewer: Viewer) -> None:
    """Remove what a clock that ran ahead has told too early, so that it is told at its time."""
    early = {each.id for each in notifications.every(viewer) if each.due_at > viewer.now}
    guards = viewer.read(Query.prefix(viewer.partition.key, _GUARD_PREFIX)) if early else ()
    guard_keys = {each["holderId"]: Key.of(each) for each in guards}
    for notification_id in early:
        _forget(viewer, notification_id, guard_keys.get(notification_id))


@use_case
def _forget(work: Work, notification_id: str, guard: Key | None) -> None:
    if guard:
        work.write(Delete(guard))
    if notification := notifications.find(work, notification_id):
        work.delete(notification)


def _unseen_ids_by_item(viewer: Viewer) -> Mapping[str, list[str]]:
    ids = defaultdict(list)
    for notification in notifications.unseen(viewer):
        ids[notification.item_id].append(notification.id)
    return ids


def _new_notification(
    about: Entity, notice: Notice, due_at: datetime, now: datetime
) -> Notification:
    return Notification(
        id=f"{moment_text(now)}_{moment_text(due_at)}_{new_id()}",
        item_type=about.TYPE,
        item_id=about.id,
        title=notice.title,
        body=shortened(notice.body),
        url=notice.url,
        recurrence_id=notice.recurrence_id,
        starts_at=notice.starts_at,
        due_at=due_at,
        fired_at=now,
        is_late=now - due_at > LATE_AFTER,
        from_space_id=_space_of(about),
    )


def _space_of(about: Entity) -> str | None:
    return about.shared_space_id if isinstance(about, Shareable) else None


def _punctual_id(about: Entity, name: str, due_at: datetime) -> str:
    """Those of one instant are in the order in which their items were made."""
    digest = sha256(f"{about.id}#{name}".encode()).hexdigest()[:14]
    return f"{moment_text(due_at)}_{moment_text(due_at)}_{about.id[:14]}{digest}"


def _guard(viewer: Viewer, about: Entity, name: str) -> Key:
    return viewer.key(f"{_GUARD_PREFIX}{about.id}#{name}")


def _write_guard(work: Work, key: Key, holder_id: str, holds_until: datetime | None) -> None:
    until = max(work.now, holds_until or work.now) + KEPT_FOR
    holder = {"entityType": "GUARD", "holderId": holder_id, "ttl": int(until.timestamp())}
    work.write(Put(key.attributes() | holder))


def shortened(text: str) -> str:
    return text if len(text) <= MAX_BODY_LENGTH else f"{text[: MAX_BODY_LENGTH - 1]}…"


def _expiry(viewer: Viewer) -> Item:
    return {"ttl": int((viewer.now + KEPT_FOR).timestamp())}

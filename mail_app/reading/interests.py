"""The discussions that a person follows, has muted or has lately viewed.

Each is held by the serial of one of its messages, which any discussion that absorbs it has too.
"""

from enum import StrEnum
from typing import ClassVar, Self

from mail_app.mailing_list import MailingList
from mail_app.reading.marks import own_key
from mail_app.side_rows import SideRow
from mail_app.store.reading import find_discussions
from mail_app.store.rows import Discussion
from nexus_site.core.entity import Value
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import Instant
from nexus_site.store import Key

MAX_FOLLOWED = 200
MAX_MUTED = 1000
MAX_RECENT = 20


class Attention(StrEnum):
    NONE = "NONE"
    NOTIFY = "NOTIFY"
    DIGEST = "DIGEST"
    MUTED = "MUTED"

    @property
    def is_following(self) -> bool:
        return self in (Attention.NOTIFY, Attention.DIGEST)


class FollowedDiscussion(Value):
    key: str
    serial: int
    attention: Attention
    since: Instant
    # The serials of the new messages that the person has yet to be told of.
    untold: frozenset[int] = frozenset()
    notification_id: str = ""


class MailInterests(SideRow):
    TYPE: ClassVar[str] = "MAIL_INTERESTS"

    followed: tuple[FollowedDiscussion, ...] = ()
    # Keys and serials, the latest last.
    muted: tuple[tuple[str, int], ...] = ()

    @staticmethod
    def key(user_id: str, mailing_list: MailingList) -> Key:
        return own_key(user_id, mailing_list, "INTERESTS")

    @classmethod
    def of(cls, viewer: Viewer, mailing_list: MailingList) -> Self:
        return cls.read(cls.key(viewer.user_id, mailing_list))

    def follow_of(self, discussion: Discussion) -> FollowedDiscussion | None:
        serials = set(discussion.serials) if self.followed else ()
        return next((each for each in self.followed if each.serial in serials), None)

    def attention_to(self, discussion: Discussion) -> Attention:
        """Following counts for more than muting, where two discussions have merged."""
        if follow := self.follow_of(discussion):
            return follow.attention
        serials = set(discussion.serials) if self.muted else ()
        return Attention.MUTED if any(it in serials for _, it in self.muted) else Attention.NONE


class RecentDiscussions(SideRow):
    TYPE: ClassVar[str] = "MAIL_RECENT"

    # Keys, the latest first.
    keys: tuple[str, ...] = ()

    @staticmethod
    def key(user_id: str, mailing_list: MailingList) -> Key:
        return own_key(user_id, mailing_list, "RECENT")


def set_attention(
    viewer: Viewer, mailing_list: MailingList, discussion: Discussion, attention: Attention
) -> None:
    serials, key, serial = set(discussion.serials), discussion.key, discussion.serials[0]

    def change(interests: MailInterests) -> MailInterests:
        followed = [each for each in interests.followed if each.serial not in serials]
        muted = [each for each in interests.muted if each[1] not in serials]
        if attention is Attention.MUTED:
            muted.append((key, serial))
        elif attention.is_following:
            if interests.attention_to(discussion) is attention:
                return interests
            followed = _with_room(mailing_list, followed)
            followed.append(
                FollowedDiscussion(key=key, serial=serial, attention=attention, since=viewer.now)
            )
        return interests.changed(followed=followed, muted=muted[-MAX_MUTED:])

    MailInterests.update(MailInterests.key(viewer.user_id, mailing_list), change)


def note_viewed(viewer: Viewer, mailing_list: MailingList, discussion: Discussion) -> None:
    def change(recent: RecentDiscussions) -> RecentDiscussions:
        return recent.changed(keys=[*dict.fromkeys([discussion.key, *recent.keys])][:MAX_RECENT])

    RecentDiscussions.update(RecentDiscussions.key(viewer.user_id, mailing_list), change)


def recently_viewed(viewer: Viewer, mailing_list: MailingList) -> list[Discussion]:
    recent = RecentDiscussions.read(RecentDiscussions.key(viewer.user_id, mailing_list))
    return discussions_at(mailing_list, list(recent.keys))


def discussions_at(mailing_list: MailingList, keys: list[str]) -> list[Discussion]:
    """In that order, each once, and without those that have expired."""
    found = find_discussions(mailing_list, keys) if keys else {}
    return list({found[key].key: found[key] for key in keys if key in found}.values())


def _with_room(
    mailing_list: MailingList, followed: list[FollowedDiscussion]
) -> list[FollowedDiscussion]:
    if len(followed) < MAX_FOLLOWED:
        return followed
    found = find_discussions(mailing_list, [each.key for each in followed])
    if len(found) >= MAX_FOLLOWED:
        raise InvalidInput(f"You can follow at most {MAX_FOLLOWED} discussions of one list.")
    return [each for each in followed if each.key in found]

"""Discussions as one person sees them in a list."""

from collections.abc import Sequence
from operator import attrgetter
from typing import NamedTuple

from django.urls import reverse

from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.reading.interests import Attention, MailInterests, discussions_at
from mail_app.reading.marks import ReadMarks
from mail_app.store.rows import Discussion
from nexus_site.core.viewer import Viewer
from nexus_site.web.reversing import url_of


class SeenDiscussion(NamedTuple):
    discussion: Discussion
    unread_count: int
    attention: Attention

    @property
    def url(self) -> str:
        return url_of("mail:discussion", self.discussion.mailing_list_id, self.discussion.id)


def discussion_url(list_id: str, key: str) -> str:
    """The key of any of its messages will do."""
    return reverse("mail:discussion", args=[list_id, f"{list_id}-{key}"])


def message_url(list_id: str, key: str) -> str:
    return f"{discussion_url(list_id, key)}?m={key}"


def as_seen(
    viewer: Viewer,
    mailing_list: MailingList,
    some: Sequence[Discussion],
    interests: MailInterests | None = None,
) -> list[SeenDiscussion]:
    if not some:
        return []
    marks = ReadMarks.of(viewer, mailing_list, some)
    own = interests or MailInterests.of(viewer, mailing_list)
    return [SeenDiscussion(it, marks.unread_count(it), own.attention_to(it)) for it in some]


def followed_with_news(viewer: Viewer) -> list[SeenDiscussion]:
    """Of all lists, latest activity first."""
    lists = mailing_lists.short_list(viewer)
    interests = MailInterests.read_many([MailInterests.key(viewer.user_id, it) for it in lists])
    found: list[SeenDiscussion] = []
    for mailing_list, own in zip(lists, interests, strict=True):
        followed = discussions_at(mailing_list, [each.key for each in own.followed])
        found += (it for it in as_seen(viewer, mailing_list, followed, own) if it.unread_count)
    return sorted(found, key=attrgetter("discussion.last_at"), reverse=True)

"""Writing comments and reactions. None of it touches a space's head or any log."""

from collections import Counter
from collections.abc import Collection
from contextlib import suppress

from nexus_site.accounts import users
from nexus_site.core.connection import table
from nexus_site.core.entity import new_id
from nexus_site.core.history_words import Author
from nexus_site.core.kinds import kind_of
from nexus_site.core.notifications import Notice
from nexus_site.core.preferences import NoticeTopic
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.comments.access import (
    Commentable,
    commentable_anywhere,
    commentable_at,
    leading_item,
)
from nexus_site.features.comments.comment import Comment, CommentedItem
from nexus_site.features.comments.erasing import erase_rows
from nexus_site.features.comments.text import as_plain_words, as_shown, as_stored, mentioned_ids
from nexus_site.features.comments.threads import Thread, place_of
from nexus_site.features.community.showable import Showable
from nexus_site.features.notifications.telling import retract, tell_all
from nexus_site.features.notifications.watching import WatchLevel, watch, watch_levels
from nexus_site.lib.emoji import is_emoji, is_same_emoji
from nexus_site.lib.errors import InvalidInput, NotAllowed, NotFound
from nexus_site.lib.ical.facets import clipped
from nexus_site.reads.members import active_members


def get_comment(viewer: Viewer, comment_id: str) -> Comment:
    thread, comment = Thread.holding(viewer, comment_id)
    return as_shown(thread.on, comment)


@use_case
def add_comment(work: Work, about: CommentedItem, body: str, part: str = "") -> Comment:
    found = commentable_anywhere(work, about.id, about.type)
    found.require_writer()
    if part:
        found.part_label(part)
    thread = Thread.of(found) or Thread.started(work, found)
    written = Comment.checked(
        id=thread.comment_id(new_id()),
        version=1,
        about=thread.on.about,
        author=Author(id=work.user_id, username=users.get(work.user_id).name),
        body=body,
        part=part,
        audience=found.audience,
        created_at=work.now,
        updated_at=work.now,
    )
    comment = as_stored(thread.on, written)
    thread.put(work, [comment], are_new=True)
    if thread.on.space_id:
        mentioned = mentioned_ids(thread.on, comment.body)
        _tell(work, thread.on, comment, NoticeTopic.MENTION, mentioned)
        _tell(work, thread.on, comment, NoticeTopic.COMMENT, _audience(thread, mentioned))
    elif isinstance(item := thread.on.item, Showable):
        _tell(work, thread.on, comment, NoticeTopic.COMMENT, [item.owner_id])
    return comment


@use_case
def edit_comment(work: Work, comment_id: str, body: str, version: int | None = None) -> Comment:
    """Only those whom the edit adds are told that they were mentioned."""
    thread, before = Thread.holding(work, comment_id)
    require_author(thread.on, before)
    thread.on.require_writer()
    comment = as_stored(thread.on, before.at_version(version).changed(body=body))
    if comment.body == before.body:
        return comment
    comment = comment.changed(version=before.version + 1, updated_at=work.now, edited_at=work.now)
    thread.put(work, [comment])
    told = mentioned_ids(thread.on, before.body)
    added = [each for each in mentioned_ids(thread.on, comment.body) if each not in told]
    _tell(work, thread.on, comment, NoticeTopic.MENTION, added)
    return comment


def require_author(on: Commentable, comment: Comment) -> None:
    if not on.can_edit(comment):
        raise NotAllowed("Only its author can edit a comment.")


@use_case
def delete_comment(work: Work, comment_id: str, version: int | None = None) -> None:
    thread, comment = Thread.holding(work, comment_id)
    if not thread.on.can_delete(comment):
        raise NotAllowed("Only its author, or an owner, can delete a comment.")
    _remove(work, thread, comment.at_version(version))


def remove_reported(comment_id: str) -> None:
    """For the admin, who has no role in its partition. One that is gone already is no error."""
    with suppress(NotFound):
        if place := table().get(place_of(comment_id)):
            keeper = Viewer.keeper_of(place["partitionId"])
            use_case(lambda work: _remove(work, *Thread.holding(work, comment_id)))(keeper)


def _remove(work: Work, thread: Thread, comment: Comment) -> None:
    thread.remove(work, comment)
    if thread.on.space_id:
        members = [each.id for each in active_members(thread.on.here, thread.on.space_id)]
        retract(work, members, thread.on.item, _url_of(thread.on, comment))
    elif comment.audience and isinstance(item := thread.on.item, Showable):
        retract(work, [item.owner_id], item, _url_of(thread.on, comment), is_shown=True)
    if comment.reactions:
        # There can be more of them than one transaction holds, and nothing reads them now.
        work.on_commit(lambda _: erase_rows(thread.reactions_to(comment.id)))


@use_case
def react(work: Work, comment_id: str, emoji: str, *, is_on: bool = True) -> Comment:
    """Adds or removes the actor's reaction. It is harmless to repeat."""
    thread, comment = Thread.holding(work, comment_id)
    if is_on:
        thread.on.require_writer()
    if not is_emoji(emoji):
        raise InvalidInput("A reaction is one emoji.", "emoji")
    emoji = next((each for each in comment.reactions if is_same_emoji(each, emoji)), emoji)
    own = thread.own_reactions([comment]).get(comment.id, [])
    if (emoji in own) != is_on:
        counts = Counter(comment.reactions)
        counts[emoji] += 1 if is_on else -1
        comment = comment.changed(reactions=dict(+counts))
        own = [*own, emoji] if is_on else [each for each in own if each != emoji]
        thread.put_own_reactions(work, comment, own)
    return as_shown(thread.on, comment)


@use_case
def watch_item(work: Work, about: CommentedItem, level: WatchLevel | None) -> None:
    found = leading_item(commentable_at(work, about.id, about.type))
    if not found.space_id:
        raise InvalidInput("Only a shared item can be followed or muted.")
    watch(found.here, found.item.id, level)


def _audience(thread: Thread, mentioned: Collection[str]) -> list[str]:
    """The assignee, earlier commenters and followers. A mention has told the others."""
    on = thread.on
    levels = watch_levels(on.here, on.item.id).items()
    followers = (user_id for user_id, level in levels if level is WatchLevel.FOLLOWING)
    wanted = {vars(on.item).get("assignee_id"), *thread.tally.commenter_ids, *followers}
    members = (each.id for each in active_members(on.here, on.space_id))
    return [each for each in members if each in wanted and each not in mentioned]


def _tell(
    work: Work, on: Commentable, comment: Comment, topic: NoticeTopic, ids: list[str]
) -> None:
    if not set(ids) - {work.user_id}:
        return
    title = clipped(kind_of(on.item).reference(on.here, on.item).title, 100)
    deed = "mentioned you in" if topic is NoticeTopic.MENTION else "commented on"
    headline = f"{comment.author.username} {deed} “{title}”"
    words, name = as_plain_words(comment.body), f"{comment.id}.{comment.version}"
    notice = Notice(headline, words, _url_of(on, comment), name=name)
    tell_all(work, ids, on.item, notice, topic, is_shown=bool(on.audience))


def _url_of(on: Commentable, comment: Comment) -> str:
    """It also tells which notifications quote the comment."""
    return f"{kind_of(on.item).reference(on.here, on.item).url}#comment-{comment.id}"

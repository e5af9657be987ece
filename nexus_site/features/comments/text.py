"""What a comment's text means: the members that it mentions, and the items that it links to."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape, unescape

from django.urls import reverse
from django.utils.safestring import SafeString

from nexus_site.accounts.user import folded
from nexus_site.features.comments.access import Commentable
from nexus_site.features.comments.comment import MAX_LENGTH, MAX_PICTURES, SITE, Comment
from nexus_site.features.files.repository import files
from nexus_site.features.links.pills import each_with_links
from nexus_site.features.links.private import text_without_private_titles
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown import render_markdown
from nexus_site.lib.markdown.images import picture_ids_in, with_thumbnails
from nexus_site.lib.markdown.links import WRITTEN_LINK, links_as_words
from nexus_site.reads.members import Member, active_members

_TAG = re.compile(r"""(<(?:[^>"]|"[^"]*")*+>)""")
# A name inside one of these is no mention.
_LITERAL = re.compile(r"<(/?)(?:a|cite|code|pre)\b")
_MENTION = re.compile(r"(?<![\w@/])@(\w[\w.@+-]{0,80})")


def mentioned_ids(on: Commentable, body: str) -> list[str]:
    """Of the members only."""
    found: dict[str, None] = {}

    def note(member: Member, written: str) -> str:
        found[member.id] = None
        return written

    if "@" in body:
        _replace_mentions(render_markdown(body), _members_by_name(on), note)
    return list(found)


def has_outside_readers(on: Commentable, comment: Comment) -> bool:
    return comment.audience == SITE or bool(comment.audience and not on.item.IS_SHAREABLE)


def as_stored(on: Commentable, comment: Comment) -> Comment:
    """Readers from outside share no items with the author, so a link is only its words."""
    if not comment.audience:
        return as_shown(on, comment)
    if has_outside_readers(on, comment):
        body = WRITTEN_LINK.sub(lambda link: links_as_words(link[0]), comment.body)
        comment = comment.changed(body=body)
    found = files.find_many(on.here.whole, picture_ids_in(render_markdown(comment.body)))
    picture_ids = [file.id for file in found.values() if file.is_image]
    if len(picture_ids) > MAX_PICTURES:
        raise InvalidInput(f"A comment can show at most {MAX_PICTURES} pictures.", "body")
    return as_shown(on, comment.changed(picture_ids=picture_ids))


def as_shown(on: Commentable, comment: Comment) -> Comment:
    """Also when it is read, since it may have been written before its item was shared.

    Another member may since have taken that item out of the space, with its comments.
    """
    if has_outside_readers(on, comment):
        return comment
    is_own = not on.space_id and comment.author.id in (None, on.here.user_id)
    body = comment.body if is_own else text_without_private_titles(on.here, comment.body)
    return comment.model_copy(update={"body": body[:MAX_LENGTH]})


def rendered(on: Commentable, comments: Sequence[Comment]) -> list[SafeString]:
    """A `[[Title]]` means an item in the partition of the commented one."""

    def marked(member: Member, written: str) -> str:
        own = " mention--own" if member.id == on.here.user_id else ""
        return f'<span class="mention{own}">{escape(written)}</span>'

    members = _members_by_name(on) if any("@" in each.body for each in comments) else {}
    source = on.item.model_copy(update={"mentions": ()})
    texts = (_with_pictures(render_markdown(as_shown(on, it).body), it) for it in comments)
    with_mentions = (SafeString(_replace_mentions(html, members, marked)) for html in texts)
    return each_with_links(on.here.whole, [(html, source) for html in with_mentions])


def as_plain_words(body: str) -> str:
    html = render_markdown(links_as_words(body))
    return " ".join(unescape(_TAG.sub("", html)).split())


def _with_pictures(html: str, comment: Comment) -> str:
    html = with_thumbnails(html)
    for file_id in comment.picture_ids:
        own = reverse("file-thumbnail", args=[file_id])
        shown = reverse("comments:picture", args=[comment.id, file_id])
        html = html.replace(f'src="{own}"', f'src="{shown}"')
    return html


def _members_by_name(on: Commentable) -> dict[str, Member]:
    return {folded(each.username): each for each in active_members(on.here, on.space_id)}


def _replace_mentions(
    html: str, members: Mapping[str, Member], replace: Callable[[Member, str], str]
) -> str:
    def replaced(match: re.Match[str]) -> str:
        # A name can end in a full stop, and so can the sentence after it.
        for name in (match[1], match[1].rstrip(".@+-")):
            if member := members.get(folded(name)):
                return replace(member, f"@{name}") + match[1][len(name) :]
        return match[0]

    pieces, depth = _TAG.split(html) if members else [html], 0
    for place, piece in enumerate(pieces):
        if place % 2 == 0:
            pieces[place] = piece if depth else _MENTION.sub(replaced, piece)
        elif tag := _LITERAL.match(piece):
            depth += -1 if tag[1] else 1
    return "".join(pieces)

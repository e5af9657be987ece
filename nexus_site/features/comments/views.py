"""The Comments section of a panel or a page, and what its controls ask for."""

from collections.abc import Sequence
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from nexus_site.accounts.rate_limit import allowances
from nexus_site.accounts.user import folded
from nexus_site.accounts.views.access import require_form_method
from nexus_site.core.entity import Entity
from nexus_site.core.kinds import kind_of
from nexus_site.core.linkable import Linkable
from nexus_site.core.paging import Paging
from nexus_site.core.viewer import Viewer
from nexus_site.features.comments import actions
from nexus_site.features.comments.access import (
    Commentable,
    commentable,
    commentable_anywhere,
    commentable_as_shown,
    leading_item,
)
from nexus_site.features.comments.comment import Comment, CommentedItem
from nexus_site.features.comments.text import as_shown, rendered
from nexus_site.features.comments.threads import Thread
from nexus_site.features.community.moderation import Reported
from nexus_site.features.community.showable import Showable
from nexus_site.features.community.showing import Shown, shown
from nexus_site.features.community.views import report_dialog
from nexus_site.features.files.downloads import thumbnail_response
from nexus_site.features.files.repository import files
from nexus_site.features.notifications.watching import WatchLevel, chosen_level
from nexus_site.lib.errors import InvalidInput, NotFound, VersionConflict
from nexus_site.reads.members import other_members
from nexus_site.web.pages import saved
from nexus_site.web.panel_sections import PanelSection
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest
from nexus_site.web.space_sections import SpaceSection

# A panel opens with few, so that it is as quick with any number.
PAGE_SIZE, _EARLIER_PAGE_SIZE = 10, 30
_SUGGESTIONS = 7
_WATCH_MESSAGES = {
    WatchLevel.FOLLOWING: "You will hear of every comment",
    WatchLevel.MUTED: "Muted",
    None: "You will hear of what involves you",
}


class ShownComment(NamedTuple):
    comment: Comment
    html: SafeString
    own_emojis: Sequence[str]
    part_label: str


def section_context(viewer: Viewer, item: Entity) -> dict[str, Any] | None:
    return _section_context(commentable(viewer, item)) if isinstance(item, Linkable) else None


def _section_context(on: Commentable, part: str = "") -> dict[str, Any]:
    on = leading_item(on) if on.space_id else on
    level = chosen_level(on.here, on.item.id) if on.space_id else None
    return _page_context(on, Thread.of(on), None, part) | {"watch_level": level}


def page_section(viewer: Viewer, item: Linkable | Shown[Any], part: str = "") -> SafeString:
    """For an item that has a page of its own, or for one part of a showable one."""
    if isinstance(item, Showable):
        item = shown(viewer, item.TYPE, item.id)
    on = (
        commentable_as_shown(viewer, item) if isinstance(item, Shown) else commentable(viewer, item)
    )
    return render_html(IN_SPACE.template, _section_context(on, part))


IN_PANEL = PanelSection(
    "comments/panel_section.html", 80, lambda viewer, item: section_context(viewer, item.entity)
)
IN_SPACE = SpaceSection("comments/page_section.html", 60, section_context)


@require_safe
def list_comments(request: UserRequest) -> HttpResponse:
    """List a page of comments, unless the thread still has the `stamp` that the asker knows."""
    on = _commentable_in(request)
    thread = Thread.of(on)
    if request.GET.get("stamp") == (thread.tally.stamp if thread else ""):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    context = _page_context(on, thread, request.GET.get("cursor"), request.GET.get("part", ""))
    return render(request, "comments/list.html", context)


@require_POST
def add_comment(request: UserRequest) -> HttpResponse:
    """A refusal is a toast, so the form keeps its text."""
    body, part = request.POST.get("body", ""), request.GET.get("part", "")
    actions.add_comment(_writer(request), _item_in(request), body, part)
    return saved(request)


@require_safe
def show_comment(request: UserRequest, comment_id: str) -> HttpResponse:
    """Draw one comment again, as when its edit is cancelled."""
    return _one_comment(request, comment_id)


@require_http_methods(["GET", "POST"])
def edit_comment(request: UserRequest, comment_id: str) -> HttpResponse:
    """Edit a comment in its place. After a conflict, saving again replaces the other version."""
    thread, comment = Thread.holding(request.viewer, comment_id)
    actions.require_author(thread.on, comment)
    context = _common(thread.on) | {"comment": comment, "conflict": ""}
    if request.method == "GET":
        body = as_shown(thread.on, comment).body
        return render(request, "comments/edit.html", context | {"body": body})
    body, version = request.POST.get("body", ""), request.POST.get("version", "")
    try:
        seen = int(version) if version.isdecimal() and len(version) < 12 else None
        actions.edit_comment(_writer(request), comment_id, body, seen)
    except VersionConflict as conflict:
        current = as_shown(thread.on, conflict.current)
        context |= {"comment": current, "conflict": current.body, "body": body}
        status = HTTPStatus.UNPROCESSABLE_ENTITY
        return render(request, "comments/edit.html", context, status=status)
    return _redrawn(request, comment_id)


@require_POST
def delete_comment(request: UserRequest, comment_id: str) -> HttpResponse:
    """The page has asked first, since this cannot be undone."""
    actions.delete_comment(_writer(request), comment_id)
    response = saved(request, "Comment deleted")
    if request.htmx:
        # An empty answer takes the comment's place, on whichever page it was.
        response.status_code = HTTPStatus.OK
    return response


@require_POST
def react(request: UserRequest, comment_id: str) -> HttpResponse:
    """Add the reader's reaction, or with `off` remove it."""
    emoji = request.POST.get("emoji", "").strip()
    viewer = _writer(request)
    viewer.request_key = None
    actions.react(viewer, comment_id, emoji, is_on="off" not in request.POST)
    return _redrawn(request, comment_id)


@require_safe
def show_picture(request: UserRequest, comment_id: str, file_id: str) -> HttpResponseBase:
    """Show a small copy of a comment's picture. It has none of the original's metadata."""
    _, comment = Thread.holding(request.viewer, comment_id)
    if not (comment.author.id and file_id in comment.picture_ids):
        raise NotFound
    author = Viewer.load(comment.author.id)
    return thumbnail_response(request, author, files.get(author, file_id))


@require_form_method
def report_comment(request: UserRequest, comment_id: str) -> HttpResponse:
    """Tell the admins of a comment on something that is shown."""
    thread, comment = Thread.holding(request.viewer, comment_id)
    if not comment.audience:
        raise NotFound
    about = Reported(
        type=comment.TYPE,
        id=comment.id,
        label="A comment",
        owner_name=comment.author.username,
        url=kind_of(thread.on.item).reference(thread.on.here, thread.on.item).url,
        excerpt=comment.body,
    )
    return report_dialog(request, about)


@require_POST
def watch_item(request: UserRequest) -> HttpResponse:
    """Follow or mute an item or a space. No level is the usual one."""
    chosen = request.POST.get("level", "")
    if chosen not in ("", *WatchLevel):
        raise InvalidInput("Choose to follow or to mute it.", "level")
    level = WatchLevel(chosen) if chosen else None
    actions.watch_item(_writer(request), _item_in(request), level)
    return saved(request, _WATCH_MESSAGES[level])


@require_safe
def suggest_people(request: UserRequest) -> HttpResponse:
    """List the other members whose names hold what follows an `@`."""
    on, typed = _commentable_in(request), folded(request.GET.get("q", ""))
    others = other_members(on.here, on.space_id)
    found = [each for each in others if typed in folded(each.username)]
    found.sort(key=lambda member: not folded(member.username).startswith(typed))
    return render(request, "comments/people.html", {"people": found[:_SUGGESTIONS]})


def _writer(request: UserRequest) -> Viewer:
    """Its request key gets a receipt. In the log, it would outdate the writer's cached pages."""
    viewer = request.viewer
    allowances.spend(viewer.user_id)
    if viewer.request_key:
        viewer.request_key = viewer.request_key._replace(made_at=None)
    return viewer


def _redrawn(request: UserRequest, comment_id: str) -> HttpResponse:
    return _one_comment(request, comment_id) if request.htmx else saved(request)


def _one_comment(request: UserRequest, comment_id: str) -> HttpResponse:
    thread, comment = Thread.holding(request.viewer, comment_id)
    context = _common(thread.on) | {"row": _rows(thread, [comment])[0]}
    return render(request, "comments/comment.html", context)


def _item_in(request: UserRequest) -> CommentedItem:
    return CommentedItem.checked(type=request.GET.get("type", ""), id=request.GET.get("id", ""))


def _commentable_in(request: UserRequest) -> Commentable:
    item = _item_in(request)
    return commentable_anywhere(request.viewer, item.id, item.type)


def _common(on: Commentable, part: str = "") -> dict[str, Any]:
    return {
        "part": part,
        "in_part": f"&{urlencode({'part': part})}" if part else "",
        "viewer": on.here.whole,
        "on": on,
        "about": urlencode({"type": on.item.TYPE, "id": on.item.id}),
    }


def _page_context(
    on: Commentable, thread: Thread | None, cursor: str | None, part: str
) -> dict[str, Any]:
    if part:
        on.part_label(part)
    if thread is None:
        return _common(on, part) | {"rows": [], "count": 0, "stamp": "", "earlier": None}
    page = thread.page(Paging(cursor, _EARLIER_PAGE_SIZE if cursor else PAGE_SIZE), part)
    return _common(on, part) | {
        "rows": _rows(thread, page.items),
        "count": 0 if part else thread.count,
        "stamp": thread.tally.stamp,
        "earlier": page.next,
    }


def _rows(thread: Thread, comments: Sequence[Comment]) -> list[ShownComment]:
    own = thread.own_reactions(comments)
    return [
        ShownComment(comment, html, own.get(comment.id, ()), _part_label(thread.on, comment))
        for comment, html in zip(comments, rendered(thread.on, comments), strict=True)
    ]


def _part_label(on: Commentable, comment: Comment) -> str:
    """An import can bring a comment on a part that its item does not have."""
    with suppress(InvalidInput):
        return on.part_label(comment.part) if comment.part else ""
    return comment.part

"""Comments and reactions, in the API."""

from django.http import HttpResponse
from ninja import Query, Router

from nexus_site.api.requests import ApiRequest, Body, PageParams, expected_version
from nexus_site.api.responses import PageOf, created, listed, no_content, whole
from nexus_site.core.paging import Listing
from nexus_site.features.comments import actions
from nexus_site.features.comments.access import commentable_anywhere
from nexus_site.features.comments.comment import Comment, CommentedItem
from nexus_site.features.comments.text import as_shown
from nexus_site.features.comments.threads import Thread
from nexus_site.lib.errors import AlreadyDone

router = Router(tags=["comments"], by_alias=True)


class CommentListParams(PageParams):
    about_id: str
    part: str = ""


class NewCommentBody(Body):
    about: CommentedItem
    body: str
    part: str = ""


class CommentChangesBody(Body):
    body: str = ""


@router.get("comments", response=PageOf[Comment])
def list_comments(request: ApiRequest, params: Query[CommentListParams]) -> HttpResponse:
    """One item's, newest first."""
    on = commentable_anywhere(request.viewer, params.about_id)
    if params.part:
        on.part_label(params.part)
    thread = Thread.of(on)
    if thread is None:
        return listed(Listing([]))
    page = thread.page(params.paging, params.part)
    return listed(Listing([as_shown(thread.on, each) for each in page.items], page.next))


@router.post("comments", response={201: Comment})
def create_comment(request: ApiRequest, body: NewCommentBody) -> HttpResponse:
    try:
        return created(actions.add_comment(request.viewer, body.about, body.body, body.part))
    except AlreadyDone as done:
        # The usual replay finds its entity by its kind, and a comment has none.
        return created(actions.get_comment(request.viewer, done.entity_id or ""))


@router.get("comments/{comment_id}", response=Comment)
def read_comment(request: ApiRequest, comment_id: str) -> HttpResponse:
    return whole(actions.get_comment(request.viewer, comment_id))


@router.patch("comments/{comment_id}", response=Comment)
def edit_comment(request: ApiRequest, comment_id: str, body: CommentChangesBody) -> HttpResponse:
    """For its author only."""
    viewer = request.viewer
    text = body.body if body.given else actions.get_comment(viewer, comment_id).body
    return whole(actions.edit_comment(viewer, comment_id, text, expected_version(request)))


@router.delete("comments/{comment_id}", response={204: None})
def delete_comment(request: ApiRequest, comment_id: str) -> HttpResponse:
    """For its author, or an owner. It does not go to the trash."""
    actions.delete_comment(request.viewer, comment_id, expected_version(request))
    return no_content()


@router.put("comments/{comment_id}/reactions/{emoji}", response=Comment)
def add_reaction(request: ApiRequest, comment_id: str, emoji: str) -> HttpResponse:
    """It is harmless to repeat."""
    return whole(actions.react(request.viewer, comment_id, emoji))


@router.delete("comments/{comment_id}/reactions/{emoji}", response={204: None})
def remove_reaction(request: ApiRequest, comment_id: str, emoji: str) -> HttpResponse:
    actions.react(request.viewer, comment_id, emoji, is_on=False)
    return no_content()

"""The reader of one discussion: an outline, whose bodies load as they come into view."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import islice
from typing import Any, NamedTuple

from django.http import HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from markupsafe import Markup

from mail_app.links.backlinks import backlinks_of
from mail_app.mailing_list import MailingList
from mail_app.parsing import parse_message
from mail_app.reading.bodies import render_body
from mail_app.reading.interests import Attention, MailInterests, note_viewed, set_attention
from mail_app.reading.marks import ReadMarks, mark
from mail_app.reading.overview import message_url
from mail_app.reading.replying import reply_url
from mail_app.reading.review_comments import ReplyText
from mail_app.reading.summaries import MIN_MESSAGES, DiscussionSummary, summarise_discussion
from mail_app.series.reading import series_in
from mail_app.store import reading
from mail_app.store.rows import Discussion, Posting, ThreadNode
from mail_app.views.forms import AttentionForm
from mail_app.views.frame import frame
from nexus_site.core.viewer import Viewer
from nexus_site.features.assistant.asking import ask, unsettled_request
from nexus_site.features.assistant.server import is_model_on
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.web.forms import cleaned
from nexus_site.web.pages import render_page, render_panel, saved
from nexus_site.web.rendering import render_html
from nexus_site.web.request import UserRequest

BODIES_AT_ONCE = 10
_BODIES_WITH_THE_PAGE = 3
_REPLIES_IN_PLACE = 40
# The stylesheet indents this far.
_DEEPEST = 8
_REPLY_PREFIX = re.compile(r"^(?:(?:re|aw|sv): *){1,9}", re.IGNORECASE)
_HAS_HUNK = re.compile(r"^@@ -", re.MULTILINE)
_SAID = {
    Attention.NONE: "Neither followed nor muted",
    Attention.NOTIFY: "Following: new mail will notify you",
    Attention.DIGEST: "Following in your daily digest",
    Attention.MUTED: "Muted",
}


class ReaderRow(NamedTuple):
    posting: Posting
    parent: Posting | None
    depth: int
    # Whether it is the first of the answers to a message that the list lacks.
    follows_gap: bool
    # It is empty where it only repeats the subject of the message that it answers.
    subject: str
    is_unread: bool


@require_safe
def read_discussion(request: UserRequest, mailing_list_id: str, discussion_id: str) -> HttpResponse:
    """`?m=` names the message to begin at. A notification opens the discussion as a panel."""
    viewer = request.viewer
    mailing_list, discussion = discussion_in(viewer, mailing_list_id, discussion_id)
    nodes = reading.outline(mailing_list, discussion)
    marks = ReadMarks.of(viewer, mailing_list, [discussion])
    rows = list(_rows(nodes, discussion, marks))
    keys, unread = [it.posting.key for it in rows], [it.posting.key for it in rows if it.is_unread]
    start = request.GET["m"] if request.GET.get("m") in keys else (unread or keys)[0]
    first = keys[keys.index(start) :][:_BODIES_WITH_THE_PAGE]
    context: dict[str, Any] = {
        "mailing_list": mailing_list,
        "discussion": discussion,
        "rows": rows,
        "start": start,
        "unread_count": len(unread),
        "bodies": bodies_of(viewer, mailing_list, nodes, first),
    }
    if request.htmx.target == "panel":
        return render_panel(request, "mail/discussion_panel.html", context, behind=request.path)
    note_viewed(viewer, mailing_list, discussion)
    context |= frame(request, mailing_list, "discussions") | {
        "attention": MailInterests.of(viewer, mailing_list).attention_to(discussion),
        "series": series_in(mailing_list, [discussion.key]),
        "backlinks": backlinks_of(viewer, mailing_list, keys),
        **_summary(viewer, mailing_list, discussion),
    }
    return render_page(request, "mail/discussion.html", context)


@require_safe
def read_bodies(request: UserRequest, mailing_list_id: str, discussion_id: str) -> HttpResponse:
    """The markup of each message that an `m` names, by its key."""
    mailing_list, discussion = discussion_in(request.viewer, mailing_list_id, discussion_id)
    if len(keys := request.GET.getlist("m")) > BODIES_AT_ONCE:
        raise InvalidInput(f"Ask for at most {BODIES_AT_ONCE} messages at once.")
    nodes = reading.outline(mailing_list, discussion)
    return JsonResponse(bodies_of(request.viewer, mailing_list, nodes, keys))


@require_safe
def download_message(
    request: UserRequest, mailing_list_id: str, discussion_id: str
) -> HttpResponse:
    """The bytes that arrived, of the message whose key the id ends in."""
    mailing_list, _ = discussion_in(request.viewer, mailing_list_id, discussion_id)
    key = discussion_id.rpartition("-")[2]
    if (raw := reading.raw_messages(mailing_list, [key]).get(key)) is None:
        raise NotFound("This message has not arrived.")
    disposition = {"Content-Disposition": f'attachment; filename="{key}.eml"'}
    return HttpResponse(raw, content_type="application/octet-stream", headers=disposition)


@require_POST
def mark_messages(request: UserRequest, mailing_list_id: str, discussion_id: str) -> HttpResponse:
    """Each `serial` becomes read, or with `unread` unread."""
    mailing_list, discussion = discussion_in(request.viewer, mailing_list_id, discussion_id)
    named = set(request.POST.get("serials", "").split())
    serials = [each for each in discussion.serials if str(each) in named]
    mark(request.viewer, mailing_list, serials, is_read="unread" not in request.POST)
    return HttpResponse(status=204)


@require_POST
def choose_attention(
    request: UserRequest, mailing_list_id: str, discussion_id: str
) -> HttpResponse:
    mailing_list, discussion = discussion_in(request.viewer, mailing_list_id, discussion_id)
    attention = cleaned(AttentionForm(request.POST))["attention"]
    set_attention(request.viewer, mailing_list, discussion, attention)
    return saved(request, _SAID[attention])


@require_POST
def summarise(request: UserRequest, mailing_list_id: str, discussion_id: str) -> HttpResponse:
    _, discussion = discussion_in(request.viewer, mailing_list_id, discussion_id)
    ask(request.viewer, summarise_discussion, subject_id=discussion.id)
    return saved(request)


def discussion_in(
    viewer: Viewer, mailing_list_id: str, discussion_id: str
) -> tuple[MailingList, Discussion]:
    if discussion_id.rpartition("-")[0] != mailing_list_id:
        raise NotFound
    return reading.get_discussion(viewer, discussion_id)


def bodies_of(
    viewer: Viewer, mailing_list: MailingList, nodes: Sequence[ThreadNode], keys: Collection[str]
) -> dict[str, Markup]:
    places = {node.posting.key: at for at, node in enumerate(nodes) if node.posting.key in keys}
    bodies = {}
    for key, raw, _ in reading.stored_messages(mailing_list, places):
        message = parse_message(raw)
        is_patch = bool(_HAS_HUNK.search(message.body))
        replies = replies_to(mailing_list, nodes[places[key] :]) if is_patch else ()
        context = {
            "viewer": viewer,
            "list_id": mailing_list.id,
            "key": key,
            "message": message,
            "is_patch": is_patch,
            "body": render_body(message.body, replies),
            "reply_url": reply_url(message),
        }
        bodies[key] = Markup(render_html("mail/message.html", context))
    return bodies


def replies_to(mailing_list: MailingList, nodes: Sequence[ThreadNode]) -> Iterator[ReplyText]:
    """To the first of the nodes, which are in thread order. Further patches are no replies."""
    generations, postings = {nodes[0].posting.key: 0}, {}
    for posting, parent, *_ in nodes[1:]:
        is_reply = parent and _plain(posting.subject) == _plain(parent.subject)
        if (
            parent
            and parent.key in generations
            and (is_reply or _REPLY_PREFIX.match(posting.subject))
        ):
            generations[posting.key], postings[posting.key] = generations[parent.key] + 1, posting
    for key, raw, _ in reading.stored_messages(mailing_list, islice(postings, _REPLIES_IN_PLACE)):
        url = message_url(mailing_list.id, key)
        yield ReplyText(postings[key].author, url, parse_message(raw).body, generations[key])


def _rows(
    nodes: Sequence[ThreadNode], discussion: Discussion, marks: ReadMarks
) -> Iterator[ReaderRow]:
    depths: dict[str, int] = {}
    # By parent: the missing message that its latest child answers.
    gaps: dict[str, str | None] = {}
    for posting, parent, _, has_missing_parent in nodes:
        above = parent.key if parent else ""
        gap = posting.ancestors[0] if has_missing_parent else None
        follows_gap, gaps[above] = gap is not None and gap != gaps.get(above), gap
        depth = depths[posting.key] = depths.get(above, -1) + 1 + has_missing_parent
        is_repeated = _plain(posting.subject) == _plain((parent or discussion).subject)
        subject = "" if is_repeated else posting.subject
        is_unread = marks.is_unread(posting.serial)
        yield ReaderRow(posting, parent, min(depth, _DEEPEST), follows_gap, subject, is_unread)


def _plain(subject: str) -> str:
    return _REPLY_PREFIX.sub("", subject)


def _summary(viewer: Viewer, mailing_list: MailingList, discussion: Discussion) -> dict[str, Any]:
    if not (discussion.message_count >= MIN_MESSAGES and is_model_on(viewer)):
        return {"summary": None}
    return {
        "summary": DiscussionSummary.read(DiscussionSummary.key(viewer, mailing_list, discussion)),
        "model_request": unsettled_request(viewer, summarise_discussion, discussion.id),
    }

"""What is each reader's own, links, and a list's archive in the API."""

from django.http import HttpResponse
from ninja import Router

from mail_app.archives.following import THREAD_JOB, fetch_now, fetch_thread
from mail_app.archives.state import ArchiveState
from mail_app.links.kind import mail_link_kind
from mail_app.links.mail_link import MailLink, MailSubject, link_as_reader
from mail_app.links.subjects import subject_named
from mail_app.mailing_list import mailing_lists
from mail_app.reading.interests import Attention, set_attention
from mail_app.reading.marks import mark
from mail_app.reading.summaries import DiscussionSummary, SummaryPoint, summarise_discussion
from mail_app.store.reading import get_discussion
from mail_app.store.rows import message_key
from nexus_site.api.item_routes import add_item_routes
from nexus_site.api.requests import ApiRequest, Body
from nexus_site.api.responses import as_json, created, no_content
from nexus_site.core.entity import Value
from nexus_site.core.jobs import Job, JobStatus, jobs
from nexus_site.features.assistant.asking import ModelRequest, ask
from nexus_site.lib.errors import NotFound
from nexus_site.lib.fields import Instant

router = Router(tags=["mailing-lists"], by_alias=True)


class DiscussionMarksBody(Body):
    is_read: bool | None = None
    attention: Attention | None = None


class MailLinkBody(Body):
    title: str = ""


class LinkSubjectBody(Body):
    about: MailSubject = MailSubject.DISCUSSION
    message_id: str = ""


class ThreadFetchBody(Body):
    url: str = ""


class SentArchive(Value):
    is_fetching: bool
    checked_at: Instant | None
    next_at: Instant | None
    problem: str


class SentThreadFetch(Value):
    id: str
    status: JobStatus
    created: int
    problems: tuple[str, ...]


class SentSummary(Value):
    points: tuple[SummaryPoint, ...]
    message_count: int


@router.patch("discussions/{discussion_id}/marks", response={204: None})
def mark_discussion(
    request: ApiRequest, discussion_id: str, body: DiscussionMarksBody
) -> HttpResponse:
    """For the caller alone, so a member who may only view can do it too."""
    mailing_list, discussion = get_discussion(request.viewer, discussion_id)
    if body.attention is not None:
        set_attention(request.viewer, mailing_list, discussion, body.attention)
    if body.is_read is not None:
        mark(request.viewer, mailing_list, discussion.serials, is_read=body.is_read)
    return no_content()


@router.post("discussions/{discussion_id}/link", response={201: MailLink})
def link_discussion(
    request: ApiRequest, discussion_id: str, body: LinkSubjectBody | None = None
) -> HttpResponse:
    """The item that stands for it in links. A series or a patch is named by a `messageId`."""
    mailing_list, discussion = get_discussion(request.viewer, discussion_id)
    body = body or LinkSubjectBody()
    key = message_key(body.message_id or discussion.root_message_id)
    subject = subject_named(mailing_list, body.about, key)
    return created(link_as_reader(request.viewer, mailing_list, *subject))


add_item_routes(router, mail_link_kind, MailLinkBody, "read", "edit", "delete")


@router.get("discussions/{discussion_id}/summary", response=SentSummary)
def read_discussion_summary(request: ApiRequest, discussion_id: str) -> HttpResponse:
    """It has no points until one has been asked for and made."""
    key = DiscussionSummary.key(request.viewer, *get_discussion(request.viewer, discussion_id))
    return as_json(SentSummary.checked(**dict(DiscussionSummary.read(key))))


@router.post("discussions/{discussion_id}/summary", response={202: ModelRequest})
def ask_for_discussion_summary(request: ApiRequest, discussion_id: str) -> HttpResponse:
    _, discussion = get_discussion(request.viewer, discussion_id)
    return as_json(ask(request.viewer, summarise_discussion, subject_id=discussion.id), status=202)


@router.get("mailing-lists/{mailing_list_id}/archive", response=SentArchive)
def read_archive(request: ApiRequest, mailing_list_id: str) -> HttpResponse:
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    state = ArchiveState.of(mailing_list) if mailing_list.archive_url else ArchiveState()
    return as_json(_sent_archive(state))


@router.post("mailing-lists/{mailing_list_id}/archive", response={202: SentArchive})
def fetch_archive_now(request: ApiRequest, mailing_list_id: str) -> HttpResponse:
    """429 while the archive has asked to be left alone."""
    return as_json(_sent_archive(fetch_now(request.viewer, mailing_list_id)), status=202)


@router.post("mailing-lists/{mailing_list_id}/fetches", response={202: SentThreadFetch})
def start_thread_fetch(
    request: ApiRequest, mailing_list_id: str, body: ThreadFetchBody
) -> HttpResponse:
    """Fetches the thread of the message at that address, from any public-inbox archive."""
    return as_json(_sent_fetch(fetch_thread(request.viewer, mailing_list_id, body.url)), status=202)


@router.get("mail-fetches/{fetch_id}", response=SentThreadFetch)
def read_thread_fetch(request: ApiRequest, fetch_id: str) -> HttpResponse:
    job = jobs.get(request.viewer, fetch_id)
    if job.name != THREAD_JOB:
        raise NotFound
    return as_json(_sent_fetch(job))


def _sent_archive(state: ArchiveState) -> SentArchive:
    return SentArchive.checked(**dict(state) | {"is_fetching": state.is_busy})


def _sent_fetch(job: Job) -> SentThreadFetch:
    return SentThreadFetch.checked(**dict(job))

"""The page of all mailing lists, and the panel, the form and the archive of one."""

from datetime import timedelta
from itertools import chain
from typing import Any
from urllib.parse import urlsplit

from django.http import HttpResponse
from django.shortcuts import render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from mail_app.archives.addresses import archive_address
from mail_app.archives.following import THREAD_JOB, fetch_now, fetch_thread
from mail_app.archives.state import ArchiveState
from mail_app.kind import mailing_list_kind
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.reading.interests import recently_viewed
from mail_app.reading.overview import as_seen, followed_with_news, message_url
from mail_app.store.reading import tally
from mail_app.views.forms import EditMailingListForm, MailingListForm, ThreadAddressForm
from nexus_site.core.items import create_item, delete_item, edit_item
from nexus_site.core.jobs import JobStatus, jobs
from nexus_site.core.space import Space
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import NotFound
from nexus_site.web.pages import render_dialog, render_page, render_panel, saved
from nexus_site.web.request import UserRequest
from nexus_site.web.shared_look import require_editor
from nexus_site.web.space_sections import SpaceSection

_FIRST_FETCH = timedelta(days=30)
_RECENT_OF_A_LIST, _LISTS_WITH_RECENT = 4, 5


@require_safe
def show_lists(request: UserRequest) -> HttpResponse:
    viewer = request.viewer
    lists = sorted(mailing_lists.short_list(viewer), key=lambda each: each.title.casefold())
    states = ArchiveState.read_many([ArchiveState.key(each) for each in lists])
    recent = (
        as_seen(viewer, each, recently_viewed(viewer, each)[:_RECENT_OF_A_LIST])
        for each in lists[:_LISTS_WITH_RECENT]
    )
    context = {
        "lists": [
            (each, tally(each), state.for_source_of(each))
            for each, state in zip(lists, states, strict=True)
        ],
        "news": followed_with_news(viewer),
        "recent": list(chain.from_iterable(recent)),
    }
    return render_page(request, "mail/lists.html", context)


@require_safe
def show_news(request: UserRequest) -> HttpResponse:
    """The followed discussions that have unread mail, which is where a digest leads."""
    context = {"news": followed_with_news(request.viewer)}
    return render_panel(request, "mail/news.html", context, behind=reverse("mail:lists"))


@require_safe
def read_list(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    context = {
        "mailing_list": mailing_list,
        "tally": tally(mailing_list),
        "remarks": ArchiveState.of(mailing_list).remarks,
    }
    return render_panel(request, "mail/list_panel.html", context, behind=_page(mailing_list_id))


@require_http_methods(["GET", "POST"])
def new_list(request: UserRequest) -> HttpResponse:
    initial = {"archive_since": request.viewer.today - _FIRST_FETCH}
    form = MailingListForm(request.POST or None, initial=initial)
    if form.is_valid():
        with form.catching_refusals():
            fields = form.cleaned_data
            if url := fields["archive_url"]:
                parts = urlsplit(archive_address(url))
                name = parts.path.strip("/").rpartition("/")[2] or parts.hostname
                fields["title"] = fields["title"] or name
            made = create_item(request.viewer, mailing_list_kind, **fields)
            return saved(request, "Mailing list added", undo=True, page=_page(made.id))
    context = {"mailing_list": None, "form": form}
    return render_panel(request, "mail/list_form.html", context, behind=reverse("mail:lists"))


@require_http_methods(["GET", "POST"])
def edit_list(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    viewer, read_url = request.viewer, reverse("mail:list", args=[mailing_list_id])
    item = mailing_lists.get(viewer, mailing_list_id)
    require_editor(viewer, item)
    form = EditMailingListForm(request.POST or None, initial=dict(item), version=item.version)
    if form.is_valid():
        with form.catching_refusals():
            edit_item(viewer, mailing_list_kind, item.id, item.version, **form.changes)
            return saved(request, "Mailing list saved", undo=True, panel=read_url)
    context = {"mailing_list": item, "form": form, "read_url": read_url}
    return render_panel(request, "mail/list_form.html", context, behind=_page(item.id))


@require_POST
def delete_list(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    delete_item(request.viewer, mailing_list_kind, mailing_list_id)
    return saved(request, "Mailing list deleted", undo=True, page=reverse("mail:lists"))


@require_http_methods(["GET", "POST"])
def archive_status(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    """A page polls this, and is refreshed when mail has come or a fetch has begun or ended."""
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    if request.method == "POST":
        fetch_now(request.viewer, mailing_list_id)
        return saved(request)
    archive, head = ArchiveState.of(mailing_list), tally(mailing_list)
    context = {
        "viewer": request.viewer,
        "mailing_list": mailing_list,
        "can_edit": request.viewer.can_edit(mailing_list),
        "archive": archive,
        "tally": head,
    }
    response = render(request, "mail/archive_status.html", context)
    if request.GET.get("shown") != f"{head.serial}-{archive.is_busy}":
        response["HX-Trigger"] = "nexus:refresh"
    return response


@require_http_methods(["GET", "POST"])
def ask_for_thread(request: UserRequest, mailing_list_id: str) -> HttpResponse:
    mailing_list = mailing_lists.get(request.viewer, mailing_list_id)
    require_editor(request.viewer, mailing_list)
    form, job = ThreadAddressForm(request.POST or None), None
    if job_id := request.GET.get("job"):
        job = jobs.get(request.viewer, job_id)
        if job.name != THREAD_JOB:
            raise NotFound
        if job.status is JobStatus.DONE:
            added = f"{job.created} new message{pluralize(job.created)}"
            url = message_url(job.params["mailing_list_id"], job.checkpoint["key"])
            return saved(request, f"Thread fetched: {added}", page=url)
        form = ThreadAddressForm(initial={"url": job.params["url"]})
    elif form.is_valid():
        with form.catching_refusals():
            job = fetch_thread(request.viewer, mailing_list_id, form.cleaned_data["url"])
    context = {"mailing_list": mailing_list, "form": form, "job": job}
    return render_dialog(request, "mail/fetch_thread.html", context, behind=_page(mailing_list_id))


def _in_space(viewer: Viewer, space: Space) -> dict[str, Any] | None:
    if not viewer.count(MailingList.TYPE):
        return None
    lists = [each for each in mailing_lists.short_list(viewer) if each.space_id == space.id]
    return {"lists": sorted(lists, key=lambda each: each.title.casefold())} if lists else None


# It comes early, since a space that was made to share a list holds nothing else.
SPACE_SECTION = SpaceSection("mail/space_section.html", 9, _in_space)


def _page(mailing_list_id: str) -> str:
    return reverse("mail:discussions", args=[mailing_list_id])

"""Copying a link to mail, and the panel that such a link opens."""

from django.http import HttpResponse, JsonResponse
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from mail_app.links.kind import mail_link_kind
from mail_app.links.mail_link import MailSubject, link_as_reader, mail_links
from mail_app.links.subjects import subject_named
from mail_app.mailing_list import mailing_lists
from mail_app.reading.overview import discussion_url, message_url
from mail_app.store import reading
from mail_app.views.reader import bodies_of, discussion_in
from mail_app.views.series import series_url
from nexus_site.core.items import delete_item
from nexus_site.features.links.syntax import link_text
from nexus_site.web.pages import render_panel, saved
from nexus_site.web.request import UserRequest


@require_POST
def make_link(request: UserRequest, mailing_list_id: str, discussion_id: str) -> HttpResponse:
    """Answers with the text that links to it from a note. The id ends in the key of what it is."""
    viewer = request.viewer
    mailing_list, _ = discussion_in(viewer, mailing_list_id, discussion_id)
    about, key = request.POST.get("about", MailSubject.DISCUSSION), discussion_id.rpartition("-")[2]
    link = link_as_reader(viewer, mailing_list, *subject_named(mailing_list, about, key))
    return JsonResponse({"text": link_text(mail_link_kind.reference(viewer, link))})


@require_safe
def read_link(request: UserRequest, mail_id: str) -> HttpResponse:
    viewer = request.viewer
    link = mail_links.get(viewer, mail_id)
    mailing_list = mailing_lists.get(viewer, link.mailing_list_id)
    discussion = reading.find_discussions(mailing_list, [link.key]).get(link.key)
    nodes = reading.outline(mailing_list, discussion) if discussion else []
    urls = {
        MailSubject.DISCUSSION: discussion_url(mailing_list.id, link.key),
        MailSubject.PATCH: message_url(mailing_list.id, link.key),
        MailSubject.SERIES: series_url(mailing_list, link.key),
    }
    context = {
        "link": link,
        "mailing_list": mailing_list,
        "discussion": discussion,
        "url": urls[link.about],
        "body": bodies_of(viewer, mailing_list, nodes, [link.key]).get(link.key),
    }
    behind = urls[link.about] if discussion else reverse("mail:discussions", args=[mailing_list.id])
    return render_panel(request, "mail/link_panel.html", context, behind=behind)


@require_POST
def delete_link(request: UserRequest, mail_id: str) -> HttpResponse:
    delete_item(request.viewer, mail_link_kind, mail_id)
    return saved(request, "Link deleted. Its mail can expire again", undo=True, close_panel=True)

"""Offers the discussions that a person has lately viewed, wherever they choose a link."""

from collections.abc import Iterator

from mail_app.links.mail_link import MailLink, MailSubject, new_link
from mail_app.mailing_list import mailing_lists
from mail_app.reading.interests import recently_viewed
from mail_app.store.rows import message_key
from nexus_site.core.viewer import Viewer

_MOST_LISTS = 10


def offered_links(viewer: Viewer) -> Iterator[MailLink]:
    if not viewer.count(mailing_lists.entity_class.TYPE):
        return
    lists = [each for each in mailing_lists.short_list(viewer.committed) if viewer.can_edit(each)]
    for mailing_list in lists[:_MOST_LISTS]:
        for each in recently_viewed(viewer, mailing_list):
            key, root_id = message_key(each.root_message_id), each.root_message_id
            link = new_link(mailing_list, MailSubject.DISCUSSION, key, each.subject, root_id)
            yield link.changed(shared_space_id=mailing_list.shared_space_id)

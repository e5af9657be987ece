"""Finds what a link is to stand for, from the key of one of its messages."""

from typing import NamedTuple

from mail_app.links.mail_link import MailSubject
from mail_app.mailing_list import MailingList
from mail_app.store.reading import find_discussions, postings_of
from mail_app.store.rows import message_key
from nexus_site.lib.errors import InvalidInput, NotFound


class LinkSubject(NamedTuple):
    about: MailSubject
    key: str
    title: str
    message_id: str


def subject_named(mailing_list: MailingList, about: str, key: str) -> LinkSubject:
    if about not in list(MailSubject):
        raise InvalidInput("A link is to a discussion, a series or a patch.", "about")
    discussion = find_discussions(mailing_list, [key]).get(key)
    if discussion is None:
        raise NotFound("This discussion does not exist, or has expired.")
    if about == MailSubject.DISCUSSION:
        key = message_key(discussion.root_message_id)
    for posting in postings_of(mailing_list, [discussion])[discussion.key]:
        if posting.key == key:
            return LinkSubject(MailSubject(about), key, posting.subject, posting.message_id)
    raise NotFound("This message has not arrived.")

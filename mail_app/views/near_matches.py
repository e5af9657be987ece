"""Discussions are filed by whole names, and people type parts of them."""

from mail_app.mailing_list import MailingList
from mail_app.maintainers.stored import subsystems_of
from mail_app.store import reading
from nexus_site.core.paging import Paging

_MOST = 12
_DISCUSSIONS_SEARCHED = 200


def subsystems_like(mailing_list: MailingList, text: str) -> list[str]:
    """The one of that name, or else those that the words, a person or a path suggest."""
    index = subsystems_of(mailing_list)
    if named := index.named(text):
        return [named.name]
    return [each.name for each in index.search(text)[:_MOST]]


def authors_like(mailing_list: MailingList, text: str) -> list[str]:
    """Among those who began the latest discussions, or wrote last in them."""
    words = text.casefold().split()
    latest = reading.discussions(mailing_list, Paging(None, _DISCUSSIONS_SEARCHED)).items
    people = [(it.author_name or it.author_address, it.author_address) for it in latest]
    people += ((it.last_author_name, "") for it in latest)
    names = (
        name
        for name, address in people
        if name and all(word in f"{name} {address}".casefold() for word in words)
    )
    return list(dict.fromkeys(names))[:_MOST]

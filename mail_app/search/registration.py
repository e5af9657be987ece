"""Puts mail in the site's search."""

from mail_app.search.finding import MailSearch
from mail_app.search.index import forget_index
from mail_app.store.erasing import mail_erased
from nexus_site.reads.search.sources import add_search_source


def register_search() -> None:
    add_search_source(MailSearch())
    mail_erased.connect(forget_index)

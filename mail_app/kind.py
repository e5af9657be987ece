"""What the rest of Nexus needs to know about mailing lists."""

from typing import Any

from mail_app.links.mail_link import mail_links
from mail_app.mailing_list import MAX_MAILING_LISTS, MailingList, mailing_lists
from mail_app.store.erasing import erase_purged
from mail_app.store.quota import refuse_if_full
from mail_app.store.reading import tally
from nexus_site.core.capabilities import (
    Actions,
    Alerts,
    Moving,
    PaletteCommand,
    Search,
    Searchable,
    Trash,
)
from nexus_site.core.kinds import Kind
from nexus_site.core.use_case import in_chunks, use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput


@use_case
def create_mailing_list(work: Work, /, **fields: Any) -> MailingList:
    mailing_list = MailingList.checked(**fields)
    refuse_past_limit(work.destination_of(mailing_list))
    return work.save(mailing_list)


def refuse_past_limit(here: Work) -> None:
    if here.revision.count(MailingList.TYPE) >= MAX_MAILING_LISTS:
        raise InvalidInput(f"You or a space can have at most {MAX_MAILING_LISTS} mailing lists.")


def _erase(here: Viewer, list_id: str) -> None:
    links = [each for each in mail_links.every(here) if each.mailing_list_id == list_id]
    in_chunks(here, links, Work.delete)
    erase_purged(here, list_id)


def _check_room(destination: Work, mailing_list: MailingList) -> None:
    if size := tally(mailing_list).size:
        refuse_if_full(destination.committed, 0, size)


def _moved(home: Work, destination: Work, mailing_list: MailingList) -> None:
    _check_room(destination, mailing_list)


mailing_list_kind = Kind(
    mailing_lists,
    icon="messages-square",
    app="mail",
    route="mail:list",
    commands=(PaletteCommand("New mailing list", "plus", "mail:new", 82, "panel"),),
    alerts=Alerts("mail/alert.html"),
    actions=Actions(create=create_mailing_list),
    trash=Trash(on_purged=_erase),
    moving=Moving(on_moved=_moved, check_room=_check_room, can_be_shared_alone=True),
    search=Search(lambda each: Searchable(each.title, "", each.updated_at)),
)

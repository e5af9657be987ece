"""Joins the pages, the readers' own state, links and archives to the rest of Nexus."""

from mail_app.archives.following import ArchiveHook
from mail_app.kind import mailing_list_kind
from mail_app.links.kind import mail_link_kind
from mail_app.links.mail_link import linked_message_ids
from mail_app.reading.erasing import erase_own_rows
from mail_app.reading.notifying import note_arrivals
from mail_app.reading.offers import offered_links
from mail_app.reading.summaries import summarise_discussion
from mail_app.store.erasing import mail_erased
from mail_app.store.hooks import add_keeper, mail_arrived
from nexus_site.core import kinds
from nexus_site.core.edit import add_commit_hook
from nexus_site.features.assistant.asking import add_model_use
from nexus_site.features.links.offers import add_link_offers
from nexus_site.web.optional_apps import OptionalApp, add_optional_app


def register_reading() -> None:
    kinds.register(mailing_list_kind, mail_link_kind)
    add_optional_app(
        OptionalApp(
            name="mail",
            label="Mailing lists",
            icon=mailing_list_kind.icon,
            description="Follow a list, read its threads, and plan the review of its patches.",
            route="mail:lists",
            order=66,
            stylesheet="css/mail.css",
        )
    )
    add_commit_hook(ArchiveHook())
    add_keeper(linked_message_ids)
    add_link_offers(mail_link_kind.type, offered_links)
    add_model_use(summarise_discussion)
    mail_arrived.connect(note_arrivals)
    mail_erased.connect(erase_own_rows)

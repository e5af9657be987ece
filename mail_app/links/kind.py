"""What the rest of Nexus needs to know about links to mail."""

from collections.abc import Iterator, Sequence

from mail_app.links.mail_link import MailLink, link_id, link_to, mail_links
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.store.rows import message_key
from nexus_site.core.capabilities import History, Moving, Pill, Search, Searchable, Trash
from nexus_site.core.entity import Entity
from nexus_site.core.history_words import Phrase, say, title_words
from nexus_site.core.items import create_item
from nexus_site.core.kinds import Kind, kind_named
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Exporter, Extras, exports
from nexus_site.lib.errors import InvalidInput, NotFound
from nexus_site.lib.fields import Color


def _pill(viewer: Viewer, link: MailLink) -> Pill:
    lists = mailing_lists.short_list(viewer.committed)
    if found := next((each for each in lists if each.id == link.mailing_list_id), None):
        return Pill(f"{link.about.capitalize()} on {found.title}", color=Color.CYAN)
    raise NotFound


def _words(viewer: Viewer, before: MailLink, after: MailLink) -> Iterator[Phrase]:
    yield from title_words(before.title, after.title)
    # Choosing the same state again brings a superseded series back.
    is_revived = after.state_outlasts_revision and not before.state_outlasts_revision
    if before.state is not after.state or is_revived:
        yield say("Marked as {}", after.state.label.lower())


def _going_along(home: Viewer, moving: Sequence[Entity]) -> list[str]:
    list_ids = {each.id for each in moving if isinstance(each, MailingList)}
    every = mail_links.every(home) if list_ids else ()
    return [each.id for each in every if each.mailing_list_id in list_ids]


def _example(viewer: Viewer) -> MailLink:
    mailing_list = create_item(viewer, kind_named(MailingList.TYPE), title="Pumps")
    message_id = "first@lists.example"
    key = message_key(message_id)
    return link_to(viewer, mailing_list, "discussion", key, "Example", message_id)


mail_link_kind = Kind(
    mail_links,
    label="Mail link",
    icon="mail",
    route="mail:link",
    is_byproduct=True,
    pill=_pill,
    example=_example,
    history=History(_words),
    trash=Trash(containers=lambda link: link.holders),
    moving=Moving(
        following=_going_along, obstacle=lambda viewer, link: "a part of its mailing list"
    ),
    search=Search(
        lambda link: Searchable(link.title, "", link.updated_at, container=link.mailing_list_id),
        live_containers=lambda viewer: [each.id for each in mailing_lists.short_list(viewer)],
    ),
)


@exports(MailLink)
class MailLinkExporter(Exporter[MailLink]):
    order = 72

    def items(self, viewer: Viewer) -> Iterator[MailLink]:
        """Without those whose list is in the trash."""
        list_ids = {each.id for each in mailing_lists.every(viewer)}
        links = (each for each in super().items(viewer) if each.mailing_list_id in list_ids)
        # Their ids are digests, and so say nothing of their age.
        return iter(sorted(links, key=lambda each: (each.created_at, each.about, each.key)))

    def on_import(self, work: Work, entity: MailLink, extras: Extras) -> MailLink:
        if not mailing_lists.find(work, entity.mailing_list_id):
            raise InvalidInput("Its mailing list is missing.")
        return entity.changed(id=link_id(entity.mailing_list_id, entity.about, entity.key))

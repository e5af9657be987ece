"""A mailing list leaves in an export with its mail as an mbox, and comes back from that."""

from collections.abc import Iterator
from itertools import islice

from mail_app.mailing_list import MAX_MAILING_LISTS, MailingList, mailing_lists, new_store_id
from mail_app.maintainers.stored import store_subsystems, subsystems_of
from mail_app.maintainers.subsystems import (
    MAX_MAINTAINERS_BYTES,
    maintainers_text,
    parse_maintainers,
)
from mail_app.mbox import mbox_entry, split_mbox
from mail_app.series.exporting import import_own_extras, own_extras
from mail_app.series.refiling import refile_some
from mail_app.store.adding import add_messages, in_batches
from mail_app.store.batches import writing
from mail_app.store.reading import every_discussion, outline, stored_messages
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.export.exporter import Document, Export, Exporter, Extras, exports
from nexus_site.features.export.layout import ExportContents
from nexus_site.features.export.tables import Row
from nexus_site.features.imports.records import Ids
from nexus_site.lib.archives import MAX_UNPACKED_BYTES
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.facets import clipped

_READ_TOGETHER = 25


@exports(MailingList)
class MailingListExporter(Exporter[MailingList]):
    # Before whatever stands for its discussions.
    order = 70
    has_contents = True

    def on_export(self, export: Export, entity: MailingList) -> tuple[MailingList, Extras]:
        has_mail = any(every_discussion(entity))
        extras = own_extras(export.viewer, entity)
        if has_mail:
            extras["mbox"] = _path_of(export, entity)
        if subsystems_of(entity).subsystems:
            extras["maintainers"] = _maintainers_path_of(export, entity)
        return entity.changed(store_id="0" * len(entity.store_id)), extras

    def row(self, export: Export, entity: MailingList) -> Row:
        return {"Title": entity.title, "Archive": entity.archive_url, "Created": entity.created_at}

    def documents(self, export: Export) -> Iterator[Document]:
        yield from super().documents(export)
        for each in self.items(export.viewer):
            yield Document(_path_of(export, each), _entries(each))
            if subsystems := subsystems_of(each).subsystems:
                text = maintainers_text(subsystems)
                yield Document(_maintainers_path_of(export, each), [text.encode()])

    def on_import(self, work: Work, entity: MailingList, extras: Extras) -> MailingList:
        self.refuse_past(work, entity, MAX_MAILING_LISTS)
        existing = mailing_lists.find(work, entity.id) if entity.version else None
        return entity.changed(store_id=existing.store_id if existing else new_store_id())

    def import_contents(
        self, viewer: Viewer, job: Job, contents: ExportContents, ids: Ids
    ) -> Iterator[Job]:
        for _, _, item in contents.items_of(self.type):
            extras, list_id = item.get("extras"), ids.of(item["id"])
            path = extras.get("mbox") if isinstance(extras, dict) else None
            mailing_list = mailing_lists.find(viewer.personal, list_id or "")
            if mailing_list and isinstance(extras, dict):
                _import_maintainers(mailing_list, contents, extras.get("maintainers"))
            if mailing_list and isinstance(path, str):
                for job in _import_mbox(viewer, job, mailing_list, contents, path):  # noqa: B020
                    yield job
            if mailing_list and isinstance(extras, dict):
                import_own_extras(viewer, mailing_list, extras, ids)


def _import_maintainers(mailing_list: MailingList, contents: ExportContents, path: object) -> None:
    """Before the mail, which is then filed as it comes. A list that has a file keeps its own."""
    if not (isinstance(path, str) and contents.has(path)) or subsystems_of(mailing_list).subsystems:
        return
    data = contents.archive.read(contents.member(path), 2 * MAX_MAINTAINERS_BYTES)
    subsystems, _ = parse_maintainers(data.decode(errors="replace"))
    with writing(mailing_list) as batch:
        store_subsystems(batch, subsystems)
    after = None
    while after := refile_some(mailing_list, after):
        pass


def _import_mbox(
    viewer: Viewer, job: Job, mailing_list: MailingList, contents: ExportContents, path: str
) -> Iterator[Job]:
    """The checkpoint has the count of messages that have been read, or None once all have."""
    name = f"mail-{mailing_list.id}"
    if (read := job.checkpoint.get(name, 0)) is None:
        return
    try:
        with contents.archive.opened(contents.member(path), MAX_UNPACKED_BYTES) as file:
            for some in in_batches(islice(split_mbox(file), read, None)):
                added = add_messages(viewer, mailing_list, some, is_historic=True)
                read += len(some)
                job = job.changed(checkpoint=job.checkpoint | {name: read})
                yield (job := save_job(viewer, job.with_problems(*added.problems)))
    except InvalidInput as refusal:
        title = clipped(mailing_list.title, 40)
        job = job.with_problems(f"Mail of “{title}” was left out. {refusal.message}")
    yield save_job(viewer, job.changed(checkpoint=job.checkpoint | {name: None}))


def _path_of(export: Export, mailing_list: MailingList) -> str:
    return export.names.give(mailing_list.id, "mail", f"{mailing_list.title}.mbox")


def _maintainers_path_of(export: Export, mailing_list: MailingList) -> str:
    name = f"{mailing_list.title} MAINTAINERS.txt"
    return export.names.give(f"{mailing_list.id} maintainers", "mail", name)


def _entries(mailing_list: MailingList) -> Iterator[bytes]:
    """By discussion and in thread order. One that gains mail meanwhile comes again, at the end."""
    for discussion in every_discussion(mailing_list):
        keys = (node.posting.key for node in outline(mailing_list, discussion))
        while some := list(islice(keys, _READ_TOGETHER)):
            for _, raw, time in stored_messages(mailing_list, some):
                yield mbox_entry(raw, time)

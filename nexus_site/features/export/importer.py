"""Imports Nexus's own export, from its JSON and its files. The open formats are not read."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

from nexus_site.accounts.preferences import change_preferences
from nexus_site.accounts.retries import rerun_on_clash
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.preferences import Preferences
from nexus_site.core.targets import linkable_kinds
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.comments.comment import Comment
from nexus_site.features.export import layout
from nexus_site.features.export.comments import import_comments
from nexus_site.features.export.core_kinds import store_content
from nexus_site.features.export.exporter import Exporter, all_exporters
from nexus_site.features.export.item_import import ItemImporter, remapped
from nexus_site.features.export.layout import ExportContents, manifest_in
from nexus_site.features.export.provenance import (
    IMPORTER_NAME,
    PROVENANCE,
    provenance_in,
    take_sources,
    with_twins,
)
from nexus_site.features.files.file import File
from nexus_site.features.imports import ledger
from nexus_site.features.imports.importers import Precedence, Upload
from nexus_site.features.imports.previews import Question
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Fields, Ids, Plan, Record
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.facets import clipped

_QUESTION, _TAKE, _KEEP = "preferences", "TAKE", "KEEP"
# The job's parameter that holds the preferences from before it, and after.
_SWAPPED = "swappedPreferences"
_RECORDS_A_READ = 500


class ExportImporter(RecordImporter):
    name = IMPORTER_NAME
    description = "Nexus exports"
    how_to_get = "In the other account, choose Settings, then Export. Import the zip as it is."
    precedence = Precedence.OWN_EXPORT

    def recognises(self, upload: Upload) -> bool:
        return bool(upload.archive and manifest_in(upload.archive))

    def check(self, viewer: Viewer, upload: Upload) -> None:
        if upload.place.space_id:
            message = "A Nexus export can be imported only as private items. Share them afterwards."
            raise InvalidInput(message, "file")

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        contents = _contents(upload)
        records = list(islice(_records(viewer, contents), layout.MAX_ITEMS + 1))
        if len(records) > layout.MAX_ITEMS:
            raise TooLarge(f"This export holds over {layout.MAX_ITEMS:,} items.", "file")
        known = {Comment.TYPE, *(exporter.type for exporter in all_exporters())}
        problems = [
            f"Items of the type {clipped(type_name, 40)} were left out: they need a newer Nexus."
            for type_name, paths in contents.manifest.parts.items()
            if paths and type_name not in known
        ]
        if contents.manifest.is_shared_space:
            notes = ["This shared space becomes a private one of yours, with copies of its items."]
            return Plan(records, problems, notes, result_url="/spaces/", copies_shared=True)
        return Plan(records, problems, questions=_questions(viewer, contents), result_url="/")

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        # First, because the zone decides when floating reminders are due.
        if upload.answers.get(_QUESTION) == _TAKE and _SWAPPED not in job.params:
            job = _take_preferences(viewer, job, _contents(upload).manifest.preferences)
            viewer.refresh()
            yield job
        if not job.checkpoint:
            take_sources(viewer, _contents(upload).manifest.import_sources)
        for job in super().run(viewer, job, upload):  # noqa: B020 (each step gives the newer job)
            yield job
        contents = _contents(upload)
        parts = contents.manifest.parts
        holders = [each for each in all_exporters() if each.has_contents and parts.get(each.type)]
        if holders or parts.get(Comment.TYPE):
            slots = ledger.slots_of(self.name, self.plan(viewer.personal, upload).records)
            arrived = ledger.earlier_items(viewer, slots, upload.place.holds)
            ids = Ids({it.record.key: it.record.target(now.item.id) for it, now in arrived})
            for exporter in holders:
                for job in exporter.import_contents(viewer, job, contents, ids):  # noqa: B020
                    yield job
            yield from import_comments(viewer, job, contents, ids)

    def undo_unlogged(self, work: Work, job: Job) -> None:
        """Each preference goes back, unless the user has changed it since."""
        if swapped := job.params.get(_SWAPPED):
            before, after = map(Preferences.model_validate_json, swapped)
            edited = work.preferences.fields_differing_from(after)
            # These two are checked against each other, so they go back together or not at all.
            hours = {"visible_from_hour", "visible_until_hour"}
            kept = {*edited, *(hours if hours.intersection(edited) else ())}
            change_preferences(work, **{name: it for name, it in before if name not in kept})


def _contents(upload: Upload) -> ExportContents:
    assert upload.archive is not None
    manifest = manifest_in(upload.archive)
    assert manifest is not None
    return ExportContents(upload.archive, manifest)


def _questions(viewer: Viewer, contents: ExportContents) -> list[Question]:
    if contents.manifest.preferences == viewer.preferences.changed(model_consent=""):
        return []
    is_in_use = any(viewer.revision.count(kind.type) for kind in linkable_kinds())
    text = "Its preferences, such as the time zone or the theme, differ from yours. Which hold?"
    choices = {_TAKE: "Those in the export", _KEEP: "Mine"}
    return [Question(_QUESTION, text, choices, default=_KEEP if is_in_use else _TAKE)]


@rerun_on_clash
@use_case
def _take_preferences(work: Work, job: Job, preferences: Preferences) -> Job:
    preferences = preferences.changed(model_consent=work.preferences.model_consent)
    swapped = [each.model_dump_json() for each in (work.preferences, preferences)]
    change_preferences(work, **dict(preferences))
    return save_job(work, job.changed(params=job.params | {_SWAPPED: swapped}))


def _records(viewer: Viewer, contents: ExportContents) -> Iterator[Record]:
    """A record holds only the place of its item, so that memory does not grow with their text."""
    for exporter in all_exporters():
        records = _records_of(viewer, contents, exporter)
        while some := list(islice(records, _RECORDS_A_READ)):
            yield from with_twins(viewer, exporter.repository, some)


def _records_of(
    viewer: Viewer, contents: ExportContents, exporter: Exporter[Any]
) -> Iterator[Record]:
    maker = ItemImporter(exporter.repository.entity_class, exporter=exporter)
    for path, place, item in contents.items_of(exporter.type):
        is_file = exporter.type == File.TYPE
        yield Record(
            maker,
            item["id"],
            clipped(plain_text(str(item.get("title") or item.get("name") or "")), 100),
            partial(_fields, viewer.partition.id, contents, path, place),
            prepare=partial(store_content, contents, path, place) if is_file else None,
            # Importing into the account that it came from brings back only what is missing.
            same_as=item["id"],
            edition=str(item.get("sha256"))[:64] if is_file else "",
            origin=item["id"],
            provenance=provenance_in(item),
        )


def _fields(user_id: str, contents: ExportContents, path: str, place: int, ids: Ids) -> Fields:
    item = dict(contents.item(path, place))
    item.pop(PROVENANCE, None)
    extras = item.pop("extras", {})
    if not isinstance(extras, dict):
        raise InvalidInput("Its extras are damaged.")
    return {"item": remapped(item, ids, user_id), "extras": extras}

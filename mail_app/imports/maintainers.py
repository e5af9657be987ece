"""Gives a mailing list a MAINTAINERS file, and files the series that it already has."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.urls import reverse

from mail_app.imports.choosing import LIST_ANSWER, chosen_list, list_question, sharing_warnings
from mail_app.mailing_list import MailingList
from mail_app.maintainers.stored import (
    keep_for_undo,
    latest_import_id,
    restore_earlier,
    store_subsystems,
    subsystems_of,
)
from mail_app.maintainers.subsystems import (
    MAX_MAINTAINERS_BYTES,
    Subsystem,
    looks_like_maintainers,
    parse_maintainers,
)
from mail_app.series.refiling import refile_some
from mail_app.store.adding import writable_list
from mail_app.store.batches import MailBatch, writing
from nexus_site.core.jobs import Job, Outcome, save_job
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.importers import Importer, Precedence, Upload
from nexus_site.features.imports.previews import Preview, Question, counted
from nexus_site.lib.errors import InvalidInput

_HEAD_BYTES = 64 * 1024
_PREVIEWED = 5


class MaintainersImporter(Importer):
    name = "maintainers"
    description = "a project's MAINTAINERS file"
    how_to_get = (
        "It is at the top of the source tree. It puts the patches of a mailing list in their"
        " subsystems."
    )
    precedence = Precedence.APP
    has_contents = True

    def recognises(self, upload: Upload) -> bool:
        if upload.archive:
            return False
        head = upload.file.read(_HEAD_BYTES).decode(errors="replace")
        return upload.name.upper() == "MAINTAINERS" or looks_like_maintainers(head)

    def check(self, viewer: Viewer, upload: Upload) -> None:
        chosen_list(viewer, upload)
        _read(upload)

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        question = list_question(viewer, upload, can_be_new=False)
        if not question.choices:
            raise InvalidInput("Add a mailing list first, for this file to go with.", LIST_ANSWER)
        only = next(iter(question.choices)) if len(question.choices) == 1 else None
        return [replace(question, default=only)]

    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        subsystems, problems = _read(upload)
        [question] = self.questions(viewer, upload)
        answers = {question.name: question.answer_in(upload.answers) or ""}
        mailing_list = chosen_list(viewer, replace(upload, answers=answers))
        is_replacing = mailing_list and subsystems_of(mailing_list).subsystems
        return Preview(
            summary=counted({"subsystem": len(subsystems)}),
            columns=("Subsystem", "Maintainers", "Status"),
            rows=[
                (each.name, ", ".join(it.name or it.email for it in each.people("M")), each.status)
                for each in subsystems[:_PREVIEWED]
            ],
            notes=["It replaces the list's MAINTAINERS file."] if is_replacing else [],
            questions=[question],
            problems=problems,
            warnings=sharing_warnings(viewer, mailing_list),
        )

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        """Mail that arrives meanwhile is filed by the new file at once."""
        if not job.checkpoint:
            yield (job := _store(viewer, job, upload))
        yield from _refile(viewer, job)

    def undo_unlogged(self, work: Work, job: Job) -> None:
        _refuse_if_replaced(writable_list(work, job.checkpoint["listId"]), job)

    def undo_contents(self, viewer: Viewer, undoing: Job, job: Job) -> Iterator[Job]:
        if not undoing.checkpoint:
            with writing(writable_list(viewer, job.checkpoint["listId"])) as batch:
                _refuse_if_replaced(batch, job)
                restore_earlier(batch)
            checkpoint = job.checkpoint | {"after": None}
            undoing = undoing.changed(checkpoint=checkpoint, updated=job.created + job.updated)
            yield (undoing := save_job(viewer, undoing))
        yield from _refile(viewer, undoing)


def _refile(viewer: Viewer, job: Job) -> Iterator[Job]:
    while True:
        mailing_list = writable_list(viewer.refreshed(), job.checkpoint["listId"])
        if not (after := refile_some(mailing_list, job.checkpoint["after"])):
            return
        yield (job := save_job(viewer, job.changed(checkpoint=job.checkpoint | {"after": after})))


def _refuse_if_replaced(source: MailingList | MailBatch, job: Job) -> None:
    if latest_import_id(source) != job.id:
        raise InvalidInput("Only a list's latest import of a MAINTAINERS file can be undone.")


def _read(upload: Upload) -> tuple[list[Subsystem], list[str]]:
    data = upload.rewound().file.read(MAX_MAINTAINERS_BYTES + 1)
    if len(data) > MAX_MAINTAINERS_BYTES:
        limit = MAX_MAINTAINERS_BYTES // 2**20
        raise InvalidInput(f"A MAINTAINERS file can be at most {limit} MB.", "file")
    return parse_maintainers(data.decode("utf-8-sig", errors="replace"))


def _store(viewer: Viewer, job: Job, upload: Upload) -> Job:
    mailing_list = chosen_list(viewer, upload)
    if mailing_list is None:
        raise InvalidInput("Choose the mailing list that this file goes with.", LIST_ANSWER)
    subsystems, problems = _read(upload)
    with writing(mailing_list) as batch:
        before = subsystems_of(batch)
        keep_for_undo(batch, job.id)
        store_subsystems(batch, subsystems)
    known = [(each, old) for each in subsystems if (old := before.named(each.name))]
    same = sum(each == old for each, old in known)
    job = job.changed(
        checkpoint={"listId": mailing_list.id, "after": None},
        created=len(subsystems) - len(known),
        # Those that it drops count too.
        updated=max(len(before.subsystems), len(known)) - same,
        unchanged=same,
        result_url=reverse("mail:subsystems", args=[mailing_list.id]),
    )
    text = f"“{mailing_list.title}” has {counted({'subsystem': len(subsystems)})}."
    outcome = Outcome(text=text, url=job.result_url)
    return save_job(viewer, job.with_outcome(outcome).with_problems(*problems))

"""Imports a mailbox into a mailing list, a batch at a time."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from email.parser import BytesHeaderParser
from itertools import islice

from mail_app.imports.choosing import (
    NEW_LIST,
    chosen_list,
    is_list_chosen,
    list_question,
    sharing_warnings,
)
from mail_app.imports.mailboxes import UploadedMail, is_mailbox
from mail_app.imports.undoing import has_other_mail, take_back
from mail_app.kind import create_mailing_list
from mail_app.mailing_list import MailingList, mailing_lists
from mail_app.parsing import parse_message
from mail_app.store.adding import Added, add_messages, in_batches, writable_list
from mail_app.store.reading import tally
from nexus_site.core.jobs import Job, Outcome, save_job
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.imports.importers import Importer, Precedence, Upload
from nexus_site.features.imports.previews import Preview, Question, counted
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import plain_text
from nexus_site.lib.ical.facets import clipped
from nexus_site.web.formats import long_date
from nexus_site.web.reversing import url_of

_PREVIEWED, _COUNTED = 5, 20_000
_HEADER_BYTES = 64 * 1024
_LIST_ID = re.compile(r"<([^<>\s]+)>|^\s*([^<>\s]+)\s*$")
_ENDINGS = re.compile(r"(\.(mbox|mbx|mboxrd|txt|eml|gz|zip))+$", re.IGNORECASE)


class MailboxImporter(Importer):
    name = "mailbox"
    description = "a mailing list's mbox or zipped Maildir"
    how_to_get = (
        "In the list's archive, download a thread or a search as mbox.gz, and import it as it is."
        " Zip a Maildir with its cur and new folders."
    )
    precedence = Precedence.STREAM
    has_contents = True

    def recognises(self, upload: Upload) -> bool:
        return is_mailbox(upload, takes_one_message=is_list_chosen(upload))

    def check(self, viewer: Viewer, upload: Upload) -> None:
        chosen_list(viewer, upload)

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        """A second import finds the list that the first one made, and so doubles nothing."""
        title, place = _title_for(upload), upload.place
        lists = mailing_lists.short_list(place.part_of(viewer))
        same = next((each.id for each in lists if each.title == title), NEW_LIST)
        return [list_question(viewer, upload, default=same)]

    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        [question] = self.questions(viewer, upload)
        answers = {question.name: question.answer_in(upload.answers) or NEW_LIST}
        mailing_list = chosen_list(viewer, replace(upload, answers=answers))
        mail = UploadedMail(upload)
        raws = filter(None, mail.messages())
        first = [parse_message(each) for each in islice(raws, _PREVIEWED)]
        count = len(first) + sum(1 for _ in islice(raws, _COUNTED - len(first)))
        rows = [
            (
                clipped(each.subject, 100) or "(No subject)",
                each.sender.name or each.sender.email,
                long_date(each.date.astimezone(viewer.zone).date(), year=True) if each.date else "",
            )
            for each in first
        ]
        note = f"They go into a new list, “{_title_for(upload)}”."
        if mailing_list:
            note = f"They are added to “{mailing_list.title}”."
        return Preview(
            summary=counted({"message": count}) + " or more" * (count == _COUNTED),
            columns=("Subject", "From", "Date"),
            rows=rows,
            notes=[note],
            questions=[question] if len(question.choices) > 1 else [],
            problems=mail.problems,
            warnings=sharing_warnings(viewer, mailing_list),
        )

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        """`done` and `total` are in hundredths of the file, since its messages are not counted."""
        if not job.checkpoint:
            yield (job := _begin(viewer, job, upload))
        mailing_list = writable_list(viewer, job.checkpoint["listId"])
        mail = UploadedMail(upload)
        for some in in_batches(mail.messages(job.checkpoint["read"])):
            raws = filter(None, some)
            added = add_messages(viewer, mailing_list, raws, is_historic=True, import_id=job.id)
            place = {"read": job.checkpoint["read"] + len(some)}
            job = job.changed(checkpoint=job.checkpoint | place, done=int(100 * mail.share_read))
            yield (job := _reported(viewer, job, mail, added))
        yield _reported(viewer, job.changed(done=job.total), mail, Added())

    def undo_unlogged(self, work: Work, job: Job) -> None:
        """Undoing takes away the list that the import made, which must hold no other mail."""
        mailing_list = mailing_lists.find(work, job.checkpoint["listId"])
        if mailing_list and job.checkpoint["isNew"] and has_other_mail(mailing_list, job):
            raise InvalidInput(
                f"Other mail has arrived in “{mailing_list.title}” since. Delete the list instead."
            )

    def undo_contents(self, viewer: Viewer, undoing: Job, job: Job) -> Iterator[Job]:
        return iter(()) if job.checkpoint["isNew"] else take_back(viewer, undoing, job)


def _reported(viewer: Viewer, job: Job, mail: UploadedMail, added: Added) -> Job:
    problems, mail.problems = [*added.problems, *mail.problems], []
    job = job.changed(created=job.created + added.added, unchanged=job.unchanged + added.known)
    return save_job(viewer, job.with_problems(*problems))


@use_case
def _begin(work: Work, job: Job, upload: Upload) -> Job:
    """A new list commits with the checkpoint, so that a resumed import makes no second one."""
    chosen = chosen_list(work, upload)
    mailing_list = chosen or _new_list(work, upload)
    url = url_of("mail:discussions", mailing_list.id)
    outcome = Outcome(text=f"The messages are in “{mailing_list.title}”.", url=url)
    checkpoint = {"listId": mailing_list.id, "read": 0, "isNew": not chosen}
    checkpoint["position"] = tally(mailing_list).position + 1
    job = job.changed(checkpoint=checkpoint, total=100, result_url=url)
    return save_job(work, job.with_outcome(outcome))


def _new_list(work: Work, upload: Upload) -> MailingList:
    upload.place.part_of(work)
    return create_mailing_list(work, title=_title_for(upload), space_id=upload.place.space_id)


def _title_for(upload: Upload) -> str:
    """The id in the first List-Id, or else the file's name."""
    for raw in islice(UploadedMail(upload).messages(), _PREVIEWED):
        header = BytesHeaderParser().parsebytes(raw[:_HEADER_BYTES]).get("List-Id", "")
        if found := _LIST_ID.search(str(header)):
            return _as_title(found[1] or found[2])
    return _as_title(_ENDINGS.sub("", upload.name))


def _as_title(text: str) -> str:
    return " ".join(plain_text(text).split())[:100] or "Mailing list"

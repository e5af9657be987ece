"""Imports a vault: a note for each Markdown file, and a file for each of the others."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime
from pathlib import PurePosixPath

from django.urls import reverse

from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Precedence, Upload
from nexus_site.features.imports.previews import Question
from nexus_site.features.imports.record_importer import RecordImporter
from nexus_site.features.imports.records import Plan, from_source
from notes_app.importers.attachments import ZipAttachments
from notes_app.importers.incoming import IncomingNote, records_of
from notes_app.importers.vault.contents import (
    Vault,
    VaultFile,
    is_note,
    read_entries,
    refuse_if_unreadable,
    shown_members,
)
from notes_app.importers.vault.rewriting import LinkRewriter
from notes_app.repository import notes

_DAILY = re.compile(r"(?:19|2\d)\d\d-\d\d-\d\d")
# A zip cannot say that it does not know a time, and gives its earliest instead.
_EARLIEST_ZIP_YEAR = 1980


class VaultImporter(RecordImporter):
    name = "vault"
    description = "Markdown (a file, a zip or an Obsidian vault)"
    how_to_get = "Zip the vault's folder, or any folder of .md files, with its images."
    precedence = Precedence.FOLDER

    def recognises(self, upload: Upload) -> bool:
        # Any text is Markdown, so only the name can tell.
        if not (archive := upload.archive):
            return is_note(PurePosixPath(upload.name))
        count = sum(is_note(member.path) for member in shown_members(archive))
        if any(".obsidian" in member.path.parts for member in archive.members):
            return count > 0
        calendars = archive.ending_in(".ics")
        is_takeout = any(member.path.parts[0] == "Takeout" for member in calendars)
        return count > len(calendars) and not is_takeout

    def check(self, viewer: Viewer, upload: Upload) -> None:
        refuse_if_unreadable(upload)

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        """There are none, which saves the request from planning a large vault."""
        return ()

    def plan(self, viewer: Viewer, upload: Upload) -> Plan:
        plan = Plan(result_url=reverse("notes:list"))
        source, entries = read_entries(upload, plan.problems)
        contents, attached = Vault(entries), ZipAttachments(upload.archive)
        incoming = [_incoming(viewer, it, contents, attached) for it in entries if it.is_note]
        _spell_tags_alike(incoming)
        _settle_journals(viewer, incoming)
        plan.records += (record for note in incoming for record in records_of(note))
        for entry in entries:
            if entry.member and not entry.is_note:
                attached.include(entry.member, entry.key)
        attached.add_to(plan)
        plan.records = from_source(source, plan.records)
        if any(entry.folder for entry in entries if entry.is_note):
            plan.notes.append("Each note is tagged with its folder.")
        return plan


def _incoming(
    viewer: Viewer, entry: VaultFile, contents: Vault, attached: ZipAttachments
) -> IncomingNote:
    front = entry.front_matter
    edited_at = front.instant(viewer.zone, "updated", "modified")
    note = IncomingNote(
        entry.key,
        entry.title,
        tags=[entry.folder, *front.tags],
        created_at=front.instant(viewer.zone, "created"),
        edited_at=edited_at or _saved_at(viewer, entry),
        remarks=[front.problem] if front.problem else [],
    )
    rewriting = LinkRewriter(note, entry, contents, attached)
    blocks = entry.text.strip("\n").rstrip(), front.as_markdown()
    note.body = "\n\n".join(rewriting.of(block) for block in blocks if block)
    note.remarks = list(dict.fromkeys(note.remarks))
    return note


def _saved_at(viewer: Viewer, entry: VaultFile) -> datetime | None:
    if entry.member and entry.member.info.date_time[0] > _EARLIEST_ZIP_YEAR:
        with suppress(ValueError):
            return datetime(*entry.member.info.date_time, tzinfo=viewer.zone).astimezone(UTC)
    return None


def _spell_tags_alike(incoming: list[IncomingNote]) -> None:
    """To Obsidian, #Home and #home are one tag."""
    spellings: dict[str, str] = {}
    for note in incoming:
        note.tags = [spellings.setdefault(tag.casefold(), tag) for tag in note.tags]


def _settle_journals(viewer: Viewer, incoming: list[IncomingNote]) -> None:
    daily = [(day, note) for note in incoming if (day := _day_named(note.title))]
    # One that is titled as a daily note is the same note, from an earlier import.
    journals = notes.journals_for(viewer, {day for day, _ in daily})
    taken = {note.journal_date for note in journals if not _day_named(note.title)}
    for day, note in daily:
        if day in taken:
            note.remarks.append("That day has a journal note already, so this is an ordinary one.")
        else:
            note.journal_date = day
            note.details.append("Journal")
        taken.add(day)


def _day_named(title: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(title) if _DAILY.fullmatch(title) else None
    return None

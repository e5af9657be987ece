"""What a user can do with notes. Pages, the API and importers all come through here."""

from typing import Any

from nexus_site.core.kinds import entity_in
from nexus_site.core.linkable import Mention
from nexus_site.core.log import is_autosaving, priors_of
from nexus_site.core.trash_entry import discard
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.features.history.difference import is_large_deletion
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.markdown import with_tick
from nexus_site.lib.markdown.links import opening_of
from notes_app import task_lines
from notes_app.merging import Typed, changes_to
from notes_app.note import Note
from notes_app.repository import notes


@use_case
def create_note(work: Work, /, **fields: Any) -> Note:
    return work.save(_alone_on_its_date(work, Note.checked(**fields)))


@use_case
def edit_note(work: Work, /, note_id: str, version: int | None = None, **changes: Any) -> Note:
    before = notes.get(work, note_id, version)
    note = before.changed(**changes)
    return _save_changed(work, before, _alone_on_its_date(work, note))


def _alone_on_its_date(work: Work, note: Note) -> Note:
    holder = notes.journal_for(work, note.journal_date) if note.journal_date else None
    if holder and holder.id != note.id:
        raise InvalidInput("That date already has a journal note.", "journal_date")
    return note


@use_case
def save_draft(work: Work, typed: Typed, *, is_new: bool, copied_from: str = "") -> Note:
    """A new note brings its own id, so it is made once however often it is sent.

    Links that are new in the text mean what they did in the note that it was `copied_from`.
    """
    copied = _last_mentions(work, copied_from) if copied_from else ()
    if is_new and notes.find(work, typed.note.id) is None:
        if not (typed.note.title or typed.note.body.strip()):
            raise InvalidInput("Write a title or some text.")
        return work.save(typed.note.changed(mentions=copied), is_autosave=True)
    stored = notes.get(work, typed.note.id)
    note = stored.changed(**changes_to(stored, typed))
    if note.body != stored.body:
        note = note.changed(mentions=(*copied, *stored.mentions))
    return _save_changed(work, stored, note, is_autosave=_may_join_run(work, typed, stored, note))


def _may_join_run(work: Work, typed: Typed, stored: Note, note: Note) -> bool:
    """A run keeps no version from its middle, so it ends with its editor, and before a loss."""
    if is_large_deletion(stored.body, note.body) or is_large_deletion(stored.title, note.title):
        return False
    return typed.follows_own_save or not is_autosaving(work, stored.id)


def _last_mentions(work: Work, note_id: str) -> tuple[Mention, ...]:
    """Also of a note that has been deleted."""
    earlier = (entity_in(prior["item"]) for prior in priors_of(work, note_id, limit=1))
    note = notes.find(work, note_id) or next(earlier, None)
    return note.mentions if isinstance(note, Note) else ()


@use_case
def tick_item(work: Work, note_id: str, key: str, is_done: bool, within: int | None = None) -> Note:
    """`within` is how many characters of the text were shown, since a key depends on them."""
    body = notes.get(work, note_id).body
    shown = opening_of(body, within) if within else body
    return edit_note(work, note_id, body=with_tick(shown, key, is_done) + body[len(shown) :])


@use_case
def make_task(work: Work, note_id: str, key: str) -> Note:
    body = task_lines.with_new_task(work, notes.get(work, note_id), key)
    return edit_note(work, note_id, body=body)


@use_case
def delete_note(work: Work, note_id: str, version: int | None = None) -> None:
    note = notes.get(work, note_id, version)
    discard(work, note, note.heading)


def _save_changed(work: Work, before: Note, note: Note, *, is_autosave: bool = False) -> Note:
    saved = work.save(note, is_autosave=is_autosave)
    task_lines.tick_tasks(work, before, saved)
    # A task ticks every line that it is on, which can change the note once more.
    return notes.get(work, note.id)

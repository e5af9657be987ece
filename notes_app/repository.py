"""Where notes are stored, and the lists that they are shown in."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date

from nexus_site.core.paging import Listing, Paging
from nexus_site.core.repository import Repository
from nexus_site.core.viewer import Viewer
from nexus_site.dav.original_format import guards_for
from nexus_site.lib.fields import Color
from nexus_site.lib.tags import merged_counts
from nexus_site.reads import catalogue
from notes_app.note import Note, NoteStatus


@dataclass(frozen=True)
class NoteFilter:
    """None matches any value."""

    status: NoteStatus | None = NoteStatus.ACTIVE
    color: Color | None = None
    tag: str | None = None
    space: str | None = None


class NoteRepository(Repository[Note]):
    def guards(self, entity: Note) -> list[str]:
        of_its_date = [_journal_guard(entity.journal_date)] if entity.journal_date else []
        return [*of_its_date, *guards_for(entity)]

    def journal_for(self, viewer: Viewer, day: date) -> Note | None:
        guard = _journal_guard(day)
        note_id = self.holders(viewer, [guard]).get(guard)
        return self.find(viewer, note_id) if note_id else None

    def journal_to_show(self, viewer: Viewer, day: date) -> Note | None:
        """From the catalogue, which costs no read."""
        return next(iter(catalogue.every(viewer, Note, {"journal": day.isoformat()})), None)

    def journals_for(self, viewer: Viewer, days: Iterable[date]) -> list[Note]:
        holders = self.holders(viewer, [_journal_guard(day) for day in days])
        return list(self.find_many(viewer, holders.values()).values())

    def matching(self, viewer: Viewer, wanted: NoteFilter, paging: Paging) -> Listing[Note]:
        """Pinned notes first, then the most recently edited."""
        return catalogue.page(viewer, Note, vars(wanted), paging, descending=True)

    def count(self, viewer: Viewer, wanted: NoteFilter) -> int:
        return catalogue.count(viewer, Note, vars(wanted))

    def taken_at(self, viewer: Viewer, event_id: str) -> list[Note]:
        """Oldest first."""
        found = self.find_many(viewer, catalogue.ids(viewer, Note, {"event": event_id}))
        return [found[note_id] for note_id in sorted(found)]

    def ids_carrying_from(self, viewer: Viewer, source_id: str) -> list[str]:
        """The notes that hold an action which was first written in that one."""
        return list(catalogue.ids(viewer, Note, {"carries": source_id}))

    def tag_counts(self, viewer: Viewer, status: NoteStatus) -> dict[str, int]:
        counts = catalogue.facet_counts(viewer, Note, counted_facet("tag", status))
        return merged_counts(counts)

    def color_counts(self, viewer: Viewer, status: NoteStatus) -> dict[str, int]:
        return catalogue.facet_counts(viewer, Note, counted_facet("color", status))


def counted_facet(facet: str, status: NoteStatus) -> str:
    """A facet's copy for one status, so that counting its values needs no join."""
    return f"{facet}#{status}"


def _journal_guard(day: date) -> str:
    return f"JOURNAL#{day.isoformat()}"


notes = NoteRepository(Note)

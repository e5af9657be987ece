"""What the rest of Nexus needs to know about files."""

from collections.abc import Iterator

from django.template.defaultfilters import filesizeformat

from nexus_site.core.account import Account
from nexus_site.core.errors import InvalidInput
from nexus_site.core.fields import Color
from nexus_site.core.files.file import File, FileSource
from nexus_site.core.files.holding import Holding, holdings
from nexus_site.core.files.purging import KEPT_FOR, release
from nexus_site.core.files.repository import files
from nexus_site.core.files.storage import sweep_timer
from nexus_site.core.files.texts import read_later, text_of
from nexus_site.core.history.phrases import Phrase, say
from nexus_site.core.kinds import Kind
from nexus_site.core.moments import Moment
from nexus_site.core.reference import Reference, Target
from nexus_site.core.searchable import Searchable
from nexus_site.core.spaces.space import SPACE_FACET
from nexus_site.core.targets import references_to
from nexus_site.core.timers import Timer
from nexus_site.core.work import Work

_ORIGINS = {
    FileSource.CAMERA: "Taken with the camera",
    FileSource.SHARE: "Shared from another app",
    FileSource.EMAIL: "Saved from an e-mail",
}


class FileKind(Kind[File]):
    repository = files
    search_heading = "Files"
    borrows_any_space = True
    companion_type = Holding.TYPE

    def about(self, account: Account, item: Target) -> list[File]:
        return files.attached_to(account, item)

    def reference(
        self, account: Account, entity: File, recurrence_id: Moment | None = None
    ) -> Reference:
        return Reference(
            type=self.type,
            id=entity.id,
            title=entity.title,
            url=entity.url,
            icon="paperclip",
            color=Color.SLATE,
            detail=f"File, {filesizeformat(entity.size)}",
        )

    def list_position(self, entity: File) -> str:
        return entity.date.isoformat()

    def facets(self, entity: File) -> Iterator[tuple[str, str]]:
        yield "source", entity.source
        yield "category", entity.category
        yield from (("tag", tag) for tag in entity.tags)
        yield from (("attached_to", target.id) for target in entity.attached_to)
        # It counts in a space that it is attached to, and in the spaces of its other owners.
        yield from ((SPACE_FACET, target.id) for target in entity.attached_to)

    def searchable(self, entity: File) -> Searchable:
        name = "" if entity.file_name == entity.title else entity.file_name
        return Searchable(entity.title, name, entity.date, tags=entity.tags)

    def companion_text(self, account: Account, entity: File) -> str:
        return text_of(account, entity)

    def restored(self, work: Work, entity: File) -> File:
        holding = holdings.find(work, entity.id)
        if holding is None:
            raise InvalidInput(f"“{entity.title}” has been deleted for good.")
        if not holding.has_text:
            read_later(work, entity)
        return entity

    def timer_after_deletion(self, account: Account, entity: File) -> Timer:
        return sweep_timer(account, entity.id, KEPT_FOR)

    def on_purged(self, account: Account, entity_id: str) -> None:
        release(account, entity_id)

    def history_words(self, account: Account, before: File, after: File) -> Iterator[Phrase]:
        if after.title != before.title:
            yield say("Renamed to {}", after.title)
        moved = set(before.attached_to) ^ set(after.attached_to)
        for target, item in references_to(account, moved).items():
            yield say(
                "Attached to {}" if target in after.attached_to else "Taken off {}", item.title
            )
        if {"file_name", "tags", "date", "source"} & set(after.fields_differing_from(before)):
            yield say("Details edited")

    def origin(self, account: Account, entity: File) -> Phrase | None:
        return say(_ORIGINS[entity.source]) if entity.source in _ORIGINS else None

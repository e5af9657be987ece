"""What spaces and projects share when they are deleted: a choice about what they hold."""

from enum import StrEnum

from nexus_site.core.kinds import kind_named
from nexus_site.core.reference import Target
from nexus_site.core.targets import references_to
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.files.actions import attach, delete_file, detach
from nexus_site.features.files.repository import files
from nexus_site.lib.errors import InvalidInput

MOST_TRASHED_IN_A_REQUEST = 200
MOST_MOVED_IN_A_REQUEST = 5_000
ITEMS_A_STEP = 20


class Fate(StrEnum):
    KEEP = "keep"
    MOVE = "move"
    TRASH = "trash"


def checked_heir(viewer: Viewer, holder: Target, fate: Fate, move_to: str | None) -> str | None:
    """The id of the other space or project that takes the contents, if they are to move."""
    if fate is not Fate.MOVE:
        return None
    if move_to == holder.id or not kind_named(holder.type).repository.find(viewer, move_to or ""):
        message = f"Choose another {holder.type.lower()} to move the contents to."
        raise InvalidInput(message, "move_to")
    return move_to


def most_in_a_request(fate: Fate) -> int:
    """More items than this are left to a job."""
    return MOST_TRASHED_IN_A_REQUEST if fate is Fate.TRASH else MOST_MOVED_IN_A_REQUEST


def dispose_of_files(work: Work, holder: Target, fate: Fate, heir_id: str | None) -> None:
    """A file goes to the trash only if nothing else has it."""
    attached = () if fate is Fate.KEEP else files.attached_to(work, holder)
    for file in files.find_many(work, [each.id for each in attached]).values():
        if heir_id:
            detach(work, file.id, holder)
            attach(work, file.id, holder.changed(id=heir_id))
        elif not references_to(work, set(file.attached_to) - {holder}):
            delete_file(work, file.id)

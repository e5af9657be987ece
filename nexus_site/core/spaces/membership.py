"""Which space an item counts in: its own, or the one that it borrows (`Kind.space_lender`)."""

from collections.abc import Iterable
from typing import Any

from nexus_site.core import catalogue
from nexus_site.core.account import Account
from nexus_site.core.commit_hooks import CommitHook
from nexus_site.core.entity import Entity
from nexus_site.core.entry import Entry
from nexus_site.core.kinds import Kind, all_kinds, kind_named, kind_of
from nexus_site.core.repository import E
from nexus_site.core.spaces.repository import spaces
from nexus_site.core.spaces.space import SPACE_FACET, SpaceMember
from nexus_site.core.work import Work
from nexus_site.lib.errors import InvalidInput
from nexus_site.store import Item


def member_kinds() -> list[Kind[Any]]:
    return [kind for kind in all_kinds() if issubclass(kind.model, SpaceMember)]


def lender_of(account: Account, entity: Entity) -> SpaceMember | None:
    """The item whose space this one counts in, such as a task's project."""
    lending = kind_of(entity).space_lender
    if lending and lending.type and (lender_id := lending.id_of(entity)):
        lender: SpaceMember | None = kind_named(lending.type).repository.find(account, lender_id)
        return lender
    return None


def space_id_of(account: Account, entity: Entity) -> str | None:
    holder = lender_of(account, entity) or entity
    return holder.space_id if isinstance(holder, SpaceMember) else None


def members_of(account: Account, of: type[E], space_id: str, **facets: str) -> list[E]:
    """In the order of the kind's lists, with those that borrow the space."""
    return catalogue.every(account, of, {SPACE_FACET: space_id, **facets})


def member_ids(account: Account, space_id: str, kinds: Iterable[Kind[Any]] = ()) -> set[str]:
    """Of the given kinds, or of all, with those that borrow the space."""
    return {
        entity_id
        for kind in kinds or member_kinds()
        for entity_id in catalogue.ids(account, kind.model, {SPACE_FACET: space_id})
    }


def entries_of_space(account: Account, entries: Iterable[Entry], space_id: str) -> list[Entry]:
    """A time block counts in the space of the task that contains it."""
    members = member_ids(account, space_id)
    return [
        entry
        for entry in entries
        if entry.id in members
        or any(id_ in members for _, id_ in kind_of(entry.entity).trash.containers(entry.entity))
    ]


class SpacesHook(CommitHook):
    def completed(self, work: Work, entity: E, stored: Item | None) -> E:
        """What an undo or the trash brings back leaves a space that has gone meanwhile."""
        if not (isinstance(entity, SpaceMember) and entity.space_id):
            return entity
        if kind_of(entity).as_target(entity).id != entity.id:
            # A changed occurrence has its series' space.
            return entity.model_copy(update={"space_id": None})
        if entity.space_id == (stored or {}).get("spaceId") or spaces.find(work, entity.space_id):
            return entity
        if work.undoes or (entity.version and stored is None):
            return entity.model_copy(update={"space_id": None})
        raise InvalidInput("This space does not exist.", "space_id")

"""What one action did to each entity, read from the change log. Undo and the trash build on it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import entity_in, kind_named, kind_of, lender_id_of
from nexus_site.core.log import Action, Change, ChangedItem, changes_since, prior_key
from nexus_site.core.space import SpaceMember
from nexus_site.core.trash_entry import TrashEntry
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.files.file import File
from nexus_site.lib.errors import NotAllowed
from nexus_site.store import Key

_PRIORS_A_READ = 500


@dataclass(frozen=True)
class Step:
    """What an action did to one entity, and what has happened to that entity since."""

    first_revision: int
    was_created: bool
    last: ChangedItem
    # Whether the one who is reading the log made every commit of the action.
    is_own: bool = True
    # The stored names of the fields that the action changed, and that later ones did.
    fields: frozenset[str] = frozenset()
    later_fields: frozenset[str] = frozenset()
    # The undo ids of later actions that have not been undone in their turn.
    later: tuple[int, ...] = ()

    @property
    def is_deleted(self) -> bool:
        return self.last.action is Action.DELETED

    def followed_by(self, change: Change, item: ChangedItem, undo_id: int) -> "Step":
        step = replace(self, last=item)
        if change.undo_id == undo_id:
            return replace(step, fields=self.fields.union(item.fields))
        step = replace(step, later_fields=self.later_fields.union(item.fields))
        if self.later[-1:] == (change.undo_id,):
            return step
        if self.later[-1:] == (change.undoes,):
            return replace(step, later=self.later[:-1])
        return replace(step, later=(*self.later, change.undo_id))

    def prior_key(self, viewer: Viewer) -> Key:
        return prior_key(viewer, self.last.id, self.first_revision)


def steps_of(viewer: Viewer, undo_id: int, since: int) -> list[Step]:
    """What an action did from the revision `since` on."""
    steps: dict[tuple[str, str], Step] = {}
    if not 0 < since <= viewer.revision.number:
        return []
    is_own = True
    # The action's trash entries that are gone, by the undo id of the restore that took them.
    restored: defaultdict[int | None, list[tuple[str, str]]] = defaultdict(list)
    for change in changes_since(viewer, since - 1):
        if is_part := change.undo_id == undo_id:
            is_own &= change.is_own(viewer)
        # Undoing a restore makes new entries, which take the place of the action's own.
        for key in (replaced := restored.pop(change.undoes, [])):
            del steps[key]
        for item in change.items:
            key, is_entry = (item.type, item.id), item.type == TrashEntry.TYPE
            if step := steps.get(key):
                steps[key] = step.followed_by(change, item, undo_id)
                if is_entry and item.action is Action.DELETED:
                    restored[change.undo_id].append(key)
            elif (is_part or (replaced and is_entry)) and can_be_undone(item):
                was_created, fields = item.action is Action.CREATED, frozenset(item.fields)
                steps[key] = Step(change.revision, was_created, item, fields=fields)
    return [step if is_own else replace(step, is_own=False) for step in steps.values()]


def own_steps_of(viewer: Viewer, undo_id: int) -> list[Step]:
    """What Undo may take back. The trash gives back what anyone has deleted."""
    steps = steps_of(viewer, undo_id, since=undo_id)
    if not all(step.is_own for step in steps):
        raise NotAllowed("You can undo only your own changes.")
    return steps


def with_earlier_values(viewer: Viewer, steps: Sequence[Step]) -> Iterator[tuple[Step, Entity]]:
    """Without the steps whose earlier value is no longer kept."""
    for start in range(0, len(steps), _PRIORS_A_READ):
        some = {step.prior_key(viewer): step for step in steps[start : start + _PRIORS_A_READ]}
        priors = viewer.fetch(some)
        yield from ((some[key], entity_in(priors[key]["item"])) for key in some if key in priors)


def read_ahead(work: Work, steps: Sequence[Step]) -> None:
    """Reads the entities, their earlier values and those values' guards, for the work to keep."""
    work.fetch(
        key
        for step in steps
        for key in (
            step.prior_key(work),
            *kind_named(step.last.type).repository.possible_keys(work, step.last.id),
        )
    )
    deleted = with_earlier_values(work, [step for step in steps if step.is_deleted])
    work.fetch(work.key(guard) for _, it in deleted for guard in _guards_checked(it))


def _guards_checked(entity: Entity) -> list[str]:
    kind = kind_of(entity)
    return [*kind.repository.unique_names(entity), *kind.trash.other_guards(entity)]


def put_back(work: Work, step: Step, earlier: Entity) -> Entity:
    earlier = kind_of(earlier).trash.restored(work, earlier)
    earlier = earlier.model_copy(update={"version": step.last.version})
    return work.bring_back(earlier) if step.is_deleted else work.save(earlier)


def holder_ids(entity: Entity) -> set[str]:
    """The ids of what it is in or on: its calendar, series, task, project, space or task list."""
    ids = {lender_id_of(entity), *(id_ for _, id_ in kind_of(entity).trash.containers(entity))}
    if isinstance(entity, SpaceMember):
        ids.add(entity.space_id)
    if isinstance(entity, File):
        ids.update(target.id for target in entity.attached_to)
    if original := getattr(entity, "ical", None):
        ids.add(original.collection_id)
    return {each for each in ids if each}


def can_be_undone(item: ChangedItem) -> bool:
    if item.type == TrashEntry.TYPE:
        return item.action is Action.CREATED
    return kind_named(item.type).keeps_history

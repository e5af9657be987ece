"""Takes back the actor's own action, as a new change. It never overwrites a later one."""

from collections.abc import Sequence, Set

from nexus_site.core.entity import Entity
from nexus_site.core.kinds import entity_in, kind_named, kind_of
from nexus_site.core.linkable import Linkable
from nexus_site.core.trash_entry import TrashEntry, discard
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work
from nexus_site.features.trash import restoring
from nexus_site.features.trash.undo_steps import (
    Step,
    holder_ids,
    own_steps_of,
    put_back,
    read_ahead,
)
from nexus_site.lib.errors import InvalidInput, NotFound

_CHANGED_SINCE = "This cannot be undone, because it has been changed since."


@use_case
def undo(work: Work, undo_id: int) -> None:
    steps = own_steps_of(work, undo_id)
    if not steps:
        raise NotFound("There is nothing to undo.")
    work.undoes = undo_id
    if len(steps) > restoring.MOST_IN_ONE_COMMIT and (entry_id := _holders_entry(steps)):
        restoring.restore(work, entry_id)
        return
    read_ahead(work, steps)
    _check_containers(work, steps)
    undone_ids, trashed_ids = {step.last.id for step in steps}, _for_the_trash(work, steps)
    # The last comes first, since the sort keeps the order of equals.
    steps.reverse()
    for step in sorted(steps, key=_turn):
        take_back_step(work, step, undone_ids, to_trash=step.last.id in trashed_ids)


def take_back_step(work: Work, step: Step, undone_ids: Set[str], *, to_trash: bool = False) -> None:
    current, earlier = _current(work, step), _earlier(work, step)
    if earlier:
        put_back(work, step, earlier)
    elif current:
        kind_of(current).trash.check_removable(work, current, undone_ids)
        if to_trash:
            discard(work, current, getattr(current, "title", "") or getattr(current, "name", ""))
        else:
            work.delete(current)


def _turn(step: Step) -> tuple[bool, bool]:
    """Removals free names, and a space or a calendar must be back before what it holds."""
    return not step.was_created, not kind_named(step.last.type).container


def _holders_entry(steps: Sequence[Step]) -> str | None:
    """The trash entry of the calendar, project or space whose deletion the action was."""
    deleted = (step.last for step in steps if step.is_deleted)
    holders = [item.id for item in deleted if kind_named(item.type).container]
    entry_ids = (step.last.id for step in steps if step.last.type == TrashEntry.TYPE)
    return next((id_ for id_ in entry_ids if holders and id_.endswith(holders[-1])), None)


def _for_the_trash(work: Work, steps: Sequence[Step]) -> set[str]:
    """What the user made, without its parts and without what came of changing another item.

    The second half of a split series, or the next task of a repeat, would come back as a double.
    """
    edited_types = {step.last.type for step in steps if not step.was_created}
    made = (step for step in steps if step.was_created and step.last.type not in edited_types)
    entities = list(filter(None, (_current(work, step) for step in made)))
    ids = {entity.id for entity in entities}
    return {
        entity.id
        for entity in entities
        if (isinstance(entity, Linkable) or kind_of(entity).container)
        and kind_of(entity).as_target(entity).id == entity.id
        and ids.isdisjoint(holder_ids(entity))
    }


def _check_containers(viewer: Viewer, steps: Sequence[Step]) -> None:
    containers: set[tuple[str, str]] = set()
    for step in steps:
        _current(viewer, step)
        if earlier := _earlier(viewer, step):
            containers.update(kind_of(earlier).trash.containers(earlier))
    for type_name, entity_id in containers - {(step.last.type, step.last.id) for step in steps}:
        if kind_named(type_name).repository.find(viewer, entity_id) is None:
            raise InvalidInput(f"This cannot be undone, because its {type_name.lower()} is gone.")


def _current(viewer: Viewer, step: Step) -> Entity | None:
    current: Entity | None = kind_named(step.last.type).repository.find(viewer, step.last.id)
    left_as = None if step.is_deleted else step.last.version
    if step.later or (current.version if current else None) != left_as:
        raise InvalidInput(_CHANGED_SINCE)
    return current


def _earlier(viewer: Viewer, step: Step) -> Entity | None:
    if step.was_created:
        return None
    key = step.prior_key(viewer)
    prior = viewer.fetch([key]).get(key)
    if prior is None:
        raise InvalidInput("This cannot be undone, because its earlier version is no longer kept.")
    return entity_in(prior["item"])

"""Acts on items whose timers have come up."""

from collections.abc import Sequence
from datetime import timedelta

from nexus_site.core.kinds import kind_named
from nexus_site.core.notifications import writes_of_listeners
from nexus_site.core.timers import Timer
from nexus_site.core.use_case import use_case
from nexus_site.core.work import Work
from nexus_site.store import Delete, Put

# Room for one more item to do all that it would do alone, besides sending its notification on.
_WRITES_AN_ITEM = 20


@use_case
def act_if_due(work: Work, timer: Timer) -> None:
    """The item may have been moved or deleted since, so it is asked again."""
    kind = kind_named(timer.subject_type)
    entity = kind.repository.find(work, timer.subject_id)
    if entity and kind.due and kind.due.is_due(work, entity, timer.due_at):
        since = timer.due_at
        if timer.quiet_through and kind.due.raises_alerts:
            kind.due.pass_over(work, entity, timer.quiet_through)
            since = timer.quiet_through + timedelta.resolution
        if entity := kind.repository.find(work, timer.subject_id):
            kind.due.on_due(work, entity, since)
        entity = kind.repository.find(work, timer.subject_id)
        if entity and (due := kind.due.next_due(work, entity, timer.due_at)):
            work.write(Put(Timer.about(work.partition.id, entity, due).item()))


@use_case
def finish_some(work: Work, held: Sequence[Timer]) -> int:
    """Act on the first timers and delete them, in one commit. Returns how many it held."""
    _read_ahead(work, held)
    needed = _WRITES_AN_ITEM + writes_of_listeners(work)
    subjects: set[str] = set()
    for timer in held:
        is_full = work.free_writes < needed or not work.has_room
        # A second timer for one item must see all that the first has stored.
        if is_full or timer.subject_id in subjects:
            break
        act_if_due(work, timer)
        work.write(Delete(timer.key, timer.unchanged))
        subjects.add(timer.subject_id)
    return len(subjects)


def _read_ahead(work: Work, timers: Sequence[Timer]) -> None:
    """One request for all of the items, which the work then remembers."""
    work.fetch(
        key
        for timer in timers
        for key in kind_named(timer.subject_type).repository.possible_keys(work, timer.subject_id)
    )

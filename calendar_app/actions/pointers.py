"""Keeps notes, links and reminders on their occurrence when its old address names another.

An address normally follows its series' moves by itself. It cannot when another occurrence has
taken its very time, as when Monday and Wednesday become Wednesday and Friday.
"""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache

from calendar_app.actions.locating import Located, locate, located_after
from calendar_app.event import Event
from calendar_app.repositories import events
from nexus_site.core.reference import Target
from nexus_site.core.work import Work
from nexus_site.features.links.actions import retarget
from nexus_site.features.links.reading import lineage_of
from nexus_site.lib.errors import NotFound


def retarget_moved_links(work: Work, masters: Sequence[Event]) -> None:
    """`masters` are the parts of a series as they were before this work moved any."""

    @cache
    def corrected(target: Target) -> Target:
        if not target.recurrence_id:
            return target
        with suppress(NotFound):
            series, occurrence = locate(work.committed, target.id, target.recurrence_id)
            slot = occurrence.recurrence_id or occurrence.start_utc
            if wanted := located_after(work, series, slot):
                with suppress(NotFound):
                    if _target(locate(work, target.id, target.recurrence_id)) == _target(wanted):
                        return target
                return _target(wanted)
        return target

    retarget(work, Event.TYPE, {master.id for master in masters}, corrected)


def retarget_links_to_later_parts(work: Work, deleted: Event) -> None:
    """Addresses lead through a part to those that were split from it, so they must now skip it."""
    later_ids = [move.master_id for move in deleted.moves if move.master_id != deleted.id]
    if not (later := events.find_many(work, later_ids)):
        return
    heir = min(later.values(), key=lambda master: master.wall_start)

    def corrected(target: Target) -> Target:
        if not target.recurrence_id:
            return target.changed(id=heir.id) if target.id == deleted.id else target
        with suppress(NotFound):
            found = locate(work.committed, target.id, target.recurrence_id)
            if found.series.id != deleted.id:
                return _target(found)
        return target

    retarget(work, Event.TYPE, lineage_of(work, deleted), corrected)


def _target(found: Located) -> Target:
    return Target(type=Event.TYPE, id=found.series.id, recurrence_id=found.occurrence.recurrence_id)

"""Puts one bundle in the place of another."""

from collections.abc import Iterator
from typing import NamedTuple

from calendar_app.actions.events import delete_event
from calendar_app.actions.trash import trash_newly_excluded
from calendar_app.actions.whole_series import put_event
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.repositories import events
from calendar_app.series import Series
from nexus_site.core.linkable import DERIVED_FIELDS
from nexus_site.core.work import Work


class _Step(NamedTuple):
    event: Event
    is_removal: bool = False


def replace(work: Work, stored: Bundle, wanted: Bundle) -> None:
    steps = list(_steps(stored, wanted))
    if steps and wanted.master and stored.master:
        # A page knows a whole series by its master's version.
        work.save(wanted.master, even_if_unchanged=True)
    # One read for all, which the work then remembers.
    events.find_many(work, [step.event.id for step in steps])
    for step in steps:
        _take(work, step)
    if wanted.master and stored.master:
        trash_newly_excluded(work, Series(stored.master, stored.overrides), wanted.master)


def discard(work: Work, bundle: Bundle) -> None:
    for event in [bundle.master] if bundle.master else bundle.overrides:
        delete_event(work, event.id, event.version)


def _steps(stored: Bundle, wanted: Bundle) -> Iterator[_Step]:
    """The name passes from one event to another in one commit, and those two come first."""
    before = {event.id: event for event in stored.events}
    after = {event.id: event for event in wanted.events}
    holders = {each.id for each in (*stored.events, *wanted.events) if each.dav_name}
    for id_ in sorted(before | after, key=lambda id_: (id_ not in holders, id_)):
        old, new = before.get(id_), after.get(id_)
        if new is None:
            yield _Step(before[id_], is_removal=True)
        elif old is None or set(new.fields_differing_from(old)) - DERIVED_FIELDS:
            yield _Step(new)


def _take(work: Work, step: _Step) -> None:
    if not step.is_removal:
        put_event(work, step.event)
    elif current := events.find(work, step.event.id):
        work.delete(current)

"""Find bundles in a calendar by UID, and store them."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from calendar_app.actions.whole_series import change_series
from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.merging import Combine, in_place_of, merged
from calendar_app.repositories import calendars, events
from calendar_app.series import Series
from nexus_site.core.use_case import use_case
from nexus_site.core.viewer import Viewer
from nexus_site.core.work import Work


class Merge(NamedTuple):
    """A bundle that came in, the one that is stored, and the one that should be."""

    incoming: Bundle
    stored: Bundle
    wanted: Bundle
    combine: Combine
    # Also when it is stored already, by a run of the same job that crashed before counting it.
    is_new: bool

    @property
    def outcome(self) -> str:
        """The name of the job's counter that this adds to."""
        if self.is_new:
            return "created"
        return "unchanged" if self.wanted == self.stored else "updated"

    @property
    def touches_overrides(self) -> bool:
        return self.wanted.overrides != self.stored.overrides


def stored_bundle(viewer: Viewer, master: Event) -> Bundle:
    overrides = events.overrides_of(viewer, master.id) if master.is_master else []
    listed = set(master.overridden)
    kept = (each for each in overrides if each.recurrence_id in listed or not each.is_attached)
    return Bundle(master.uid, master, tuple(kept))


def whole_bundle(viewer: Viewer, master: Event) -> Bundle:
    """As `stored_bundle`, though a commit comes between reading the master and its overrides."""
    while True:
        bundle = stored_bundle(viewer, master)
        if not master.overridden:
            return bundle
        is_overtaken = viewer.is_overtaken
        if is_overtaken:
            viewer = viewer.refreshed()
        current = events.find(viewer, master.id)
        if current is None or not (is_overtaken or current.version != master.version):
            return bundle
        master = current


def plan_merges(
    viewer: Viewer,
    calendar_id: str,
    bundles: Sequence[tuple[str, Bundle]],
    awaited: Container[str],
    combine: Combine = merged,
) -> Iterator[Merge]:
    """Each bundle comes with the id that its master is to have if the UID is new.

    Waiting overrides take a query to find, so they are sought only for the UIDs in `awaited`.
    """
    ids = events.ids_by_uid(viewer, calendar_id, (bundle.uid for _, bundle in bundles))
    masters = events.find_many(viewer, ids.values())
    for new_id, incoming in bundles:
        uid, master_id, stored = incoming.uid, new_id, Bundle(incoming.uid)
        if master := masters.get(ids.get(uid, "")):
            master_id, stored = master.id, stored_bundle(viewer, master)
        elif uid in awaited and (found := events.master_id_for(viewer, calendar_id, uid)):
            waiting = (each for each in events.overrides_of(viewer, found) if not each.is_attached)
            master_id, stored = found, Bundle(uid, None, tuple(waiting))
        wanted = combine(stored, incoming, master_id)
        yield Merge(incoming, stored, wanted, combine, is_new=master_id == new_id)


@use_case
def store_with_overrides(work: Work, merge: Merge) -> None:
    master = merge.wanted.master
    if merge.stored.master is None:
        waiting = {each.id for each in merge.stored.overrides} if master else ()
        for override in merge.wanted.overrides:
            if override.id not in waiting:
                _put(work, override)
        if master:
            calendars.get(work, master.calendar_id)
            work.save(master)
    if master and merge.stored.events:
        change_series(work, master.id, None, lambda _, now: _merged_series(now, merge))


def _merged_series(series: Series, merge: Merge) -> Series:
    stored = Bundle(merge.incoming.uid, series.master, series.overrides)
    wanted = merge.combine(stored, merge.incoming, series.master.id)
    assert wanted.master is not None
    return Series(wanted.master, wanted.overrides)


def _put(work: Work, override: Event) -> None:
    stored = events.find(work, override.id)
    work.save(in_place_of(stored, override) if stored else override)

"""Short ways to make events and to look at the days they fall on."""

from datetime import date

from calendar_app.actions.events import create_event
from calendar_app.actions.scopes import EditScope, delete_in_scope, edit_in_scope
from nexus_site.lib.moments import Window, parse_moment, resolve, wall_clock
from nexus_site.reads.agenda import entries_in
from nexus_site.store import Unavailable
from tests.support.tables import TableWrapper


def weekly(viewer, **fields):
    """Mondays at 09:00 in Berlin, from 22 March 2027. The clocks change on the 28th."""
    defaults = {"title": "Yoga", "start_utc": "2027-03-22T08:00:00Z", "rrule": "FREQ=WEEKLY"}
    return create_event(viewer, **defaults | fields)


def entries(viewer, first="2027-03-22", days=21):
    return entries_in(viewer, Window(date.fromisoformat(first), days, viewer.zone))


def shown(viewer, first="2027-03-22", days=21):
    """Each entry as "03-22 09:00 Yoga", on the user's clock."""
    return [
        f"{wall_clock(entry.start, viewer.zone):%m-%d %H:%M} {entry.title}"
        for entry in entries(viewer, first, days)
    ]


def seen(viewer):
    viewer.refresh()
    return shown(viewer, "2027-03-01", 200)


def nth(viewer, index):
    viewer.refresh()
    return entries(viewer, "2027-03-01", 200)[index]


def edit(viewer, index, scope, at=None, **changes):
    """Through the occurrence that is shown at that place."""
    entry = nth(viewer, index)
    if at:
        changes["start_utc"] = resolve(parse_moment(f"2027-{at}"), viewer.zone)
    slot = parse_moment(entry.recurrence_id)
    return edit_in_scope(viewer, entry.id, slot, EditScope(scope), None, **changes)


def delete(viewer, index, scope):
    entry = nth(viewer, index)
    delete_in_scope(viewer, entry.id, parse_moment(entry.recurrence_id), EditScope(scope))


def column(viewer, place):
    return [line.split()[place] for line in seen(viewer)]


class FailingTable(TableWrapper):
    def __init__(self, inner, commits):
        super().__init__(inner)
        self.commits_left = commits

    def transact(self, writes):
        self.commits_left -= 1
        if self.commits_left < 0:
            raise Unavailable("The table has gone.")
        super().transact(writes)

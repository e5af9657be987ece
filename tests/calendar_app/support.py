"""Short ways to make events and to look at the days they fall on."""

from datetime import date

from calendar_app.actions.events import create_event
from calendar_app.actions.scopes import Scope, delete_in_scope, edit_in_scope
from nexus_site.core.agenda import entries_in
from nexus_site.lib.moments import Window, parse_moment, resolve, wall_clock
from nexus_site.store import Unavailable
from tests.support.tables import TableWrapper


def weekly(account, **fields):
    """Mondays at 09:00 in Berlin, from 22 March 2027. The clocks change on the 28th."""
    defaults = {"title": "Yoga", "start_utc": "2027-03-22T08:00:00Z", "rrule": "FREQ=WEEKLY"}
    return create_event(account, **defaults | fields)


def entries(account, first="2027-03-22", days=21):
    return entries_in(account, Window(date.fromisoformat(first), days, account.zone))


def shown(account, first="2027-03-22", days=21):
    """Each entry as "03-22 09:00 Yoga", on the user's clock."""
    return [
        f"{wall_clock(entry.start, account.zone):%m-%d %H:%M} {entry.title}"
        for entry in entries(account, first, days)
    ]


def seen(account):
    account.refresh()
    return shown(account, "2027-03-01", 200)


def nth(account, index):
    account.refresh()
    return entries(account, "2027-03-01", 200)[index]


def edit(account, index, scope, at=None, **changes):
    """Through the occurrence that is shown at that place."""
    entry = nth(account, index)
    if at:
        changes["start_utc"] = resolve(parse_moment(f"2027-{at}"), account.zone)
    slot = parse_moment(entry.recurrence_id)
    return edit_in_scope(account, entry.id, slot, Scope(scope), None, **changes)


def delete(account, index, scope):
    entry = nth(account, index)
    delete_in_scope(account, entry.id, parse_moment(entry.recurrence_id), Scope(scope))


def column(account, place):
    return [line.split()[place] for line in seen(account)]


class FailingTable(TableWrapper):
    def __init__(self, inner, commits):
        super().__init__(inner)
        self.commits_left = commits

    def transact(self, writes):
        self.commits_left -= 1
        if self.commits_left < 0:
            raise Unavailable("The table has gone.")
        super().transact(writes)

"""Records where occurrences go when their series itself is given another start."""

from datetime import datetime

from calendar_app.event import Event, same_form
from calendar_app.time_values import Move
from nexus_site.lib.recurrence.shifting import goes_by_month


def with_move_recorded(old: Event, new: Event) -> Event:
    """So that notes follow as overrides do: on their date, or else as far as the start."""
    if not (old.is_master and new.is_master):
        return new
    was, now = old.wall_start, new.wall_start
    days, seconds = (now.date() - was.date()).days, (now - datetime.combine(now, was.time()))
    changes_clock = seconds or old.zone != new.zone or not same_form(old.start_utc, new.start_utc)
    move = Move(master_id=old.id, tzid=old.start_tzid)
    # An address is tried with the last move alone first, so that one leaves the date as it is.
    if days:
        is_approximate = bool(new.rule and goes_by_month(new.rule))
        new = new.with_move(move.changed(days=days, is_approximate=is_approximate))
    return (
        new.with_move(move.changed(seconds=int(seconds.total_seconds()))) if changes_clock else new
    )

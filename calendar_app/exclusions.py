"""An EXRULE counts from the series' start, so it can exclude other dates once that has moved."""

from collections.abc import Callable
from itertools import islice

from calendar_app.event import MAX_LISTED_DATES, Event
from calendar_app.ical.outdated import without
from nexus_site.lib.moments import Moment

# As many as one edit has the time to work out twice.
STARTS_COMPARED = 1500


def with_same_exclusions(
    old: Event, new: Event, since: Moment, successor: Callable[[Moment], Moment | None]
) -> Event:
    """`new` keeps its rules if they exclude what they did. Otherwise it lists those dates."""
    if not old.exclusion_rules:
        return new
    was, now = old.schedule(), new.schedule()
    starts = islice(old.rule_schedule().onwards(since), STARTS_COMPARED)
    pairs = [(was.is_ruled_out(start), moved) for start in starts if (moved := successor(start))]
    if all(is_out == now.is_ruled_out(moved) for is_out, moved in pairs):
        return new
    exdates = [*new.exdates, *(moved for is_out, moved in pairs if is_out)]
    return new.changed(
        exdates=exdates[:MAX_LISTED_DATES], ical_lines=without(new.ical_lines, "EXRULE")
    )

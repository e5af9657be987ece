"""What is typed into a date or time field, where every word is about when."""

from datetime import date, datetime, time
from typing import NamedTuple

from nexus_site.features.phrases.facts import Present
from nexus_site.features.phrases.reading import read_due
from nexus_site.lib.moments import wall_clock


class DayAndTime(NamedTuple):
    """On the user's clock. What was not said is None."""

    day: date | None
    at: time | None


def read_day_and_time(text: str, present: Present) -> DayAndTime | None:
    draft = read_due(text, present)
    if draft is None or draft.due is None or draft.rule:
        return None
    if not isinstance(draft.due, datetime):
        return DayAndTime(draft.due, None)
    local = wall_clock(draft.due, present.zone)
    return DayAndTime(local.date(), local.time())

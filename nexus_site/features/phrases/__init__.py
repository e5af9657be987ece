"""Plain English as a draft. Nothing here reads storage or the time. See docs/quick-add.md."""

from nexus_site.features.phrases.facts import Present
from nexus_site.features.phrases.fields import DayAndTime, read_day_and_time
from nexus_site.features.phrases.reading import TYPE_NAMES, Reading, read_due, read_phrase

__all__ = [
    "TYPE_NAMES",
    "DayAndTime",
    "Present",
    "Reading",
    "read_day_and_time",
    "read_due",
    "read_phrase",
]

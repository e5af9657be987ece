"""Each row of a calendar's CSV file as an event, or as the reason why it cannot be one."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from typing import Any

from calendar_app.event import Event, EventStatus
from calendar_app.ical.bundles import Arrival, Bundle
from calendar_app.ical.event_facets import MAX_LOCATION_LENGTH
from calendar_app.importers.table.sheet import Cells, EventSheet, RowTimes, read_reminder, read_span
from calendar_app.timing import with_settled_times
from nexus_site.core.preferences import Preferences
from nexus_site.lib.csv_tables import CsvRow
from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.fields import MAX_TAG_LENGTH, MAX_TITLE_LENGTH
from nexus_site.lib.ical.descriptions import as_markdown
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.moments import format_moment
from nexus_site.lib.spellings import keyword, read_boolean
from nexus_site.lib.zones import zone_named

# Outlook writes 1 for tentative, 2 for busy, 3 for free and 4 for out of office.
_FREE = {"3", "free", "frei", "libre", "disponible", "vrij", "beschikbaar", "libero", "livre"}
_TENTATIVE = {"1", "tentative", "mitvorbehalt", "provisoire", "provisional", "voorlopig"}
_TENTATIVE |= {"provvisorio", "provisorio"}


class EventRowReader:
    def __init__(self, sheet: EventSheet, preferences: Preferences, calendar_id: str) -> None:
        self._sheet, self._preferences, self._calendar_id = sheet, preferences, calendar_id

    def arrivals(self, skipped: int) -> Iterator[Arrival]:
        """Skipped rows are still counted, so that a twin gets the same UID after a restart."""
        return (self.arrival(row, uid) for uid, row in islice(self.rows_by_uid(), skipped, None))

    def rows_by_uid(self) -> Iterator[tuple[str, CsvRow]]:
        twins: Counter[str] = Counter()
        for row in self._sheet.table.rows:
            digest = self._digest(row)
            twins[digest] += 1
            yield f"{digest}-{twins[digest]}", row

    def arrival(self, row: CsvRow, uid: str) -> Arrival:
        title = clipped(row.cells["title"], 60)
        name = f"Line {row.line}" + (f" (“{title}”)" if title else "")
        try:
            event = self._event(row, uid)
        except InvalidInput as refusal:
            return Arrival(Bundle(uid), name, [f"{name} was left out. {refusal.message}"])
        problems = []
        for part, read in (("reminder", self._alarm), ("categories", _tags), ("privacy", _privacy)):
            try:
                event = event.changed(**changes) if (changes := read(row.cells, event)) else event
            except InvalidInput as refusal:
                problems.append(f"{name} came in without its {part}. {refusal.message}")
        return Arrival(Bundle(uid, event), name, problems)

    def _span(self, row: CsvRow) -> RowTimes:
        if row.fault:
            raise InvalidInput(row.fault)
        return read_span(row.cells, self._sheet.order)

    def _digest(self, row: CsvRow) -> str:
        """From what the row means and not how it is spelt. A new description changes nothing."""
        try:
            span = self._span(row)
        except InvalidInput:
            return ""
        times = (format_moment(moment) for moment in span.identity if moment)
        texts = (unicodedata.normalize("NFKC", row.cells[name]) for name in ("title", "location"))
        parts = (*(" ".join(text.split()) for text in texts), *times)
        return sha256("\n".join(parts).encode()).hexdigest()[:32]

    def _event(self, row: CsvRow, uid: str) -> Event:
        span = self._span(row)
        start, end = span.bounds(self._sheet.all_day_end)
        times = {"start_utc": start, "end_utc": end, "start_tzid": self._preferences.default_tzid}
        shown_as = keyword(row.cells["show_as"])
        return Event.checked(
            **with_settled_times(times, self._preferences),
            calendar_id=self._calendar_id,
            uid=uid,
            title=clipped(row.cells["title"], MAX_TITLE_LENGTH),
            description=as_markdown(row.cells["description"]),
            location=clipped(row.cells["location"], MAX_LOCATION_LENGTH),
            is_transparent=shown_as in _FREE,
            status=EventStatus.TENTATIVE if shown_as in _TENTATIVE else EventStatus.CONFIRMED,
        )

    def _alarm(self, cells: Cells, event: Event) -> dict[str, Any]:
        zone = zone_named(self._preferences.default_tzid)
        minutes = read_reminder(cells, self._sheet.order, event.start_utc, zone)
        return {"reminder_minutes": minutes} if minutes else {}


def _tags(cells: Cells, event: Event) -> dict[str, Any]:
    tags = {clipped(tag, MAX_TAG_LENGTH) for tag in re.split("[;,]", cells["categories"])} - {""}
    return {"tags": tags} if tags else {}


def _privacy(cells: Cells, event: Event) -> dict[str, Any]:
    return {"is_private": True} if read_boolean(cells["is_private"]) else {}

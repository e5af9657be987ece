"""The first rows of a calendar's CSV file, as the events that they will become."""

from collections.abc import Iterator

from django.template.defaultfilters import pluralize

from calendar_app.csv_import.rows import RowReader
from calendar_app.csv_import.sheet import Sheet
from calendar_app.event import Event
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.previews import Preview
from nexus_site.lib.csv_tables import CsvRow
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.moments import DAY, Moment, local_date
from nexus_site.web.formats import clock

_ROWS_SHOWN = 5


def preview_of(sheet: Sheet, viewer: Viewer) -> Preview:
    rows = list(sheet.table.rows[:_ROWS_SHOWN])
    if (example := sheet.first_long_all_day_row) and example not in rows:
        rows[-1] = example
    count = len(sheet.table.rows)
    return Preview(
        summary=f"{count:,} row{pluralize(count)}",
        columns=("Event", "When"),
        rows=[
            (clipped(row.cells["title"], 40) or "Untitled", _when(sheet, row, viewer))
            for row in rows
        ],
        notes=list(_notes(sheet, viewer)),
        questions=sheet.questions,
    )


def _when(sheet: Sheet, row: CsvRow, viewer: Viewer) -> str:
    if sheet.awaits_order:
        return f"{clipped(row.cells['start_date'], 40)} (needs your answer)"
    arrival = RowReader(sheet, viewer.preferences, calendar_id="").arrival(row, uid="preview")
    if event := arrival.bundle.master:
        return _days(event, viewer) if event.is_all_day else _hours(event, viewer)
    return arrival.problems[0].replace(f"{arrival.name} was", f"Line {row.line} will be")


def _days(event: Event, viewer: Viewer) -> str:
    first, count = _day(event.start_utc, viewer), (event.end_utc - event.start_utc).days
    if count == 1:
        return f"{first}, all day"
    return f"{first} to {_day(event.end_utc - DAY, viewer)}, {count:,} days"


def _hours(event: Event, viewer: Viewer) -> str:
    first, last = _day(event.start_utc, viewer), _day(event.end_utc, viewer)
    end = ("" if last == first else f"{last}, ") + clock(event.end_utc, viewer)
    return f"{first}, {clock(event.start_utc, viewer)} to {end}"


def _day(moment: Moment, viewer: Viewer) -> str:
    """Always with the year, which is one of the things to check."""
    day = local_date(moment, viewer.zone)
    return f"{day:%a} {day.day} {day:%b %Y}"


def _notes(sheet: Sheet, viewer: Viewer) -> Iterator[str]:
    yield f"Times are in {viewer.preferences.default_tzid}."
    if unused := sheet.table.unused_columns:
        yield f"Columns that are left out: {clipped(', '.join(unused), 300)}."

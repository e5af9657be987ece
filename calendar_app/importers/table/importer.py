"""The importer of a calendar's CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from django.template.defaultfilters import pluralize

from calendar_app.event import Event
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.contents import NAME_LENGTH
from calendar_app.ical.destinations import (
    IncomingCalendar,
    TargetCalendar,
    check_destination,
    destinations_for,
    may_ask,
    prepared,
    questions_about,
    with_destinations,
    with_outcomes,
)
from calendar_app.ical.importing import import_bundles
from calendar_app.importers.table.columns import COLUMNS
from calendar_app.importers.table.rows import EventRowReader
from calendar_app.importers.table.sheet import EventSheet, is_calendar_csv
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Fit, Importer, TableReading, Upload
from nexus_site.features.imports.previews import Preview, Question
from nexus_site.lib.csv_tables import HEAD_BYTES, CsvRow
from nexus_site.lib.ical.facets import clipped
from nexus_site.lib.moments import DAY, Moment, local_date
from nexus_site.web.formats import clock, short_date

_ROWS_SHOWN = 5


class CalendarCsvImporter(Importer):
    name = "calendar-csv"
    description = "Google or Outlook CSV"
    how_to_get = (
        "In Outlook, choose File, Open & Export, Import/Export, Export to a file. "
        "A CSV file has no repeats, so prefer .ics."
    )

    def recognises(self, upload: Upload) -> bool:
        return is_calendar_csv(upload.file.read(HEAD_BYTES))

    def table_reading(self, upload: Upload) -> TableReading:
        header = COLUMNS.find_header(upload.file.read(HEAD_BYTES))
        has_titles = header is not None and "title" in header.positions
        return TableReading("EVENTS", "Events", Fit.CERTAIN if has_titles else Fit.POSSIBLE)

    def check(self, viewer: Viewer, upload: Upload) -> None:
        check_destination(viewer, upload.calendar_id)

    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        sheet = EventSheet(upload.file.read(), upload.answers)
        preview = preview_of(sheet, viewer)
        # Until then its rows have no dates, by which they are known again.
        if sheet.awaits_order and not upload.calendar_id:
            return preview
        return with_destinations(
            preview, viewer, _destinations(viewer, upload, sheet), upload.calendar_id
        )

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        sheet = EventSheet(upload.file.read(), upload.answers)
        if sheet.awaits_order or not may_ask(viewer, upload.calendar_id):
            return sheet.questions
        return [*sheet.questions, *questions_about(_destinations(viewer, upload, sheet))]

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        sheet = EventSheet(upload.file.read(), upload.answers)
        if not job.checkpoint:
            found = _destinations(viewer, upload, sheet)
            checkpoint = {"calendarId": prepared(viewer, job, found, upload.calendar_id)[0]}
            job = with_outcomes(viewer, job, found, upload.calendar_id)
            job = save_job(viewer, job.changed(total=len(sheet.table.rows), checkpoint=checkpoint))
            yield job
        calendar_id = job.checkpoint["calendarId"]
        arrivals = EventRowReader(sheet, viewer.preferences, calendar_id).arrivals(skipped=job.done)
        found = _destinations(viewer, upload, sheet) if viewer.shared else []
        shared = {uid for each in found for uid in each.shared_uids}
        yield from import_bundles(viewer, job, calendar_id, arrivals, shared_uids=shared)


def _destinations(viewer: Viewer, upload: Upload, sheet: EventSheet) -> list[TargetCalendar]:
    rows = dict(EventRowReader(sheet, viewer.preferences, "").rows_by_uid())

    def read(uid: str, calendar_id: str) -> Bundle:
        return EventRowReader(sheet, viewer.preferences, calendar_id).arrival(rows[uid], uid).bundle

    name = clipped(PurePath(upload.name).stem, NAME_LENGTH) or "Imported"
    file = IncomingCalendar(name, list(rows), read)
    return destinations_for(viewer, [file], upload.calendar_id, upload.answers, upload.place)


def preview_of(sheet: EventSheet, viewer: Viewer) -> Preview:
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


def _when(sheet: EventSheet, row: CsvRow, viewer: Viewer) -> str:
    if sheet.awaits_order:
        return f"{clipped(row.cells['start_date'], 40)} (needs your answer)"
    arrival = EventRowReader(sheet, viewer.preferences, calendar_id="").arrival(row, uid="preview")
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
    return short_date(day, weekday=True, year=True)


def _notes(sheet: EventSheet, viewer: Viewer) -> Iterator[str]:
    yield f"Times are in {viewer.preferences.default_tzid}."
    if unused := sheet.table.unused_columns:
        yield f"Columns that are left out: {clipped(', '.join(unused), 300)}."

"""The importer of a calendar's CSV file."""

from collections.abc import Iterator, Sequence
from pathlib import PurePath

from calendar_app.csv_import.preview import preview_of
from calendar_app.csv_import.rows import RowReader
from calendar_app.csv_import.sheet import Sheet, is_calendar_csv
from calendar_app.ical.bundles import Bundle
from calendar_app.ical.contents import NAME_LENGTH
from calendar_app.ical.destination_words import (
    may_ask,
    questions_about,
    with_destinations,
    with_outcomes,
)
from calendar_app.ical.destinations import (
    Destination,
    Incoming,
    check_destination,
    destinations_for,
    prepared,
)
from calendar_app.ical.importing import import_bundles
from nexus_site.core.jobs import Job, save_job
from nexus_site.core.viewer import Viewer
from nexus_site.features.imports.importers import Importer, Upload
from nexus_site.features.imports.previews import Preview, Question
from nexus_site.lib.csv_tables import HEAD_BYTES
from nexus_site.lib.ical.facets import clipped


class CalendarCsvImporter(Importer):
    name = "calendar-csv"
    description = "Google or Outlook CSV"
    how_to_get = (
        "In Outlook, choose File, Open & Export, Import/Export, Export to a file. "
        "A CSV file has no repeats, so prefer .ics."
    )

    def recognises(self, upload: Upload) -> bool:
        return is_calendar_csv(upload.file.read(HEAD_BYTES))

    def check(self, viewer: Viewer, upload: Upload) -> None:
        check_destination(viewer, upload.calendar_id)

    def preview(self, viewer: Viewer, upload: Upload) -> Preview:
        sheet = Sheet(upload.file.read(), upload.answers)
        preview = preview_of(sheet, viewer)
        # Until then its rows have no dates, by which they are known again.
        if sheet.awaits_order and not upload.calendar_id:
            return preview
        return with_destinations(preview, viewer, _destinations(viewer, upload, sheet))

    def questions(self, viewer: Viewer, upload: Upload) -> Sequence[Question]:
        sheet = Sheet(upload.file.read(), upload.answers)
        if sheet.awaits_order or not may_ask(viewer, upload.calendar_id):
            return sheet.questions
        return [*sheet.questions, *questions_about(_destinations(viewer, upload, sheet))]

    def run(self, viewer: Viewer, job: Job, upload: Upload) -> Iterator[Job]:
        sheet = Sheet(upload.file.read(), upload.answers)
        if not job.checkpoint:
            found = _destinations(viewer, upload, sheet)
            checkpoint = {"calendarId": prepared(viewer, job, found, upload.calendar_id)[0]}
            job = with_outcomes(job, found)
            job = save_job(viewer, job.changed(total=len(sheet.table.rows), checkpoint=checkpoint))
            yield job
        calendar_id = job.checkpoint["calendarId"]
        arrivals = RowReader(sheet, viewer.preferences, calendar_id).arrivals(skipped=job.done)
        yield from import_bundles(viewer, job, calendar_id, arrivals)


def _destinations(viewer: Viewer, upload: Upload, sheet: Sheet) -> list[Destination]:
    rows = dict(RowReader(sheet, viewer.preferences, "").rows_by_uid())

    def read(uid: str, calendar_id: str) -> Bundle:
        return RowReader(sheet, viewer.preferences, calendar_id).arrival(rows[uid], uid).bundle

    name = clipped(PurePath(upload.name).stem, NAME_LENGTH) or "Imported"
    file = Incoming(name, list(rows), read)
    return destinations_for(viewer, [file], upload.calendar_id, upload.answers)

"""Small iCalendar files, and their way in and out of an account."""

from datetime import date
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile
from zoneinfo import ZoneInfo

from calendar_app.ical.export import export_calendar
from calendar_app.repositories import calendars
from nexus_site.core.jobs import jobs
from nexus_site.features.imports.actions import start_import
from nexus_site.features.imports.importers import Upload
from nexus_site.lib.moments import Window, format_moment
from nexus_site.reads.agenda import entries_in
from tests.support.app import run_worker


def vevent(*lines):
    """Lines named UID, SUMMARY and DTSTART replace the defaults."""
    defaults = ["UID:one", "SUMMARY:Choir", "DTSTART;TZID=Europe/Berlin:20270322T190000"]
    given = {line.partition(":")[0].partition(";")[0] for line in lines}
    kept = [line for line in defaults if line.partition(":")[0].partition(";")[0] not in given]
    return "\r\n".join(["BEGIN:VEVENT", *kept, *lines, "END:VEVENT"])


def vcalendar(*parts):
    return "\r\n".join(["BEGIN:VCALENDAR", "VERSION:2.0", *parts, "END:VCALENDAR", ""]).encode()


def import_file(viewer, data, calendar_id=None, name="club.ics"):
    """The job, once it has ended. Mail that waits stays in the outbox."""
    job = start_import(viewer, Upload(name, BytesIO(data), calendar_id))
    run_worker(leaving="ITIP")
    viewer.refresh()
    return jobs.get(viewer, job.id)


def exported(viewer, calendar_id=None):
    calendar = calendars.find(viewer, calendar_id or "") or next(calendars.every(viewer))
    return b"".join(export_calendar(viewer, calendar))


def shown(viewer, first="2027-03-01", days=92, zone="Europe/Berlin"):
    """The title, start and end of each uncancelled occurrence, in order."""
    entries = entries_in(viewer, Window(date.fromisoformat(first), days, ZoneInfo(zone)))
    kept = (entry for entry in entries if not entry.is_cancelled)
    return [(each.title, format_moment(each.start), format_moment(each.end)) for each in kept]


def zipped(files, compression=ZIP_DEFLATED):
    packed = BytesIO()
    with ZipFile(packed, "w", compression) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()

"""Checks that the body of a PUT is one calendar object (RFC 4791, 4.1)."""

from nexus_site.dav.errors import CALDAV, Forbidden, InvalidData
from nexus_site.dav.resources import Upload
from nexus_site.lib.errors import InvalidInput, TooLarge
from nexus_site.lib.ical.reading import MAX_ENTRY_LINES, Entry, is_icalendar, read_file
from nexus_site.lib.text_files import UTF_8


def upload_of(data: bytes, content_type: str = "text/calendar") -> Upload:
    """The content decides, since scripts often send iCalendar under another type."""
    if content_type != "text/calendar" and not is_icalendar(data):
        raise Forbidden("Only iCalendar can be stored.", f"{CALDAV}supported-calendar-data")
    try:
        file = read_file(data, UTF_8)
    except InvalidInput as refusal:
        raise InvalidData(refusal.message) from None
    entries = file.entries
    if file.is_cut_off or any(entry.is_cut_off for entry in entries):
        raise InvalidData("The data stops before END:VCALENDAR.")
    if any(entry.is_too_long for entry in entries):
        raise TooLarge(f"A component can have {MAX_ENTRY_LINES:,} lines.")
    if len(file.calendars) > 1 or len({entry.name for entry in entries}) != 1:
        raise _not_one_object("Send one VCALENDAR, with one kind of component.")
    # Some versions of DAVx5 give a to-do's overrides no UID.
    uids = set(map(_uid, entries)) - {""}
    if len(uids) != 1:
        raise _not_one_object("The components need a UID, and all the same one.")
    return Upload(data, entries[0].name, uids.pop(), file.calendars[0], entries)


def _uid(entry: Entry) -> str:
    return next((line.text.strip() for line in entry.every("UID")), "")


def _not_one_object(message: str) -> Forbidden:
    return Forbidden(message, f"{CALDAV}valid-calendar-object-resource")

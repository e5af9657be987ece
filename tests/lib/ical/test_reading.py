import re
from datetime import datetime, timedelta

import pytest

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.ical.reading import is_icalendar, read_file

CLEAN = """BEGIN:VCALENDAR
X-WR-CALNAME:Club
BEGIN:VEVENT
SUMMARY:Café
  day
BEGIN:VALARM
SUMMARY:Alarm
END:VALARM
END:VEVENT
END:VCALENDAR
"""


def titles(data):
    return [entry.parse().text("SUMMARY") for entry in read_file(data).entries]


def zone_file(tzid, offset):
    return (
        f"BEGIN:VCALENDAR\nBEGIN:VTIMEZONE\nTZID:{tzid}\nBEGIN:STANDARD\nDTSTART:16010101T000000\n"
        f"TZOFFSETFROM:{offset}\nTZOFFSETTO:{offset}\nEND:STANDARD\nEND:VTIMEZONE\nEND:VCALENDAR\n"
    ).encode()


SAVED = {
    "utf-16": CLEAN.encode("utf-16"),
    "windows-1252": CLEAN.encode("cp1252"),
    "old mac line ends": CLEAN.replace("\n", "\r").encode(),
    "blank lines": ("\n " + CLEAN.replace("\n", "\r\n\r\n")).encode(),
    "lower case": re.sub(r"[A-Z-]{3,}", lambda name: name[0].lower(), CLEAN).encode(),
    "tab folds": CLEAN.replace("\n ", "\n\t").encode(),
    "fold in a character": CLEAN.encode().replace(b"\xc3", b"\xc3\r\n "),
    "stray NUL": CLEAN.replace("VEVENT", "VEVENT\0").encode(),
    "no END:VEVENT": CLEAN.replace("END:VEVENT\n", "").encode(),
}


@pytest.mark.parametrize("data", SAVED.values(), ids=SAVED)
def test_a_file_reads_the_same_however_it_was_saved(data):
    file = read_file(data)
    assert is_icalendar(data)
    assert (titles(data), file.calendars[0].name, file.is_cut_off) == (["Café day"], "Club", False)


@pytest.mark.parametrize("seam", ["\n", "\n\ufeff", "", "\ufeff"])
def test_files_joined_end_to_end_give_every_calendar(seam):
    file = read_file((CLEAN.strip() + seam + CLEAN.replace("Club", "Work")).encode())
    assert [entry.calendar.name for entry in file.entries] == ["Club", "Work"]


def test_only_the_entry_in_which_a_file_stops_is_cut_off():
    file = read_file((CLEAN + CLEAN[:60]).encode())
    assert [entry.is_cut_off for entry in file.entries] == [False, True]
    assert file.is_cut_off


def test_text_that_was_broken_without_folding_is_kept():
    assert titles(CLEAN.replace("\n  day", "\nand more").encode()) == ["Café\nand more"]


def test_endless_nesting_is_flattened():
    [entry] = read_file(b"BEGIN:VEVENT\n" + b"BEGIN:X\n" * 5000 + b"END:VEVENT").entries
    assert entry.parse().to_bytes().count(b"BEGIN:X") == 5000


def test_other_files_are_refused():
    assert not is_icalendar(b"Subject,Start Date\n")
    with pytest.raises(InvalidInput, match="not an iCalendar file"):
        read_file(b"<html>")


def test_each_calendar_of_a_file_keeps_its_own_zones():
    file = read_file(zone_file("Custom", "+0300") + zone_file("Custom", "-0300"))
    zones = [calendar.zones.find("Custom").zone for calendar in file.calendars]
    hours = [zone.utcoffset(datetime(2027, 1, 1)) / timedelta(hours=1) for zone in zones]
    assert hours == [3, -3]


@pytest.mark.parametrize(
    ("tzid", "offset", "stored_as", "keeps_definition"),
    [
        ("Europe/Berlin", "+0500", "Europe/Berlin", False),
        ("Tokyo Standard Time", "+0900", "Asia/Tokyo", False),
        ("Tokyo Standard Time", "+0500", "Tokyo Standard Time", True),
        ("Tokyo Standard Time", "broken", "Asia/Tokyo", False),
    ],
)
def test_a_definition_is_kept_only_when_a_name_cannot_replace_it(
    tzid, offset, stored_as, keeps_definition
):
    found = read_file(zone_file(tzid, offset)).calendars[0].zones.find(tzid)
    assert (found.tzid, bool(found.definition)) == (stored_as, keeps_definition)


def test_a_file_with_too_many_entries_is_refused(monkeypatch):
    monkeypatch.setattr("nexus_site.lib.ical.reading.MAX_ENTRIES", 2)
    entry = b"BEGIN:VEVENT\nEND:VEVENT\n"
    assert len(read_file(b"BEGIN:VCALENDAR\n" + entry * 2 + b"END:VCALENDAR").entries) == 2
    with pytest.raises(InvalidInput, match="over 2 entries"):
        read_file(b"BEGIN:VCALENDAR\n" + entry * 3 + b"END:VCALENDAR")

"""Faults that users of other calendars have met. Each file must give what the clean one gives."""

import re

import pytest

from tests.support.ical import import_file, shown, vcalendar, vevent

START, RULE = "DTSTART:20270322T180000Z", "RRULE:FREQ=WEEKLY;UNTIL=20270406;BYDAY=MO"
CLEAN = vcalendar(vevent(START, RULE))


def swapped(old, new):
    return CLEAN.replace(old.encode(), new.encode())


FAULTY = {
    "unquoted offset": swapped(START, "DTSTART;TZID=GMT+05:30:20270322T233000"),
    "unquoted label": swapped(
        START, "DTSTART;TZID=(UTC+09:00) Osaka, Tokyo:20270323T030000"
    ).replace(b"BYDAY=MO", b"BYDAY=TU"),
    "colon for semicolon": swapped(START, "DTSTART:TZID=Asia/Dubai:20270322T220000"),
    "trailing semicolon": swapped(START, f"{START};"),
    "count of 0": swapped("UNTIL", "COUNT=0;UNTIL"),
    "count of -1": swapped("FREQ", "COUNT=-1;FREQ"),
    "interval of 0": swapped("=MO", "=MO;INTERVAL=0"),
    "three-letter day": swapped("=MO", "=MON"),
    "indented file": CLEAN.replace(b"\n", b"\n    "),
    "indented event": re.sub(rb"\n(?=[USDR])", b"\n\t", CLEAN),
    "stray word": swapped("BEGIN:VEVENT", "NoneBEGIN:VEVENT"),
}


@pytest.mark.parametrize("fault", FAULTY)
def test_a_faulty_file_gives_the_occurrences_of_the_clean_one(viewer, fault):
    assert import_file(viewer, FAULTY[fault]).problems == ()
    assert [(title, start) for title, start, _ in shown(viewer)] == [
        ("Choir", f"2027-{day}T18:00:00Z") for day in ("03-22", "03-29", "04-05")
    ]

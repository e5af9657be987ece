"""What a phone sent must not contradict an edit that is made here."""

from datetime import UTC, date, datetime

import pytest

from calendar_app.actions.events import edit_event, edit_occurrence
from nexus_site.features.undo.actions import undo
from tests.calendar_app.dav.support import facts, lost, stored
from tests.support.ical import vcalendar, vevent

SENT = vcalendar(
    vevent(
        "RRULE:FREQ=DAILY",
        "LOCATION:Hall",
        "GEO:52.5;13.4",
        'X-APPLE-STRUCTURED-LOCATION;VALUE=URI;X-ADDRESS="a:b";X-TITLE=Hall:geo:52.5,13.4',
        "DESCRIPTION:Sing",
        "X-ALT-DESC;FMTTYPE=text/html:<b>Sing</b>",
        "STYLED-DESCRIPTION;VALUE=TEXT:<b>Sing</b>",
        "X-MICROSOFT-CDO-BUSYSTATUS:BUSY",
        "X-MICROSOFT-CDO-ALLDAYEVENT:FALSE",
        "BEGIN:VLOCATION\r\nNAME:Hall\r\nEND:VLOCATION",
        "BEGIN:VALARM\r\nUID:a\r\nTRIGGER:-PT15M\r\nACKNOWLEDGED:20270323T174600Z\r\nEND:VALARM",
        "BEGIN:VALARM\r\nTRIGGER;VALUE=DATE-TIME:20270323T175100Z",
        "RELATED-TO;RELTYPE=SNOOZE:a\r\nEND:VALARM",
        "BEGIN:VALARM\r\nPROXIMITY:DEPART\r\nBEGIN:VLOCATION\r\nURL:geo:1,2\r\nEND:VLOCATION",
        "END:VALARM",
    )
)
ALL_DAY = {"start_utc": date(2027, 3, 22), "end_utc": date(2027, 3, 23)}


@pytest.fixture
def event(viewer, dav, work):
    dav.put("work/a.ics", SENT)
    return stored(viewer, work)


@pytest.mark.parametrize(
    ("changes", "gone"),
    [
        ({"location": "Park"}, "LOCATION GEO X-APPLE-STRUCTURED-LOCATION NAME"),
        ({"location": ""}, "LOCATION GEO X-APPLE-STRUCTURED-LOCATION NAME"),
        ({"location": "Hall", "title": "Concert"}, "SUMMARY"),
        ({"description": "Hum"}, "DESCRIPTION X-ALT-DESC STYLED-DESCRIPTION"),
        ({"is_transparent": True}, "X-MICROSOFT-CDO-BUSYSTATUS"),
        (ALL_DAY, "DTSTART X-MICROSOFT-CDO-ALLDAYEVENT"),
    ],
)
def test_an_edit_takes_the_lines_that_it_outdates_and_no_others(viewer, dav, event, changes, gone):
    edit_event(viewer, event.id, None, **changes)
    assert lost(SENT, dav.get("work/a.ics").content) == set(gone.split())
    undo(viewer, viewer.revision.number)
    assert not lost(SENT, dav.get("work/a.ics").content)


def test_one_occurrence_elsewhere_leaves_the_series_its_place(viewer, dav, event):
    edit_occurrence(viewer, event.id, datetime(2027, 3, 24, 18, tzinfo=UTC), None, location="Park")
    served = facts(dav.get("work/a.ics").content)
    assert [count for (_, name, *_), count in served.items() if name == "GEO"] == [1]


def test_a_snooze_is_not_an_alarm_of_every_occurrence(event):
    assert event.reminder_minutes == {15}


def test_a_fixed_alarm_follows_an_all_day_event(viewer, dav, work):
    alarm = "BEGIN:VALARM\r\nTRIGGER;VALUE=DATE-TIME:20270220T080000Z\r\nEND:VALARM"
    dav.put("work/a.ics", vcalendar(vevent("DTSTART;VALUE=DATE:20270221", alarm)))
    edit_event(viewer, stored(viewer, work).id, None, **ALL_DAY)
    triggers = [
        value for _, name, value, _ in facts(dav.get("work/a.ics").content) if name == "TRIGGER"
    ]
    assert triggers == ["20270321T080000Z"]

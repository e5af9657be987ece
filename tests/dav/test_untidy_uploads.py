"""DAVx5 stops syncing a calendar at the first upload that is refused, so untidy ones are taken."""

import pytest

from tests.calendar_app.dav.support import titles
from tests.dav.todos.support import stored_tasks
from tests.support.ical import shown, vcalendar, vevent

MASTER = vevent(
    "SUMMARY:Daily", "DTSTART:20270301T090000Z", "RRULE:FREQ=DAILY;COUNT=2", "SEQUENCE:2"
)
SECOND = "RECURRENCE-ID:20270302T090000Z"
SECOND_IN_BERLIN = "RECURRENCE-ID;TZID=Europe/Berlin:20270302T100000"


def moved(title, *lines):
    return vevent(f"SUMMARY:{title}", "DTSTART:20270302T150000Z", *lines)


SERIES = {
    "the last of two": [moved("Old", SECOND), moved("New", SECOND)],
    "the higher sequence": [moved("New", SECOND, "SEQUENCE:1"), moved("Old", SECOND)],
    "two spellings": [moved("Old", SECOND), moved("New", SECOND_IN_BERLIN)],
    "an older master": [moved("New", SECOND), moved("Old", "SEQUENCE:1")],
    "an override with no UID": [moved("New", SECOND).replace("UID:one\r\n", "")],
    "a copy of the series before it was cut short": [
        moved("New", SECOND),
        moved("Old", "RECURRENCE-ID:20270309T090000Z", "RRULE:FREQ=DAILY", "SEQUENCE:1"),
    ],
}


@pytest.mark.parametrize("parts", SERIES.values(), ids=SERIES)
def test_each_occurrence_is_stored_once_and_the_client_is_made_to_fetch_that(viewer, dav, parts):
    dav.make_calendar("work/")
    for status in (201, 204):
        response = dav.put("work/a.ics", vcalendar(MASTER, *parts))
        assert (response.status_code, "ETag" in response) == (status, False)

    served = dav.get("work/a.ics").content
    assert titles(served) == {"Daily": 1, "New": 1}
    assert served.count(b"UID:one") == 2
    viewer.refresh()
    assert [title for title, *_ in shown(viewer)] == ["Daily", "New"]


@pytest.mark.parametrize("parts", list(SERIES)[:2] + list(SERIES)[3:5])
def test_so_is_each_repeat_of_a_todo(viewer, dav, parts):
    sent = vcalendar(MASTER, *SERIES[parts]).replace(b"VEVENT", b"VTODO")

    response = dav.put("tasks/a.ics", sent)

    assert (response.status_code, "ETag" in response) == (201, False)
    served = dav.get("tasks/a.ics").content
    assert titles(served) == {"Daily": 1, "New": 1}
    assert served.count(b"UID:one") == 2
    assert [task.title for task in stored_tasks(viewer)] == ["Daily"]

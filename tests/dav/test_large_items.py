"""Whatever the advertised size allows is taken, and comes back whole."""

from base64 import b64encode
from datetime import date, timedelta
from random import Random

import pytest

from calendar_app.actions.events import edit_event
from calendar_app.repositories import events
from nexus_site.dav.resources import MAX_RESOURCE_BYTES
from nexus_site.features.files.actions import delete_file
from nexus_site.features.files.quota import setting_own
from nexus_site.features.files.repository import files
from nexus_site.features.files.storage import open_bytes
from tests.calendar_app.dav.support import lost
from tests.dav.todos.support import stored_tasks, todo
from tests.support.dav import condition, ics
from tests.support.ical import exported, import_file

START = "DTSTART:20270322T110000Z"
PDF = b"%PDF-1.4\n" + Random(1).randbytes(1_500_000)
WORDS = " ".join(map(str, Random(2).choices(range(10**6), k=100_000)))
COMPONENTS = ["VEVENT", "VTODO", "VJOURNAL"]


def attachment(content, name="Plan.pdf"):
    return f"ATTACH;ENCODING=BASE64;VALUE=BINARY;X-FILENAME={name}:{b64encode(content).decode()}"


LARGE = {
    "an attachment": [attachment(PDF)],
    "many small ones": [attachment(PDF[n : n + 7000], f"{n}.bin") for n in range(200)],
    "one that is no base64": [f"ATTACH;ENCODING=BASE64:{WORDS}!"],
    "a description": [f"DESCRIPTION:{WORDS}\\, and\\nmore"],
    "HTML": [f"DESCRIPTION:<b>{WORDS[:160_000]}</b>"],
    "a pasted picture": [f'DESCRIPTION;ALTREP="data:text/html,{WORDS}":Look'],
    "an HTML twin": [f"DESCRIPTION:{WORDS[:190_000]}", f"X-ALT-DESC;FMTTYPE=text/html:{WORDS}"],
    "attendees": [f"ATTENDEE;CN=Guest {n};RSVP=TRUE:mailto:{n}@example.org" for n in range(9000)],
    "an alarm's sound": ["BEGIN:VALARM", "TRIGGER:-PT5M", attachment(PDF), "END:VALARM"],
}


def stored_files(viewer):
    viewer.refresh()
    return list(files.every(viewer))


@pytest.mark.parametrize("component", COMPONENTS)
@pytest.mark.parametrize("lines", LARGE.values(), ids=LARGE)
def test_a_large_item_comes_back_whole(viewer, dav, component, lines):
    sent = ics("a", "SUMMARY:Big", START, *lines, component=component)
    assert len(sent) < MAX_RESOURCE_BYTES
    dav.make_calendar("all/")

    assert dav.put("all/a.ics", sent).status_code == 201
    served, count = dav.get("all/a.ics").content, len(stored_files(viewer))

    assert lost(sent, served) <= {"PRODID"}
    assert dav.put("all/a.ics", served).status_code == 204
    assert len(stored_files(viewer)) == count


@pytest.mark.parametrize("component", COMPONENTS)
def test_an_imported_attachment_becomes_a_file_of_its_item_once(viewer, component):
    data = ics("a", "SUMMARY:Big", START, attachment(PDF), component=component).encode()

    first, second = import_file(viewer, data), import_file(viewer, data)

    assert (first.created, first.problems, second.unchanged) == (1, (), 1)
    [file] = stored_files(viewer)
    assert (file.file_name, file.content_type) == ("Plan.pdf", "application/pdf")
    kind = {"VEVENT": "EVENT", "VTODO": "TASK", "VJOURNAL": "NOTE"}[component]
    assert [target.type for target in file.attached_to] == [kind]
    with open_bytes(viewer, file) as content:
        assert content.read() == PDF


@pytest.mark.parametrize("extra", ["", "invitation", "override"])
def test_an_events_attachment_is_exported_until_its_file_is_deleted(viewer, extra):
    data = ics("a", START, "RRULE:FREQ=DAILY", attachment(PDF))
    if extra == "invitation":
        data = data.replace("VERSION", "METHOD:REQUEST\r\nVERSION")
    if extra == "override":
        data += ics("a", START, "RECURRENCE-ID:20270323T110000Z", attachment(PDF))
    import_file(viewer, data.encode())
    assert "ATTACH" not in lost(data, exported(viewer))

    [file] = stored_files(viewer)
    delete_file(viewer, file.id)
    assert b"ATTACH" not in exported(viewer)


def test_an_edit_replaces_a_description_that_was_set_apart(viewer, dav):
    dav.make_calendar("all/")
    dav.put("all/a.ics", ics("a", START, *LARGE["a description"], *LARGE["attendees"]))
    viewer.refresh()
    [event] = events.every(viewer)
    assert event.description.startswith(WORDS[:1000])

    edit_event(viewer, event.id, None, description="Short")

    served = dav.get("all/a.ics").text
    assert "DESCRIPTION:Short\r\n" in served
    assert served.count("ATTENDEE") == 9000


def test_with_no_room_for_files_nothing_is_lost_in_silence(viewer, dav, table):
    table.transact([setting_own(viewer.user_id, 1000)])
    sent = todo("SUMMARY:Big", attachment(PDF))

    response = dav.put("tasks/a.ics", sent)
    assert (response.status_code, condition(response)) == (507, "quota-not-exceeded")
    assert not stored_tasks(viewer)

    job = import_file(viewer, sent.encode())
    assert job.created == 1
    assert "“Plan.pdf” could not be kept. There is no room" in job.problems[0]


def test_a_todo_that_was_ticked_daily_for_years_is_taken(viewer, dav):
    days = [date(2020, 1, 1) + timedelta(n) for n in range(2000)]
    ticks = "".join(
        f"BEGIN:VTODO\r\nUID:one\r\nRECURRENCE-ID;VALUE=DATE:{day:%Y%m%d}\r\n"
        f"STATUS:COMPLETED\r\nDESCRIPTION:{WORDS[:300]}\r\nEND:VTODO\r\n"
        for day in days
    )
    sent = todo("DTSTART;VALUE=DATE:20200101", "DUE;VALUE=DATE:20200101", "RRULE:FREQ=DAILY")
    sent = sent.replace("END:VCALENDAR", f"{ticks}END:VCALENDAR")

    assert dav.put("tasks/a.ics", sent).status_code == 201

    assert stored_tasks(viewer)[0].due_utc == days[-1] + timedelta(1)
    assert dav.move("tasks/a.ics", "tasks/b.ics").status_code == 201
    assert dav.get("tasks/b.ics").text.count("RECURRENCE-ID") == len(days)


def test_a_series_with_many_overrides_keeps_its_attachment(viewer, dav):
    moved = "".join(
        f"BEGIN:VEVENT\r\nUID:a\r\nRECURRENCE-ID:{year}0322T110000Z\r\n"
        f"DTSTART:{year}0323T110000Z\r\nEND:VEVENT\r\n"
        for year in range(2028, 2128)
    )
    sent = ics("a", START, "RRULE:FREQ=YEARLY", attachment(PDF))
    sent = sent.replace("END:VCALENDAR", f"{moved}END:VCALENDAR")
    dav.make_calendar("all/")

    assert dav.put("all/a.ics", sent).status_code == 201

    assert lost(sent, dav.get("all/a.ics").content) <= {"PRODID"}
    assert len(stored_files(viewer)) == 1

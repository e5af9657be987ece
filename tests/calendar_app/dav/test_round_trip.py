"""What a client stores comes back with nothing lost."""

from datetime import UTC, datetime

import pytest

from calendar_app.actions.events import edit_event, edit_occurrence
from calendar_app.actions.scopes import EditScope, edit_in_scope
from tests.calendar_app.dav.support import ISLAND_TIME, facts, lost, series, stored
from tests.calendar_app.pages.support import submit
from tests.support.ical import shown, vcalendar, vevent
from tests.support.users import signed_in

EXTRAS = (
    "DTSTAMP:20270101T000000Z",
    "CREATED:20261201T000000Z",
    "SEQUENCE:3",
    "SUMMARY;LANGUAGE=de;X-TONE=warm:Chor\\, Probe",
    "DESCRIPTION:  Bring:\\n- notes\\; pencil\\n",
    'LOCATION;X-ROOM="a;b":Hall',
    "CLASS:PRIVATE",
    "TRANSP:OPAQUE",
    "STATUS:CONFIRMED",
    "CATEGORIES:Music,Evening",
    "COLOR:papayawhip",
    "URL:https://example.org/?a=1,2;3",
    "BEGIN:VALARM\r\nACTION:EMAIL\r\nTRIGGER:-PT90S\r\nDESCRIPTION:Soon\r\nEND:VALARM",
    "GEO:52.5;13.4",
    "ORGANIZER;CN=Chair:mailto:chair@example.org",
    'ATTENDEE;CN="Alto, first";PARTSTAT=ACCEPTED;X-NUM-GUESTS=0:mailto:alto@example.org',
    "ATTENDEE;RSVP=TRUE:mailto:bass@example.org",
    "ATTACH;ENCODING=BASE64;VALUE=BINARY:AAECAw==",
    "X-APPLE-STRUCTURED-LOCATION;VALUE=URI;X-TITLE=Hall:geo:52.5,13.4",
    "BEGIN:VALARM\r\nACTION:AUDIO\r\nTRIGGER;RELATED=END:-PT5M\r\nREPEAT:2\r\nDURATION:PT1M",
    "ACKNOWLEDGED:20270101T000000Z\r\nEND:VALARM",
    "BEGIN:X-SEATING\r\nX-ROW:4\r\nEND:X-SEATING",
)
ON_THE_ISLAND = vcalendar(
    "X-WR-CALNAME:Phone",
    ISLAND_TIME,
    vevent(
        "DTSTART;X-PINNED=1;TZID=Island Time:20270322T190000",
        "DTEND;TZID=Island Time:20270322T200000",
        "RRULE:FREQ=WEEKLY;COUNT=4",
        "EXDATE;TZID=Island Time:20270412T190000",
        *EXTRAS,
    ),
)
TIMES = {
    "all day": ["DTSTART;VALUE=DATE:20270322", "DTEND;VALUE=DATE:20270324"],
    "floating": ["DTSTART:20270322T190000", "DURATION:PT45M"],
    "two zones": ["DTEND;TZID=America/New_York:20270322T190000"],
    "no end": [],
    "extra dates": ["RDATE;X-WHY=concert;TZID=Europe/Berlin:20270325T190000"],
    "a gap": ["RRULE;X-A=1:FREQ=DAILY", "EXDATE;X-WHY=ill;TZID=Europe/Berlin:20270325T190000"],
}
SAMPLES = {name: vcalendar(vevent(*times, *EXTRAS)) for name, times in TIMES.items()} | {
    "own zone": ON_THE_ISLAND
}


def through(dav, data):
    assert dav.put("work/a.ics", data).status_code in (201, 204)
    return dav.get("work/a.ics").content


@pytest.mark.parametrize("sent", SAMPLES.values(), ids=SAMPLES)
def test_every_line_comes_back(dav, work, sent):
    assert not lost(sent, through(dav, sent))


def test_a_zone_of_the_clients_own_is_kept_and_used(viewer, dav, work):
    through(dav, ON_THE_ISLAND)
    viewer.refresh()
    starts = [start[5:16] for _, start, _ in shown(viewer)]
    assert starts == ["03-22T15:43", "03-29T15:43", "04-05T14:43"]


def test_sending_back_what_was_received_changes_nothing(dav, work):
    received = through(dav, ON_THE_ISLAND)
    assert through(dav, received) == received


@pytest.mark.parametrize("sent", SAMPLES.values(), ids=SAMPLES)
def test_an_edit_in_the_panel_changes_only_what_was_edited(viewer, dav, work, sent):
    through(dav, sent)
    url = f"/events/{stored(viewer, work).id}/edit/"
    assert submit(signed_in(viewer), url, title="Concert", scope="ALL").status_code < 300
    received = dav.get("work/a.ics").content
    assert lost(sent, received) == {"SUMMARY", "SEQUENCE", "DTSTAMP"}
    assert b"SUMMARY;LANGUAGE=de;X-TONE=warm:Concert" in received


def test_an_occurrence_edited_in_nexus_keeps_what_its_series_has(viewer, dav, work):
    through(dav, ON_THE_ISLAND)
    second = datetime(2027, 3, 29, 15, 43, tzinfo=UTC)
    edit_occurrence(viewer, stored(viewer, work).id, second, None, title="Concert")
    received = dav.get("work/a.ics").content
    assert b"RECURRENCE-ID;TZID=Island Time:20270329T190000" in received
    counts = facts(received).items()
    assert {n for (_, name, *_), n in counts if name in ("ATTENDEE", "TRIGGER", "X-ROW")} == {2}


def test_the_later_part_of_a_split_keeps_it_all_too(viewer, dav, work):
    through(dav, ON_THE_ISLAND)
    second = datetime(2027, 3, 29, 15, 43, tzinfo=UTC)
    edit_in_scope(viewer, stored(viewer, work).id, second, EditScope.FOLLOWING, None, color="red")
    [later] = dav.etags("work/").keys() - {"a.ics"}
    changed = {"UID", "DTSTART", "DTEND", "RRULE", "DTSTAMP", "COLOR"}
    assert lost(ON_THE_ISLAND, dav.get(f"work/{later}").content) - {"SEQUENCE"} <= changed


def test_a_clients_edit_keeps_what_only_nexus_knows(viewer, api, dav, work):
    through(dav, series())
    note = api.ok("POST", "notes", {"title": "Agenda"})
    links = [{"type": "NOTE", "id": note["id"]}]
    before = edit_event(viewer, stored(viewer, work).id, None, color="red", links=links)
    through(dav, series(summary="Renamed"))
    after = stored(viewer, work)
    assert (after.id, after.title, after.color) == (before.id, "Renamed", before.color)
    assert [link.id for link in after.links] == [note["id"]]

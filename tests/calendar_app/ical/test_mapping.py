from datetime import UTC, date, datetime

import pytest

from calendar_app.ical.bundles import entries_by_uid, read_bundle
from calendar_app.ical.write_event import write_event
from nexus_site.lib.ical.reading import read_file
from nexus_site.lib.ical.writing import ZonesInUse
from nexus_site.lib.moments import format_moment
from tests.support.ical import vcalendar, vevent

INVITATION = [
    "UID:one",
    "DTSTAMP:20270101T080000Z",
    "CREATED:20261201T080000Z",
    "LAST-MODIFIED:20270101T070000Z",
    "SEQUENCE:2",
    "SUMMARY;LANGUAGE=de:Chorprobe",
    'DESCRIPTION;ALTREP="cid:part1":Bring a pencil',
    "X-ALT-DESC;FMTTYPE=text/html:<p>Bring a pencil</p>",
    'LOCATION;X-MAP="geo:52.5,13.4":Hall\\nSecond floor',
    "DTSTART;TZID=Europe/Berlin;X-SOURCE=phone:20270322T190000",
    "DTEND;TZID=Europe/London:20270322T200000",
    "RRULE:FREQ=WEEKLY;COUNT=9",
    "RDATE;VALUE=PERIOD:20270324T100000Z/20270324T103000Z",
    "EXDATE;TZID=Europe/Berlin:20270329T190000",
    "STATUS:CONFIRMED",
    "TRANSP:TRANSPARENT",
    "COLOR:turquoise",
    "CLASS:PRIVATE",
    "CATEGORIES:Music,Club",
    "CATEGORIES;LANGUAGE=de:Musik",
    "GEO:52.5;13.4",
    'ORGANIZER;CN="Owner, The":mailto:owner@example.org',
    "ATTENDEE;PARTSTAT=ACCEPTED;RSVP=TRUE:mailto:stranger@example.org",
    "X-ANYTHING;X-P=1:a\\,b;c",
    "BEGIN:VALARM",
    "ACTION:AUDIO",
    "TRIGGER;RELATED=END:-PT150M",
    "REPEAT:2",
    "END:VALARM",
    "BEGIN:VALARM",
    "ACTION:NONE",
    "TRIGGER;VALUE=DATE-TIME:19760401T005545Z",
    "END:VALARM",
]


def arrival_of(*events):
    [(uid, entries)] = entries_by_uid(read_file(vcalendar(*events)).entries).items()
    return read_bundle(uid, entries, "calendar")


def event_of(*lines):
    return arrival_of(vevent(*lines)).bundle.master


def lines_of(event):
    return list(write_event(event, ZonesInUse()).inner_lines())


def test_every_line_that_came_in_goes_out_again():
    assert sorted(lines_of(event_of(*INVITATION))) == sorted(INVITATION)


def test_properties_become_fields():
    event = event_of(*INVITATION)
    assert (event.title, event.location, event.sequence) == ("Chorprobe", "Hall Second floor", 2)
    assert (event.start_tzid, event.end_tzid) == ("Europe/Berlin", "Europe/London")
    assert (event.tags, event.reminder_minutes) == ({"Music", "Club", "Musik"}, {30})
    assert event.is_transparent


def test_an_edit_replaces_what_it_touches_and_keeps_the_rest():
    changes = {"title": "Concert", "description": "Bring a score", "reminder_minutes": {5}}
    event = event_of(*INVITATION).changed(**changes, sequence=3)
    lines = set(lines_of(event))
    added = {
        "SUMMARY;LANGUAGE=de:Concert",
        "DESCRIPTION:Bring a score",
        "TRIGGER:-PT5M",
        "SEQUENCE:3",
    }
    assert added <= lines
    gone = {line.partition(":")[0].partition(";")[0] for line in set(INVITATION) - lines}
    stamps, alarm = {"SEQUENCE", "DTSTAMP", "LAST-MODIFIED"}, {"ACTION", "TRIGGER", "REPEAT"}
    assert gone == {"SUMMARY", "DESCRIPTION", "X-ALT-DESC"} | stamps | alarm


@pytest.mark.parametrize(
    "line",
    [
        "SUMMARY:" + "long " * 200,
        "UID:" + "u" * 3000,
        "CATEGORIES:" + ",".join(f"{number}{'x' * 70}" for number in range(60)),
        "STATUS:NEEDS-ACTION",
        "SEQUENCE:many",
        "DURATION:PT24H",
        "DTSTART;TZID=Europe/Berlin:20270328T023000",
        "DTSTART;TZID=Somewhere else:20270322T190000",
    ],
    ids=lambda line: line[:30],
)
def test_a_long_or_odd_value_survives(line):
    assert line in lines_of(event_of(line))


def test_an_attachment_too_large_to_store_is_reported_and_the_rest_is_kept():
    arrival = arrival_of(vevent("ATTACH;ENCODING=BASE64:" + "A" * 500_000, "CLASS:PRIVATE"))
    assert arrival.bundle.master.ical_lines == ("CLASS:PRIVATE",)
    assert arrival.problems == [
        "“Choir” (2027-03-22, one): Its ATTACH is too large to keep in full."
    ]


@pytest.mark.parametrize(
    ("start", "end", "expected"),
    [
        ("DTSTART:20270322", "DTEND:20270322", "2027-03-23"),
        ("DTSTART:20270322", "DTEND:20270323T235959", "2027-03-24"),
        ("DTSTART;VALUE=DATE:20270322T000000", "DURATION:PT48H", "2027-03-24"),
        ("DTSTART;TZID=Asia/Tokyo:20270322T190000", "DTEND:20270323", "2027-03-22T15:00:00Z"),
        (
            "DTSTART;TZID=Asia/Tokyo:20270322T190000",
            "DTEND:20270322T200000",
            "2027-03-22T11:00:00Z",
        ),
        ("DTSTART:20270322T190000", "DTEND:20270322T200000Z", "2027-03-22T20:00:00"),
        ("DTSTART:20270322T190000Z", "DTEND:", "2027-03-22T19:00:00Z"),
    ],
)
def test_an_end_in_another_form_takes_that_of_the_start(start, end, expected):
    arrival = arrival_of(vevent(start, end))
    assert (format_moment(arrival.bundle.master.end_utc), arrival.problems) == (expected, [])


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("DTEND:20270321T100000Z", "ends before it starts"),
        ("DURATION:an hour", "cannot be read"),
        ("RRULE:FREQ=SOMETIMES", "without its repeat rule"),
        ("EXDATE:never", "cannot be read"),
    ],
)
def test_a_line_that_cannot_be_used_is_reported_and_kept_aside(line, reason):
    arrival = arrival_of(vevent(line))
    [problem] = arrival.problems
    assert reason in problem
    assert f"X-NEXUS-UNUSED-{line}" in lines_of(arrival.bundle.master)


@pytest.mark.parametrize(
    "written",
    [
        ":20270329T170000Z",
        ";TZID=America/New_York:20270329T130000",
        ":20270329T190000",
        ";VALUE=DATE:20270329",
        ";TZID=Europe/Berlin:20270329T000000",
    ],
)
def test_a_recurrence_id_in_any_form_names_the_same_occurrence(written):
    arrival = arrival_of(vevent(f"RECURRENCE-ID{written}"), vevent("RRULE:FREQ=WEEKLY"))
    assert arrival.bundle.overrides[0].recurrence_id == datetime(2027, 3, 29, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    "written", [":20270328T220000Z", ";TZID=Pacific/Auckland:20270329T000000", ":20270329T000000"]
)
def test_a_midnight_in_any_zone_names_the_day_of_an_all_day_series(written):
    master = vevent("DTSTART:20270322", "RRULE:FREQ=WEEKLY", f"EXDATE{written}")
    bundle = arrival_of(master, vevent(f"RECURRENCE-ID{written}")).bundle
    assert (bundle.overrides[0].recurrence_id, *bundle.master.exdates) == (date(2027, 3, 29),) * 2


def test_an_end_in_the_repeated_hour_is_written_in_utc():
    event = event_of("DTSTART;TZID=Europe/Berlin:20271031T010000", "DTEND:20271031T013000Z")
    assert "DTEND:20271031T013000Z" in lines_of(event)


def test_the_uid_of_an_alarm_is_not_that_of_its_event():
    event = (
        "BEGIN:VEVENT\nBEGIN:VALARM\nUID:alarm\nEND:VALARM\nUID:event\nDTSTART:20270322\nEND:VEVENT"
    )
    assert arrival_of(event).bundle.uid == "event"


def test_quoted_printable_text_is_decoded():
    event = event_of("SUMMARY;ENCODING=QUOTED-PRINTABLE:Gr=C3=BC=\r\n=C3=9Fe")
    assert event.title == "Grüße"
    assert "SUMMARY:Hello" in lines_of(event.changed(title="Hello"))


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["X-A:1"] * 20_000, "over 20,000 lines"),
        (["RECURRENCE-ID;RANGE=THISANDFUTURE:89990101"], "over 200 years"),
    ],
    ids=["lines", "shift"],
)
def test_an_event_past_a_limit_is_left_out_with_the_reason(lines, reason):
    arrival = arrival_of(vevent(*lines))
    assert arrival.bundle.events == ()
    assert reason in arrival.problems[0]

"""Queries over stored calendars, where the indexes choose what is looked at."""

import random
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from defusedxml.ElementTree import fromstring

from nexus_site.dav.collections import collections_of
from nexus_site.dav.errors import DavError
from nexus_site.dav.queries import data_writer, free_busy, matching, searching
from nexus_site.lib.ical.zone_writing import describe_zone
from tests.dav.queries.support import NAMESPACES, calendar, entry, query, span, within
from tests.support.dav import Multistatus
from tests.support.ical import import_file


@pytest.fixture
def stored(viewer):
    def store(*entries):
        import_file(viewer, calendar(*entries).encode())
        viewer.refresh()
        return next(
            each
            for each in collections_of(viewer)
            if any(each.members(viewer)) and not each.is_read_only
        )

    return store


def found(viewer, collection, inner, extra=""):
    asked = fromstring(query(inner, extra=extra))
    return sorted(each.uid for each in matching(viewer, collection, asked, None))


def timezone(name):
    lines = describe_zone(name, ZoneInfo(name), 2027).decode().splitlines()
    return f"<timezone>{calendar(lines)}</timezone>"


def test_floating_times_are_in_the_zone_of_the_query_or_else_the_user(viewer, stored):
    collection = stored(entry("DTSTART:20270322T090000 DTEND:20270322T100000"))
    berlin, honolulu = (within("VEVENT", span(f"0322T{h}", f"0322T{h}30")) for h in ("08", "19"))
    assert found(viewer, collection, berlin) == ["one"]
    assert found(viewer, collection, honolulu) == []
    assert found(viewer, collection, berlin, timezone("Pacific/Honolulu")) == []
    assert found(viewer, collection, honolulu, timezone("Pacific/Honolulu")) == ["one"]
    with pytest.raises(DavError, match="VTIMEZONE"):
        found(viewer, collection, berlin, "<timezone>Berlin</timezone>")


def test_the_indexes_find_what_parsing_every_member_finds(viewer, stored, monkeypatch):
    collection = stored(
        entry("DTSTART:20270322T090000Z", uid="point"),
        entry("DTSTART:20270323T230000 DURATION:PT2H", uid="floating"),
        entry("DTSTART;VALUE=DATE:20270324", uid="day"),
        entry("DTSTART:20270320T000000Z DTEND:20270326T000000Z", uid="long"),
        entry("DTSTART:20270301T120000Z DURATION:PT1H RRULE:FREQ=DAILY;INTERVAL=3", uid="series"),
        entry("RECURRENCE-ID:20270325T120000Z DTSTART:20270327T030000Z", uid="series"),
        entry(
            "RECURRENCE-ID:20270322T120000Z DTSTART:20270322T120000Z STATUS:CANCELLED", uid="series"
        ),
    )
    members, chance = list(collection.members(viewer)), random.Random(6)
    for _ in range(60):
        start = datetime(2027, 3, 21, tzinfo=UTC) + timedelta(hours=chance.randrange(0, 180, 3))
        end = start + timedelta(hours=chance.choice([1, 3, 24]))
        inner = within("VEVENT", span(f"{start:%m%dT%H}", f"{end:%m%dT%H}"))
        asked = fromstring(query(inner))
        parsed = sorted(each.uid for each in members if matching(viewer, collection, asked, each))
        with monkeypatch.context() as patch:
            patch.delattr(searching, "CalendarObject")  # A plain time range parses nothing.
            assert found(viewer, collection, inner) == parsed, inner


def test_only_the_parts_that_are_asked_for_are_given(viewer, stored):
    alarm = "BEGIN:VALARM ACTION:DISPLAY TRIGGER:-PT5M END:VALARM"
    collection = stored(entry(f"DTSTART:20270322T090000Z SUMMARY:Tea LOCATION:Home {alarm}"))
    parts = (
        '<comp name="VCALENDAR"><prop name="VERSION"/><comp name="VEVENT">'
        '<prop name="SUMMARY"/><prop name="LOCATION" novalue="yes"/></comp></comp>'
    )
    write = data_writer(viewer, collection, fromstring(query(data=parts)))
    assert sorted(write(next(collection.members(viewer))).split()) == [
        *("BEGIN:VCALENDAR", "BEGIN:VEVENT", "END:VCALENDAR", "END:VEVENT"),
        *("LOCATION:", "SUMMARY:Tea", "VERSION:2.0"),
    ]


def test_busy_time_is_joined_and_clipped_and_leaves_out_what_is_free(viewer, stored):
    def hour(at, more=""):
        return entry(f"DTSTART:20270322T{at}00Z DURATION:PT1H SUMMARY:Secret {more}", uid=at)

    collection = stored(
        entry("DTSTART:20270301T073000Z DURATION:PT1H RRULE:FREQ=WEEKLY"),
        hour("1000"),
        hour("1030"),
        hour("1200", "STATUS:TENTATIVE"),
        hour("1400", "STATUS:CANCELLED"),
        hour("1600", "TRANSP:TRANSPARENT"),
    )
    asked = f"<free-busy-query {NAMESPACES}>{span('0322T08', '0323T00')}</free-busy-query>"
    text = free_busy(viewer, collection, fromstring(asked), ()).decode()
    assert [line for line in text.split() if line.startswith("FREEBUSY")] == [
        "FREEBUSY;FBTYPE=BUSY:20270322T080000Z/20270322T083000Z",
        "FREEBUSY;FBTYPE=BUSY:20270322T100000Z/20270322T113000Z",
        "FREEBUSY;FBTYPE=BUSY-TENTATIVE:20270322T120000Z/20270322T130000Z",
    ]
    assert "Secret" not in text


@pytest.mark.parametrize("name", ["VEVENT", "VTODO", "VJOURNAL"])
@pytest.mark.parametrize("tzid", ["Nowhere", "W. Europe Standard Time"])
def test_an_undefined_zone_does_not_stop_a_query(dav, name, tzid):
    start = f"DTSTART;TZID={tzid}:20270322T090000"
    dav.make_calendar("mixed/")
    sent = calendar([f"BEGIN:{name}", "UID:one", start, f"END:{name}"])
    assert dav.put("mixed/one.ics", sent).status_code == 201
    asked = query(within(name, span("0322T08", "0322T09")))
    answers = Multistatus(dav.send("REPORT", "mixed/", asked, Depth="1"))
    assert ":20270322T090000" in answers["one.ics"].text("C:calendar-data")

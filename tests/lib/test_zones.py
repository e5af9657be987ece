from datetime import UTC, datetime, timedelta

import pytest
from pydantic import TypeAdapter, ValidationError

from nexus_site.lib.errors import InvalidInput
from nexus_site.lib.zones import ZoneName, zone_named, zone_names


def definition(*observances):
    return "\n".join(["BEGIN:VTIMEZONE", "TZID:Custom", *observances, "END:VTIMEZONE"])


def observance(before, after, *lines, start="16010101T020000"):
    offsets = [f"TZOFFSETFROM:{before}", f"TZOFFSETTO:{after}"]
    return "\n".join(["BEGIN:STANDARD", f"DTSTART:{start}", *offsets, *lines, "END:STANDARD"])


def hours_east(zone, *moment):
    return datetime(*moment, tzinfo=UTC).astimezone(zone).utcoffset() / timedelta(hours=1)


@pytest.mark.parametrize(
    ("tzid", "name"),
    [
        ("Europe/Berlin", "Europe/Berlin"),
        ("europe/berlin", "Europe/Berlin"),
        ("W. Europe Standard Time", "Europe/Berlin"),
        ("Pacific Daylight Time", "America/Los_Angeles"),
        ("/mozilla.org/20050126_1/America/New_York", "America/New_York"),
        (
            "/freeassociation.sourceforge.net/Tzfile/America/Argentina/Salta",
            "America/Argentina/Salta",
        ),
        ("(UTC+01:00) Amsterdam, Berlin, Bern, Rome", "Europe/Amsterdam"),
        ("(GMT-05:00) Eastern Time (US & Canada)", "America/New_York"),
        ("GMT+0530", "UTC+05:30"),
    ],
)
def test_zones_are_found_by_the_names_that_programs_write(tzid, name):
    assert str(zone_named(tzid)) == name


@pytest.mark.parametrize(
    "tzid", ["", "Mars/Olympus", "../../etc/passwd", "Europe", "a\0", "x" * 999]
)
def test_an_unknown_zone_is_refused(tzid):
    with pytest.raises(InvalidInput, match="not a known time zone"):
        zone_named(tzid)


def test_one_custom_name_can_mean_two_zones():
    east, west = (
        zone_named("Custom", {"Custom": definition(observance(offset, offset))})
        for offset in ("+0930", "-0700")
    )
    assert (hours_east(east, 2027, 1, 1), hours_east(west, 2027, 1, 1)) == (9.5, -7)


@pytest.mark.parametrize(
    "spring",
    [
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU",
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=5SU",
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=SU;BYSETPOS=-1",
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=SU;BYMONTHDAY=25,26,27,28,29,30,31",
        "RRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU;UNTIL=20270328T010000Z",
        "RDATE:20260329T020000,20270328T020000",
    ],
)
def test_a_defined_zone_changes_its_clocks_on_the_minute(spring):
    autumn = observance("+0200", "+0100", "RRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU")
    zone = zone_named(
        "Custom", {"Custom": definition(observance("+0100", "+0200", spring), autumn)}
    )
    assert (hours_east(zone, 2027, 3, 28, 0, 59), hours_east(zone, 2027, 3, 28, 1)) == (1, 2)


def test_a_rule_that_never_matches_changes_nothing():
    never = observance("+0100", "+0200", "RRULE:FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30")
    settled = observance("+0200", "+0100", start="19700101T000000")
    assert hours_east(zone_named("Custom", {"Custom": definition(never, settled)}), 2027, 6, 1) == 1


@pytest.mark.parametrize(
    "text",
    [
        "",
        definition(),
        definition(observance("+0100", "+9900")),
        definition(observance("+0100", "+0200", "RRULE:FREQ=SECONDLY")),
        definition(observance("+0100", "+0200", "RRULE:FREQ=YEARLY;BYMONTH=13")),
        definition(observance("+0100", "+0200", f"RRULE:FREQ=YEARLY;BYMONTH={10**30}")),
        definition(observance("+0100", "+0200", *["RRULE:FREQ=YEARLY"] * 100)),
    ],
    ids=["empty", "bare", "offset", "secondly", "month", "huge month", "many rules"],
)
def test_a_senseless_or_costly_definition_is_refused(text):
    with pytest.raises(InvalidInput, match="cannot be used"):
        zone_named("Custom", {"Custom": text})


def test_a_zone_field_takes_iana_names_only():
    adapter = TypeAdapter(ZoneName)
    assert adapter.validate_python("asia/tokyo") == "Asia/Tokyo"
    with pytest.raises(ValidationError):
        adapter.validate_python("Tokyo Standard Time")


def test_pickers_offer_places_and_utc():
    assert {"Europe/Berlin", "UTC"} <= set(zone_names())
    assert "EST5EDT" not in zone_names()

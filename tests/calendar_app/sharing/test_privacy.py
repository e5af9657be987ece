"""What a published address gives away, and the switch that makes an event private."""

import pytest
from django.test import Client

from calendar_app.actions.calendars import default_calendar
from calendar_app.event import Event
from calendar_app.ical.export import bundles_in
from calendar_app.repositories import events
from nexus_site.core.entity import attributes_of
from tests.calendar_app.pages.support import PANEL, SECOND, only_event, opened, submit
from tests.calendar_app.support import weekly
from tests.support.ical import exported, import_file, shown, vcalendar, vevent
from tests.support.users import signed_in

WEEKLY = "RRULE:FREQ=WEEKLY;COUNT=4"
PEOPLE = (
    "ORGANIZER;CN=secret:mailto:secret@example.org",
    "ATTENDEE;CN=secret:mailto:secret@example.org",
    "CONTACT:secret",
    "X-MS-OLK-SENDER:mailto:secret@example.org",
    "X-ALT-DESC;FMTTYPE=text/html:secret",
    "CONFERENCE;VALUE=URI:https://example.org/secret",
    "DTSTART;X-WHO=secret;TZID=Europe/Berlin:20270322T190000",
    "BEGIN:VALARM\r\nACTION:EMAIL\r\nTRIGGER:-PT5M\r\nATTENDEE:mailto:secret@a.org\r\nEND:VALARM",
)
DETAILS = (
    "UID:secret@clinic.example",
    "SUMMARY:secret",
    "DESCRIPTION:secret",
    "LOCATION:secret",
    "CATEGORIES:secret",
    "URL:https://example.org/secret",
    "GEO:52.5;13.4",
    "COLOR:red",
)


def on(day, *lines, onward=False):
    """An override of the weekly event."""
    at = f"TZID=Europe/Berlin:2027{day}T190000"
    original = f"RECURRENCE-ID;{'RANGE=THISANDFUTURE;' * onward}{at}"
    return vevent(original, f"DTSTART;{at}", *lines)


@pytest.fixture
def calendar(viewer):
    return default_calendar(viewer)


@pytest.fixture
def feed(api, calendar):
    def read(sort=""):
        url = api.ok("POST", f"calendars/{calendar.id}/publication{sort}")["url"]
        return Client().get(url).getvalue().decode().replace("\r\n ", "")

    return read


def titles_for(reader, text):
    import_file(reader, text.encode())
    return [title for title, _, _ in shown(reader)]


@pytest.mark.parametrize("line", ["CLASS:PRIVATE", "class:confidential", "CLASS:X-BOARD-ONLY"])
def test_a_private_event_goes_out_as_its_times_alone(viewer, stranger, calendar, feed, line):
    import_file(viewer, vcalendar(vevent(line, WEEKLY, *PEOPLE, *DETAILS)), calendar.id)
    text = feed()

    event = text.partition("BEGIN:VEVENT\r\n")[2].partition("END:VEVENT")[0]
    names = {each.split(":")[0].split(";")[0] for each in event.splitlines()}
    assert names - {"DTEND"} == {"UID", "SUMMARY", "DTSTART", "RRULE", "DTSTAMP"}
    assert "secret" not in text
    assert titles_for(stranger, text) == ["Busy"] * 4
    assert [each[1:] for each in shown(stranger)] == [each[1:] for each in shown(viewer)]
    assert line.upper().encode() in exported(viewer).upper()


def test_a_public_event_goes_out_without_its_people(viewer, calendar, feed):
    details = ("LOCATION;X-WHO=secret:Hall", "DESCRIPTION:Bach", "URL:https://example.org/choir")
    import_file(viewer, vcalendar(vevent("CLASS:PUBLIC", *PEOPLE, *details)), calendar.id)
    text = feed()

    assert "secret" not in text
    assert {"UID:one", "SUMMARY:Choir", "LOCATION:Hall", *details[1:]} <= set(text.splitlines())


@pytest.mark.parametrize(
    ("parts", "titles"),
    [
        ([vevent(WEEKLY), on("0329", "CLASS:PRIVATE", "SUMMARY:secret")], "Choir Busy Choir Choir"),
        ([vevent(WEEKLY, "CLASS:PRIVATE"), on("0329", "SUMMARY:secret")], "Busy Busy Busy Busy"),
        (
            [
                vevent(WEEKLY),
                on("0329", "CLASS:PRIVATE", "SUMMARY:secret", onward=True),
                on("0412", "SUMMARY:secret"),
            ],
            "Choir Busy Busy Busy",
        ),
        ([on("0329", "CLASS:PRIVATE", "SUMMARY:secret")], "Busy"),
    ],
)
def test_occurrences_are_private_alone_or_with_what_shapes_them(
    viewer, stranger, calendar, feed, parts, titles
):
    import_file(viewer, vcalendar(*parts), calendar.id)
    text = feed()

    assert "secret" not in text
    assert titles_for(stranger, text) == titles.split()


def test_the_busy_only_address_names_nothing_and_leaves_out_free_time(
    viewer, api, stranger, calendar, feed
):
    free, off = vevent("UID:a", "TRANSP:TRANSPARENT"), vevent("UID:b", "STATUS:CANCELLED")
    import_file(viewer, vcalendar(vevent(*PEOPLE, *DETAILS), free, off), calendar.id)
    api.ok("PATCH", f"calendars/{calendar.id}", {"name": "secret"})
    response = Client().get(api.ok("POST", f"calendars/{calendar.id}/publication/busy")["url"])
    text = response.getvalue().decode()

    assert "secret" not in text + response["Content-Disposition"]
    assert text.count("BEGIN:VEVENT") == 1
    assert titles_for(stranger, text) == ["Busy"]


def test_each_address_ends_alone_and_both_end_with_the_calendar(viewer, api, calendar):
    whole, busy = (f"calendars/{calendar.id}/publication{sort}" for sort in ("", "/busy"))
    urls = [api.ok("POST", path)["url"] for path in (whole, busy)]
    page = signed_in(viewer).get(f"/calendars/{calendar.id}/publish/").text
    assert all(url in page for url in urls)

    api.ok("DELETE", whole)
    assert [Client().get(url).status_code for url in urls] == [404, 200]
    assert api.ok("GET", busy) == {"url": urls[1]}

    api.ok("DELETE", f"calendars/{calendar.id}")
    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert api.ok("GET", busy) == {"url": None}
    assert Client().get(urls[1]).status_code == 404


def test_the_switch_reaches_the_feed_the_export_and_the_api(viewer, api, feed):
    client, series = signed_in(viewer), weekly(viewer)
    submit(client, f"/events/{series.id}/edit/{SECOND}", title="Doctor", is_private="on")
    assert ("SUMMARY:Yoga" in feed(), "Doctor" in feed()) == (True, False)
    assert "Private" in client.get(f"/events/{series.id}/{SECOND}", headers=PANEL).text

    assert api.ok("PATCH", f"events/{series.id}", {"isPrivate": True})["isPrivate"]
    assert "Yoga" not in feed()
    assert exported(viewer).count(b"CLASS:PRIVATE") == 2
    form = client.get(f"/events/{series.id}/edit/{SECOND}", headers=PANEL)
    assert "The whole series is private" in form.text


def test_switching_it_off_drops_the_line_that_came_in(viewer, api, calendar, feed):
    import_file(viewer, vcalendar(vevent("CLASS:CONFIDENTIAL")), calendar.id)
    submit(signed_in(viewer), f"/events/{only_event(viewer).id}/edit/", is_private=[])

    assert "SUMMARY:Choir" in feed()
    assert b"CLASS" not in exported(viewer)


@pytest.mark.parametrize("header", ["X-WR-CALNAME:Club", "METHOD:REQUEST"])
def test_a_later_file_does_not_make_a_private_event_public(viewer, api, calendar, feed, header):
    import_file(viewer, vcalendar(header, vevent()), calendar.id)
    api.ok("PATCH", f"events/{only_event(viewer).id}", {"isPrivate": True})
    update = vevent("SEQUENCE:5", "CLASS:PUBLIC", "SUMMARY:secret")
    import_file(viewer, vcalendar(header, update), calendar.id)

    assert only_event(viewer).title == "secret"
    assert "secret" not in feed()


def test_an_event_stored_before_the_field_existed_is_private_by_its_kept_line(viewer, calendar):
    import_file(viewer, vcalendar(vevent("CLASS:PRIVATE")), calendar.id)
    stored = attributes_of(only_event(viewer))
    del stored["isPrivate"]

    assert isinstance(event := events.decode(stored), Event)
    assert event.is_private


def test_an_event_that_leaves_during_a_download_is_not_sent(api, viewer, calendar, monkeypatch):
    monkeypatch.setattr("calendar_app.ical.export._EVENTS_A_READ", 1)
    import_file(viewer, vcalendar(vevent("UID:a"), vevent("UID:b")), calendar.id)
    download = bundles_in(viewer, calendar)
    sent = next(download)
    [other] = [it for it in api.ok("GET", "events")["items"] if it["id"] != sent.master.id]
    own = api.ok("POST", "calendars", {"name": "Mine"})["id"]
    api.ok("PATCH", f"events/{other['id']}", {"calendarId": own, "title": "secret"})

    assert list(download) == []


@pytest.mark.parametrize(
    ("made_private", "then"), [("THIS", "FOLLOWING"), ("THIS", "ALL"), ("FOLLOWING", "ALL")]
)
def test_the_switch_is_on_only_if_all_that_the_edit_reaches_is_private(
    viewer, feed, made_private, then
):
    client = signed_in(viewer)
    url = f"/events/{weekly(viewer).id}/edit/{SECOND}&scope="
    submit(client, url + made_private, is_private="on")
    assert not opened(client, url + then)["is_private"]

    submit(client, url + then, title="Doctor", is_private="on")
    assert "Doctor" in exported(viewer).decode()
    assert "Doctor" not in feed()
    assert opened(client, url + then)["is_private"]

from urllib.parse import quote

import pytest

from nexus_site.dav.resources import MAX_RESOURCE_BYTES
from tests.support.app import on_both_back_ends
from tests.support.dav import condition, ics
from tests.support.users import signed_in

EDITED = ics("a", "SUMMARY:Dinner", "DTSTART:20270322T180000Z", "DTEND:20270322T190000Z")

pytestmark = pytest.mark.usefixtures("stored_etag")


@on_both_back_ends
def test_an_item_is_edited_moved_and_deleted(dav, stored_etag):
    token = dav.sync("work/").token

    assert dav.put("work/a.ics", EDITED, If_Match=stored_etag).status_code == 204
    assert dav.move("work/a.ics", "work/b.ics").status_code == 201

    assert dav.sync("work/", token).statuses == {"a.ics": 404, "b.ics": 200}
    assert "SUMMARY:Dinner" in dav.get("work/b.ics").text
    assert dav.delete("work/b.ics").status_code == 204
    assert dav.etags("work/") == {}


def test_a_stale_etag_changes_nothing(dav, api, stored_etag):
    [event] = api.ok("GET", "events")["items"]
    api.ok("PATCH", f"events/{event['id']}", {"title": "Brunch"})

    responses = [
        dav.put("work/a.ics", EDITED, If_Match=stored_etag),
        dav.put("work/a.ics", EDITED, If_None_Match="*"),
        dav.put("work/b.ics", ics("b"), If_Match="*"),
        dav.delete("work/a.ics", If_Match=stored_etag),
        dav.move("work/a.ics", "work/b.ics", If_Match=stored_etag),
    ]

    assert {response.status_code for response in responses} == {412}
    assert list(dav.etags("work/")) == ["a.ics"]
    assert "SUMMARY:Brunch" in dav.get("work/a.ics").text


def test_an_etag_matches_however_it_is_spelled(dav, stored_etag):
    for header in (stored_etag, f"W/{stored_etag}", stored_etag[1:-1], f'"x", {stored_etag}'):
        assert dav.get("work/a.ics", If_None_Match=header).status_code == 304
    assert dav.get("work/a.ics", If_None_Match='"x"').status_code == 200


def test_head_gives_the_length_alone(dav):
    response = dav.send("HEAD", "work/a.ics")

    assert response.content == b""
    assert int(response["Content-Length"]) == len(dav.get("work/a.ics").content)


@pytest.mark.parametrize("name", ["no suffix", "zoë@x.org+1&2.ics", "a/b%2F?#.ics"])
def test_an_item_keeps_the_name_that_the_client_chose(dav, name):
    path = f"work/{quote(name, safe='')}"
    assert dav.put(path, ics("b")).status_code == 201

    listed = dav.propfind("work/", "D:getetag", depth=1)[name]

    assert "UID:b" in dav.multiget("work/", listed.href)[name].text("C:calendar-data")


def test_a_multiget_names_what_is_missing(dav):
    full = f"https://proxy.example{dav.url('work/a.ics')}"

    answer = dav.multiget("work/", full, dav.url("work/gone.ics"), "/elsewhere")

    assert answer.statuses == {"a.ics": 200, "gone.ics": 404, "elsewhere": 404}
    assert answer["a.ics"].text("C:calendar-data") == dav.get("work/a.ics").text


REFUSED = {
    "no iCalendar": ("work/b.ics", "Hello", "valid-calendar-data"),
    "cut off": ("work/b.ics", ics("b")[:-30], "valid-calendar-data"),
    "no UID": ("work/b.ics", ics(""), "valid-calendar-object-resource"),
    "two objects": ("work/b.ics", ics("b") + ics("c"), "valid-calendar-object-resource"),
    "a UID in use": ("work/b.ics", ics("a"), "no-uid-conflict"),
    "another UID": ("work/a.ics", ics("b"), "no-uid-conflict"),
    "an event among tasks": ("tasks/b.ics", ics("b"), "supported-calendar-component"),
    "the plan": ("plan/b.ics", ics("b"), "need-privileges"),
    "large": ("work/b.ics", ics("b", "X-A:" + "a" * MAX_RESOURCE_BYTES), "max-resource-size"),
}


@pytest.mark.parametrize(("path", "data", "expected"), REFUSED.values(), ids=REFUSED)
def test_a_bad_put_names_its_precondition(dav, stored_etag, path, data, expected):
    assert condition(dav.put(path, data)) == expected
    assert dav.etags("work/") == {"a.ics": stored_etag}


@pytest.mark.parametrize("most_remarks", [10, 0])
def test_an_event_that_would_lose_lines_is_refused(dav, stored_etag, monkeypatch, most_remarks):
    monkeypatch.setattr("calendar_app.ical.source.MAX_REMARKS", most_remarks)
    # There are too many names for the lines to be set apart as files.
    lines = [f"X-N{number}:{'a' * 4000}" for number in range(110)]

    refused = dav.put("work/b.ics", ics("b", "DTSTART:20270322T180000Z", *lines))

    assert condition(refused) == "max-resource-size"
    assert "too large to store in full" in refused.text
    assert dav.etags("work/") == {"a.ics": stored_etag}


def test_a_put_needs_a_calendar_and_a_fit_name(dav):
    assert dav.put("nowhere/b.ics", ics("b")).status_code == 409
    assert "500" in dav.put(f"work/{'b' * 501}", ics("b")).text


def test_a_moved_event_is_the_same_event(dav, api):
    [before] = api.ok("GET", "events")["items"]
    dav.make_calendar("home/")

    assert dav.move("work/a.ics", "home/b.ics").status_code == 201

    assert api.ok("GET", f"events/{before['id']}")["calendarId"] != before["calendarId"]
    assert (list(dav.etags("work/")), list(dav.etags("home/"))) == ([], ["b.ics"])


@pytest.mark.parametrize("method", ["MOVE", "COPY"])
@pytest.mark.parametrize("uid", ["a", "other"])
def test_the_destination_is_replaced_unless_that_is_forbidden(dav, method, uid):
    dav.make_calendar("home/")
    dav.put("home/b.ics", EDITED.replace("UID:a", f"UID:{uid}"))
    destination = dav.url("home/b.ics")

    assert dav.send(method, "work/a.ics", Destination=destination, Overwrite="F").status_code == 412
    assert dav.send(method, "work/a.ics", Destination=destination).status_code == 204

    assert "SUMMARY:Lunch" in dav.get("home/b.ics").text
    assert ("a.ics" in dav.etags("work/")) == (method == "COPY")


def test_a_deleted_item_is_in_the_trash(dav, viewer):
    dav.delete("work/a.ics")

    assert "Lunch" in signed_in(viewer).get("/trash/").text

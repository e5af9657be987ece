import pytest

from calendar_app.actions.calendars import edit_calendar
from tests.support.app import on_both_back_ends
from tests.support.dav import condition, ics, xml

NAME = "<D:displayname>Chores &amp; more</D:displayname>"
COLOR = "<A:calendar-color>#FF2968FF</A:calendar-color>"
ORDER = "<A:calendar-order>3</A:calendar-order>"
DESCRIPTION = ("D:displayname", "A:calendar-color", "A:calendar-order")
DESCRIBED = ["Chores & more", "#FF2968FF", "3"]


def description(dav, path):
    return list(map(dav.properties(path, *DESCRIPTION).text, DESCRIPTION))


def only(component):
    name = "C:supported-calendar-component-set"
    return f'<{name}><C:comp name="{component}"/></{name}>'


def test_a_new_calendar_keeps_what_it_was_made_with(dav, api):
    assert dav.make_calendar("chores/", NAME + COLOR + ORDER + only("VTODO")).status_code == 201

    assert description(dav, "chores/") == DESCRIBED
    assert condition(dav.put("chores/a.ics", ics("a"))) == "supported-calendar-component"
    assert "Chores & more" in [each["name"] for each in api.ok("GET", "calendars")["items"]]


def test_mkcol_makes_only_calendars(dav):
    kind = "<D:resourcetype><D:collection/><C:calendar/></D:resourcetype>"
    body = xml("D:mkcol", f"<D:set><D:prop>{kind}{NAME}</D:prop></D:set>")

    assert condition(dav.send("MKCOL", "chores/")) == "valid-resourcetype"
    assert dav.send("MKCOL", "chores/", body).status_code == 201
    assert description(dav, "chores/")[0] == "Chores & more"


def test_a_calendar_needs_a_free_place_in_the_home(dav):
    assert dav.send("MKCALENDAR", "work").status_code == 201

    for taken in ("work/", "tasks/"):
        assert condition(dav.make_calendar(taken)) == "resource-must-be-null"
    assert condition(dav.make_calendar("work/inner/")) == "calendar-collection-location-ok"


def test_a_refused_property_makes_no_calendar(dav):
    for refused in (only("VCARD"), "<C:calendar-timezone>Berlin</C:calendar-timezone>"):
        assert dav.make_calendar("work/", NAME + refused).status_code == 403

    assert dav.get("work/").status_code == 404


@pytest.mark.parametrize("path", ["work/", "tasks/", "plan/", ""])
def test_every_collection_can_be_named_coloured_and_ordered(dav, path):
    dav.make_calendar("work/")

    assert dav.proppatch(path, NAME + COLOR).status_of("A:calendar-color") == 200
    dav.proppatch(path, ORDER)
    assert description(dav, path) == DESCRIBED

    dav.proppatch(path, remove=["A:calendar-order"])
    assert description(dav, path) == [*DESCRIBED[:2], None]


@on_both_back_ends
def test_a_built_in_collection_keeps_a_name_alone(dav):
    dav.proppatch("tasks/", NAME, remove=["A:calendar-color"])

    assert description(dav, "tasks/") == ["Chores & more", None, None]


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [("D:getetag", "x", 403), ("C:calendar-description", "x" * 33_000, 507)],
    ids=["protected", "large"],
)
def test_one_refused_property_stops_the_others(dav, name, value, status):
    dav.make_calendar("work/")

    answer = dav.proppatch("work/", f"{NAME}<{name}>{value}</{name}>")

    assert (answer.status_of(name), answer.status_of("D:displayname")) == (status, 424)
    assert description(dav, "work/")[0] == "work"


def test_deleting_a_calendar_deletes_what_it_holds(dav, api, stored_etag):
    dav.put("work/b.ics", ics("b", "SUMMARY:Sweep", component="VTODO"))
    assert dav.delete("work/", If_Match='"stale"').status_code == 412
    assert len(api.ok("GET", "tasks")["items"]) == 1

    assert dav.delete("work/").status_code == 204

    assert dav.get("work/a.ics").status_code == 404
    assert api.ok("GET", "tasks")["items"] == api.ok("GET", "events")["items"] == []
    assert condition(dav.delete("tasks/")) == "need-privileges"


def test_a_subscription_is_read_only(dav, api, viewer, stored_etag):
    [event] = api.ok("GET", "events")["items"]
    viewer.refresh()
    edit_calendar(viewer, event["calendarId"], None, feed_url="https://feeds.invalid/a.ics")
    dav.make_calendar("home/")
    dav.put("home/b.ics", ics("b"))

    refused = [
        dav.put("work/a.ics", ics("a")),
        dav.put("work/b.ics", ics("b")),
        dav.delete("work/a.ics"),
        dav.move("work/a.ics", "home/a.ics"),
        dav.move("home/b.ics", "work/b.ics"),
    ]

    assert set(map(condition, refused)) == {"need-privileges"}
    assert dav.etags("work/") == {"a.ics": stored_etag}
    privileges = dav.properties("work/", "D:current-user-privilege-set").tags("*/D:privilege/*")
    assert privileges == {"read", "read-current-user-privilege-set", "read-free-busy"}

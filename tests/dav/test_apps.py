"""Sessions modelled on the requests of calendar apps, none of which can run in these tests."""

from django.test import Client

from tests.support.dav import Multistatus, ics, prop, xml

ZONE = (
    "BEGIN:VTIMEZONE\r\nTZID:Europe/Berlin\r\n"
    "BEGIN:STANDARD\r\nDTSTART:19961027T030000\r\nRRULE:FREQ=YEARLY;BYMONTH=10;BYDAY=-1SU\r\n"
    "TZOFFSETFROM:+0200\r\nTZOFFSETTO:+0100\r\nEND:STANDARD\r\n"
    "BEGIN:DAYLIGHT\r\nDTSTART:19810329T020000\r\nRRULE:FREQ=YEARLY;BYMONTH=3;BYDAY=-1SU\r\n"
    "TZOFFSETFROM:+0100\r\nTZOFFSETTO:+0200\r\nEND:DAYLIGHT\r\nEND:VTIMEZONE\r\n"
)
ZONE_PROPERTY = (
    f"<C:calendar-timezone>BEGIN:VCALENDAR\r\nVERSION:2.0\r\n{ZONE}END:VCALENDAR\r\n"
    "</C:calendar-timezone>"
)
TIMES = ("DTSTART;TZID=Europe/Berlin:20270322T090000", "DTEND;TZID=Europe/Berlin:20270322T100000")


def event(*lines):
    return ics("one", *TIMES, *lines).replace("BEGIN:VEVENT", f"{ZONE}BEGIN:VEVENT")


def from_march(dav, path):
    events = '<C:comp-filter name="VEVENT"><C:time-range start="20270301T000000Z"/></C:comp-filter>'
    within = f'<C:filter><C:comp-filter name="VCALENDAR">{events}</C:comp-filter></C:filter>'
    return Multistatus(dav.report(path, "C:calendar-query", prop("D:getetag") + within))


def test_apple_calendar(dav, api):
    root = Client().generic("PROPFIND", "/.well-known/caldav")["Location"]
    assert Client().generic("PROPFIND", root).status_code == 401
    found = dav.properties(root, "D:current-user-principal", "D:principal-URL", "D:resourcetype")
    principal = found.text("D:current-user-principal/D:href")
    assert "calendar-access" in dav.send("OPTIONS", principal)["DAV"]
    asked = ("C:calendar-home-set", "C:calendar-user-address-set", "C:schedule-inbox-URL")
    found = dav.properties(principal, *asked, "CS:dropbox-home-URL", "D:principal-collection-set")
    home = found.text("C:calendar-home-set/D:href")
    principals = found.text("D:principal-collection-set/D:href")
    assert dav.report(principals, "D:principal-search-property-set", "").status_code == 200

    alarm = "C:default-alarm-vevent-date"
    assert dav.proppatch(home, f"<{alarm}>BEGIN:VALARM</{alarm}>").status_of(alarm) == 200
    listed = dav.propfind(home, alarm, "D:resourcetype", "CS:getctag", "CS:pushkey", depth=1)
    assert listed["owner"].text(alarm) == "BEGIN:VALARM"
    calendars = [each for each in listed.answers if "calendar" in each.tags("D:resourcetype/*")]
    for order, each in enumerate(calendars):
        ordered = dav.proppatch(each.href, f"<A:calendar-order>{order}</A:calendar-order>")
        assert ordered.status_of("A:calendar-order") == 200

    calendar = f"{home}5B0C1D2E-0000-4000-8000-00000000000A/"
    color = '<A:calendar-color symbolic-color="red">#FF2968FF</A:calendar-color>'
    busy = "<C:calendar-free-busy-set><C:YES/></C:calendar-free-busy-set>"
    assert dav.make_calendar(calendar, color + busy + ZONE_PROPERTY).status_code == 201
    token = dav.properties(calendar, "CS:getctag", "D:sync-token").text("D:sync-token")
    data = event("SUMMARY:Dentist", "X-APPLE-TRAVEL-ADVISORY-BEHAVIOR:AUTOMATIC")
    assert dav.put(f"{calendar}ONE.ics", data, If_None_Match="*").status_code == 201

    assert list(from_march(dav, calendar)) == ["ONE.ics"]
    fetched = dav.multiget(calendar, dav.sync(calendar, token)["ONE.ics"].href)["ONE.ics"]
    assert "X-APPLE-TRAVEL-ADVISORY-BEHAVIOR:AUTOMATIC" in fetched.text("C:calendar-data")
    assert api.ok("GET", "events")["items"][0]["startUtc"] == "2027-03-22T08:00:00Z"


def test_davx5(dav, api):
    home = dav.properties("/dav/", "D:resourcetype", "C:calendar-home-set").text("*/D:href")
    assert dav.make_calendar(f"{home}phone/", ZONE_PROPERTY).status_code == 201
    listed = dav.propfind(home, "C:supported-calendar-component-set", "CS:source", depth=1)
    assert [each.get("name") for each in listed["tasks"].find_all("*/C:comp")] == ["VTODO"]
    calendar = listed["phone"].href
    asked = ("C:max-resource-size", "D:supported-report-set", "CS:getctag", "D:sync-token")
    state = dav.properties(calendar, *asked)
    assert "sync-collection" in state.tags("*/*/D:report/*")

    assert dav.put(f"{calendar}one.ics", event("SUMMARY:Gym"), If_None_Match="*").status_code == 201
    assert dav.properties(calendar, *asked).text("CS:getctag") != state.text("CS:getctag")
    etag = from_march(dav, calendar)["one.ics"].text("D:getetag")
    [stored] = api.ok("GET", "events")["items"]
    api.ok("PATCH", f"events/{stored['id']}", {"title": "Swim"})

    assert dav.put(f"{calendar}one.ics", event("SUMMARY:Run"), If_Match=etag).status_code == 412
    data = '<C:calendar-data content-type="text/calendar" version="2.0"/>'
    content = f"<D:prop><D:getetag/>{data}</D:prop><D:href>{calendar}one.ics</D:href>"
    fetched = Multistatus(dav.send("REPORT", calendar, xml("C:calendar-multiget", content)))
    assert "SUMMARY:Swim" in fetched["one.ics"].text("C:calendar-data")
    etag = fetched["one.ics"].text("D:getetag")
    assert dav.delete(f"{calendar}one.ics", If_Match=etag).status_code == 204


def test_thunderbird(dav):
    home = dav.properties("/dav/", "D:owner", "C:calendar-home-set").text("C:*/D:href")
    asked = ("D:resourcetype", "D:displayname", "D:current-user-privilege-set", "A:calendar-color")
    listed = dav.propfind(home, *asked, depth=1).answers[1:]
    writable = [each for each in listed if "write" in each.tags("*/D:privilege/*")]
    assert [each.text("D:displayname") for each in writable] == ["Personal", "Tasks"]
    calendar = writable[0].href
    assert "calendar-access" in dav.send("OPTIONS", home)["DAV"]
    token = dav.sync(calendar).token

    path = f"{calendar}one.ics"
    assert dav.put(path, event("X-MOZ-GENERATION:1"), If_None_Match="*").status_code == 201
    etag = dav.multiget(calendar, path)["one.ics"].text("D:getetag")
    dismissed = event("X-MOZ-GENERATION:2", "X-MOZ-LASTACK:20270322T075000Z")
    assert dav.put(path, dismissed, If_Match=etag).status_code == 204

    content = f"<D:sync-token>{token}</D:sync-token>{prop('D:getcontenttype', 'D:getetag')}"
    changed = Multistatus(dav.report(calendar, "D:sync-collection", content))["one.ics"]
    assert changed.text("D:getcontenttype").startswith("text/calendar")
    assert "X-MOZ-LASTACK:20270322T075000Z" in dav.get(path).text

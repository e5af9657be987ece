"""Nobody reaches another's data over CalDAV, by their address or by their ids."""

import pytest
from django.test import Client

from tests.support.dav import Dav, Multistatus, ics, prop, xml

SECRET = "Secret plans"
METHODS = "GET HEAD PUT DELETE MOVE COPY PROPFIND PROPPATCH REPORT MKCALENDAR MKCOL".split()  # noqa: SIM905


@pytest.fixture
def intruder(stranger):
    return Dav(stranger)


@pytest.fixture
def owned(api):
    """Addresses below the owner's home."""
    event = api.ok("POST", "events", {"title": SECRET, "startUtc": "2027-03-22T09:00:00Z"})
    task = api.ok("POST", "tasks", {"title": SECRET})
    return [f"{event['calendarId']}/{event['id']}.ics", f"tasks/{task['id']}.ics"]


def test_no_method_works_at_another_users_address(dav, intruder, owned, api):
    calendar = owned[0].partition("/")[0]
    paths = ["/dav/principals/owner/", *map(dav.url, ["", f"{calendar}/", "new/", *owned])]
    before = api.ok("GET", "changes?since=0")

    for path in paths:
        for method in METHODS:
            assert intruder.send(method, path).status_code == 404, (method, path)
            assert Client().generic(method, path).status_code == 401, (method, path)
    assert api.ok("GET", "changes?since=0") == before


def test_another_users_ids_find_nothing_at_home(dav, intruder, owned):
    intruder.make_calendar("mine/")
    for path in owned:
        assert SECRET in dav.get(path).text
        for tried in (path, f"mine/{path.partition('/')[2]}", f"../owner/{path}"):
            assert intruder.get(tried).status_code == 404
            assert intruder.delete(tried).status_code == 404


def test_a_multiget_does_not_follow_another_users_address(dav, intruder, owned):
    answer = intruder.multiget("tasks/", dav.url(owned[1]))

    assert list(answer.statuses.values()) == [404]


@pytest.mark.parametrize("method", ["MOVE", "COPY"])
def test_nothing_can_be_sent_to_another_user(dav, intruder, method):
    intruder.put("tasks/a.ics", ics("a", "SUMMARY:Spam", component="VTODO"))

    response = intruder.send(method, "tasks/a.ics", Destination=dav.url("tasks/b.ics"))

    assert response.status_code == 403
    assert dav.etags("tasks/") == {}


def test_listings_and_searches_show_only_the_caller(viewer, intruder):
    search = f"<D:property-search>{prop('D:displayname')}<D:match>r</D:match></D:property-search>"
    found = intruder.send("REPORT", "/dav/principals/", xml("D:principal-property-search", search))

    assert list(Multistatus(found)) == ["stranger"]
    for folder in ("principals", "calendars"):
        assert list(intruder.propfind(f"/dav/{folder}/", "D:owner", depth=1)) == [
            folder,
            "stranger",
        ]

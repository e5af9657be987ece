from datetime import UTC, datetime

import pytest
import time_machine

from nexus_site.core.notifications import notifications
from nexus_site.features.files.actions import add_file
from nexus_site.store import Query
from tests.support.app import run_worker
from tests.support.users import signed_in

PASSPORT = {"label": "Passport", "value": "X123", "expiresOn": "2027-09-01"}


@pytest.fixture(autouse=True)
def clock():
    with time_machine.travel(datetime(2027, 1, 4, 12, tzinfo=UTC)) as traveller:
        yield traveller


@pytest.fixture
def told_by(api, clock):
    def titles(*moment):
        clock.move_to(datetime(2027, *moment, tzinfo=UTC))
        run_worker()
        return [(it["title"], it["body"]) for it in api.ok("GET", "notifications")["items"]]

    return titles


def space(api, *facts):
    return api.ok("POST", "spaces", {"title": "Travel", "facts": facts})["id"]


def test_they_show_on_the_calendar_and_today_and_in_their_space(api, viewer):
    visa = PASSPORT | {"label": "Visa"}
    travel = space(api, PASSPORT, visa, {"label": "Card", "expiresOn": "2031-01-01"})
    other = api.ok("POST", "spaces", {"title": "Other"})["id"]
    file = add_file(viewer.refreshed(), b"Text", "Insurance")
    attached = [{"type": "SPACE", "id": travel}]
    api.ok("PATCH", f"files/{file.id}", {"expiresOn": "2027-09-02", "attachedTo": attached})

    browser = signed_in(viewer)
    for path in ("calendar/week", "calendar/month", "today"):
        for query in ("", f"?space={travel}"):
            page = browser.get(f"/{path}/2027-09-01/{query}").text
            assert ("Passport, Visa expire" in page, "Insurance expires" in page) == (True, True), (
                path + query
            )
    assert "Insurance expires" not in browser.get(f"/today/2027-09-01/?space={other}").text
    assert browser.get("/calendar/year/2027-09-01/").status_code == 200
    (day,) = api.ok("GET", "agenda?from=2031-01-01&days=1")["agenda"]
    assert [each["title"] for each in day["items"]] == ["Card expires"]


def test_it_rings_once_and_again_for_a_new_date(api, viewer, told_by):
    file = f"files/{add_file(viewer, b'Text', 'Insurance').id}"
    api.ok("PATCH", file, {"expiresOn": "2027-03-01", "noticeDays": 7})
    assert told_by(2, 22, 7, 59) == []
    first = [("Insurance expires", "On Mon 1 Mar")]
    assert told_by(2, 22, 8, 1) == first
    assert "Insurance expires" in signed_in(viewer).get("/poll/").text
    api.ok("PATCH", file, {"tags": ["car"]})
    assert told_by(2, 23) == first

    api.ok("PATCH", file, {"expiresOn": "2027-06-01"})
    assert "Insurance expires" not in signed_in(viewer).get("/poll/").text
    assert told_by(5, 20) == first
    assert told_by(5, 26) == [("Insurance expires", "On Tue 1 Jun")]


def test_each_fact_rings_at_its_own_time(api, told_by):
    soon, past = {"label": "Card", "expiresOn": "2027-01-10"}, {"expiresOn": "2026-01-01"}
    space(api, PASSPORT, soon, past | {"label": "Old"}, soon | {"label": "No", "noticeDays": None})
    assert told_by(1, 4, 13) == [("Card expires", "On Sun 10 Jan")]
    assert [title for title, _ in told_by(8, 3)] == ["Passport expires", "Card expires"]


def test_a_long_notice_is_remembered_after_its_notification_has_gone(api, viewer, table, told_by):
    travel = space(api, PASSPORT | {"noticeDays": 365})
    assert len(told_by(1, 4, 13)) == 1
    api.ok("POST", "notifications/seen")
    july = datetime(2027, 7, 1, tzinfo=UTC).timestamp()
    items = table.query_all(Query.prefix(viewer.partition.key, "NOTIFI"))
    assert [each["entityType"] for each in items if each["ttl"] > july] == ["GUARD"]

    told_by(7, 1)
    before = list(notifications.every(viewer.refreshed()))
    api.ok("PATCH", f"spaces/{travel}", {"title": "Trips"})
    told_by(7, 2)
    assert list(notifications.every(viewer.refreshed())) == before


def test_the_forms_set_and_clear_it(api, viewer):
    browser, travel = signed_in(viewer), space(api)
    fields = {"label": "Passport", "expires_on": "2027-09-01", "notice_days": "180"}
    browser.post(f"/spaces/{travel}/facts/new/", fields)
    (fact,) = api.ok("GET", f"spaces/{travel}")["facts"]
    assert (fact["expiresOn"], fact["noticeDays"]) == ("2027-09-01", 180)

    file = add_file(viewer.refreshed(), b"Text", "Insurance", expires_on="2027-03-01")
    fields = {"title": "A", "file_name": "a", "date": "2027-01-04", "source": "UPLOAD"}
    browser.post(f"/files/{file.id}/edit/", fields | {"version": 1, "notice_days": "30"})
    assert api.ok("GET", f"files/{file.id}")["expiresOn"] is None
    assert api.send("PATCH", f"files/{file.id}", {"noticeDays": -1}).status_code == 400

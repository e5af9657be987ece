import pytest
from django.test import Client

from nexus_site.accounts import users
from nexus_site.accounts.deletion import delete_user
from nexus_site.accounts.user import UserStatus
from nexus_site.features.undo.actions import undo
from tests.support.app import on_both_back_ends
from tests.support.users import new_viewer, signed_in


@pytest.fixture
def calendar_id(api):
    ids = {name: api.ok("POST", "calendars", {"name": name})["id"] for name in ("Club", "Diary")}
    for name, id_ in ids.items():
        event = {"title": f"In {name}", "startUtc": "2027-03-22", "calendarId": id_}
        api.ok("POST", "events", event)
    return ids["Club"]


@pytest.fixture
def url(api, calendar_id):
    return api.ok("POST", f"calendars/{calendar_id}/publication")["url"]


def status_at(url, **headers):
    return Client().get(url, headers=headers).status_code


def test_the_address_gives_that_calendar_alone_with_no_sign_in(viewer, api, calendar_id, url):
    response = Client().get(url)
    text = response.getvalue().decode()

    assert "SUMMARY:In Club" in text
    assert "Diary" not in text
    assert response["Content-Type"].startswith("text/calendar")
    assert "noindex" in response["X-Robots-Tag"]
    assert not any(each in url + text for each in (viewer.user_id, calendar_id, "owner"))
    assert api.ok("GET", f"calendars/{calendar_id}/publication") == {"url": url}


def test_the_etag_holds_until_an_event_or_the_name_changes(api, calendar_id, url):
    event = {"startUtc": "2027-03-23", "calendarId": calendar_id}
    for change, status in [
        (("POST", "notes", {"title": "Unrelated"}), 304),
        (("POST", "events", event), 200),
        (("PATCH", f"calendars/{calendar_id}", {"name": "Band"}), 200),
    ]:
        etag = Client().get(url)["ETag"]
        api.ok(*change)
        assert status_at(url, If_None_Match=etag) == status


@on_both_back_ends
def test_replacing_or_revoking_stops_the_address_at_once(api, calendar_id, url):
    path, etag = f"calendars/{calendar_id}/publication", Client().get(url)["ETag"]

    replacement = api.ok("POST", path)["url"]
    assert (status_at(url, If_None_Match=etag), status_at(replacement)) == (404, 200)

    api.ok("DELETE", path)
    assert status_at(replacement) == 404
    assert api.ok("GET", path) == {"url": None}


def test_deleting_the_calendar_ends_the_address_even_if_undone(viewer, api, calendar_id, url):
    api.ok("DELETE", f"calendars/{calendar_id}")
    assert status_at(url) == 404

    viewer.refresh()
    undo(viewer, viewer.revision.number)
    assert api.ok("GET", f"calendars/{calendar_id}")["name"] == "Club"
    assert status_at(url) == 404


def test_the_address_works_only_while_its_user_is_active(viewer, url):
    for status, expected in ((UserStatus.DISABLED, 404), (UserStatus.ACTIVE, 200)):
        users.change(viewer.user_id, lambda user, status=status: user.changed(status=status))
        assert status_at(url) == expected

    delete_user(new_viewer("admin", is_admin=True), viewer.user_id)
    assert status_at(url) == 404


def test_the_dialog_says_what_is_exposed_before_anything_is(viewer, api, calendar_id):
    client, path = signed_in(viewer), f"/calendars/{calendar_id}/publish/"

    assert "Anyone who has the address can read" in client.get(path).text
    assert api.ok("GET", f"calendars/{calendar_id}/publication") == {"url": None}
    page = client.post(path, follow=True).text
    assert api.ok("GET", f"calendars/{calendar_id}/publication")["url"] in page

import pytest
from django.test import Client

from nexus_site.accounts import users
from nexus_site.accounts.user import UserStatus
from nexus_site.features.sharing.ending import stop_sharing
from nexus_site.features.undo.actions import undo
from tests.calendar_app.booking.support import at, book, iso, new_page, post, starts, team_page
from tests.export.life import exported
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.sharing import give_role
from tests.support.users import signed_in


def answer(user="owner", slug="intro"):
    response = Client().get(f"/api/v1/booking/{user}/{slug}/slots")
    return response.status_code, response.content


def test_every_dead_address_gets_the_same_answer(api, stranger):
    off, gone = new_page(api, "off", isActive=False), new_page(api, "gone")
    new_page(Api(stranger))
    api.ok("DELETE", f"booking-pages/{gone['id']}")
    users.change(stranger.user_id, lambda user: user.changed(status=UserStatus.DISABLED))

    answers = {answer("nobody"), answer(), answer(slug="off"), answer(slug="gone")}
    assert answers == {answer("stranger")}
    assert answer()[0] == post(iso(9), "off").status_code == 404
    api.ok("PATCH", f"booking-pages/{off['id']}", {"isActive": True})
    assert answer(slug="off")[0] == 200


def test_an_old_slug_works_until_another_page_takes_it(api):
    page = new_page(api)
    api.ok("PATCH", f"booking-pages/{page['id']}", {"slug": "Hello"})
    assert starts("intro") == starts("hello") != []

    new_page(api, minutes=240)

    assert (len(starts("intro")), len(starts("hello"))) == (2, 8)


@pytest.mark.parametrize(
    "fields",
    [
        {"slug": "intro"},
        {"slug": "a/b"},
        {"minutes": 0},
        {"calendarId": "missing"},
        {"busyCalendarIds": ["missing"]},
        {"hostIds": ["somebody"]},
        {"horizonDays": 9999},
    ],
)
def test_a_bad_field_is_named(api, fields):
    new_page(api)

    response = api.send("POST", "booking-pages", {"title": "Other"} | fields)

    assert (response.status_code, response.json()["field"]) == (400, *fields)


def test_a_slug_comes_from_the_title_and_a_restored_page_takes_no_others(api):
    first, second = (api.ok("POST", "booking-pages", {"title": "Café chat"}) for _ in range(2))
    assert (first["slug"], second["slug"]) == ("cafe-chat", "cafe-chat-2")
    api.ok("DELETE", f"booking-pages/{first['id']}")
    new_page(api, "cafe-chat")

    [entry] = api.ok("GET", "trash")["items"]
    api.ok("POST", f"trash/{entry['id']}/restore")

    assert api.ok("GET", f"booking-pages/{first['id']}")["slug"] == "cafe-chat-3"


def test_a_rename_is_undone(viewer, api):
    page = new_page(api)
    api.ok("PATCH", f"booking-pages/{page['id']}", {"slug": "hello"})
    viewer.refresh()

    undo(viewer, viewer.revision.number)

    assert (answer()[0], answer(slug="hello")[0]) == (200, 404)


def test_bookings_go_to_the_default_calendar_once_the_pages_is_deleted(api):
    default = new_page(api, "first")["calendarId"]
    calls = api.ok("POST", "calendars", {"name": "Calls"})["id"]
    new_page(api, calendarId=calls, busyCalendarIds=[calls])
    earlier = book(at(9))

    api.ok("DELETE", f"calendars/{calls}")
    assert api.ok("GET", f"bookings/{earlier.id}")["status"] == "CANCELLED"
    run_worker()

    assert api.ok("GET", f"events/{book(at(9)).event_id}")["calendarId"] == default


def test_nobody_else_speaks_in_the_owners_name(home, api):
    page, editor = team_page(home, api, "ANY"), Api(home.editor)
    path = f"booking-pages/{page['id']}"

    assert editor.send("PATCH", path, {"title": "Rude"}).status_code == 403
    assert Api(home.reader).send("PUT", f"{path}/agreement").status_code == 400
    made = new_page(editor, "theirs", spaceId=home.id, ownerId=home.owner.user_id)
    assert made["ownerId"] == home.editor.user_id
    assert (answer(slug="theirs")[0], answer("editor", "team")[0]) == (404, 404)
    give_role(home.owner, home.id, home.editor, None)
    assert answer("editor", "theirs")[0] == 404


def test_an_imported_page_is_the_importers_with_their_calendars(viewer, api, stranger):
    calls = api.ok("POST", "calendars", {"name": "Calls"})["id"]
    new_page(api, calendarId=calls, busyCalendarIds=[calls], questions=[{"label": "Why?"}])

    import_file(stranger, exported(viewer), name="export.zip")

    theirs = Api(stranger)
    [page] = theirs.ok("GET", "booking-pages")["items"]
    assert page["ownerId"] == stranger.user_id
    assert page["busyCalendarIds"] == [page["calendarId"]]
    assert theirs.ok("GET", f"calendars/{page['calendarId']}")["name"] == "Calls"
    assert len(starts(user="stranger")) == 8


def test_the_hosts_pages_show_a_guests_words_as_text(home, api):
    page = team_page(home, api, "ALL", needsApproval=True, questions=[{"label": "Why?"}])
    host, editor = signed_in(home.owner), signed_in(home.editor)
    assert "Asks you" in editor.get("/settings/booking/").text
    editor.post(f"/booking-pages/{page['id']}/agreement/", {"agrees": "1"})
    post(iso(9), "team", name="<b>G</b>", answers=["<i>x</i>"], note="<u>y</u>")
    [made] = api.ok("GET", "bookings")["items"]
    panel = f"/bookings/{made['id']}/of/{home.owner.user_id}/"

    for client in (host, editor):
        text = client.get(panel).text
        assert "&lt;i&gt;x" in text
        assert not any(tag in text for tag in ("<b>G", "<i>x", "<u>y"))
        assert ("/booked/" in text) == (client is host)
        assert "editor" in client.get(f"/booking-pages/{page['id']}/").text
    assert signed_in(home.reader).get(panel).status_code == 404
    assert editor.get(f"/booking-pages/{page['id']}/edit/").status_code == 403


def test_a_page_that_another_member_restores_or_inherits_offers_nobodys_time(home, api):
    editor = Api(home.editor)
    deleted, _ = (new_page(editor, slug, spaceId=home.id) for slug in ("deleted", "theirs"))
    new_page(api, "own", spaceId=home.id)
    editor.ok("DELETE", f"booking-pages/{deleted['id']}")

    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    assert answer("editor", "deleted")[0] == 404
    stop_sharing(home.owner.refreshed(), home.id)
    run_worker()

    pages = api.ok("GET", "booking-pages")["items"]
    assert [(it["sharedSpaceId"], it["ownerId"]) for it in pages] == [
        (None, home.owner.user_id)
    ] * 3
    assert [answer(slug=slug)[0] for slug in ("theirs", "own")] == [404, 200]

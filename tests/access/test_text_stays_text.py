"""Markup in every title, name, tag, location and Markdown field, looked for on every page."""

from html.parser import HTMLParser

from django.test import Client

from tests.access import shown
from tests.access.owned import fill, path_of
from tests.access.routes import OWN_ITEMS, OWN_LISTS
from tests.support.users import new_viewer, signed_in

# Breaks out of text, of either kind of quoted attribute, and of a textarea or a title.
MARKUP = "evil' onx=1 \" onx=1></textarea></title><script onx=1>"
MUST_SHOW_IT = {
    *("", "today/", "tasks/", "notes/", "reminders/", "search/", "trash/", "poll/"),
    *("events/<slug:event_id>/", "tasks/<slug:task_id>/", "notes/<slug:note_id>/"),
}


class Injections(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found += [tag for name, _ in attrs if name == "onx"]


def test_the_check_finds_markup_that_is_not_escaped():
    for place in ("<p>{}</p>", "<a title='{}'>", '<a title="{}">', "<textarea>{}</textarea>"):
        assert Injections(place.format(MARKUP)).found


def test_markup_is_inert_wherever_it_is_shown(viewer):
    values, client, showing = fill(viewer, MARKUP), signed_in(viewer), set()
    query = dict.fromkeys(["tag", "label", "title", "text"], MARKUP) | {"q": "evil"}

    for route in (route for route in OWN_LISTS + OWN_ITEMS if not route.startswith("api/")):
        response = client.get(path_of(route, values), query)
        if route == "poll/":
            html = "".join(alert["html"] for alert in response.json()["alerts"])
        elif response.get("Content-Type", "").startswith("text/html"):
            html = response.text
        else:
            continue
        assert Injections(html).found == [], route
        # The sidebar names the calendar on every page, so only what follows it counts.
        if "onx=1" in html.split('id="main"')[-1]:
            showing.add(route)

    assert showing >= MUST_SHOW_IT


def test_markup_is_inert_in_what_is_shown_to_others(viewer, stranger):
    values, client, pages = shown.fill_shown(viewer, stranger, MARKUP), signed_in(stranger), {}

    for route in shown.ROUTES:
        path = path_of(route, values)
        if route.endswith("/report/"):
            assert client.post(path, {"reason": MARKUP}).status_code < 400
        response = client.get(path)
        if response.get("Content-Type", "").startswith("text/html"):
            pages[route] = response.text
    pages["public"] = Client().get(f"/lists/{values['list_id']}/").text
    pages["admin"] = signed_in(new_viewer("admin", is_admin=True)).get("/admin/community/").text

    assert [route for route, html in pages.items() if Injections(html).found] == []
    assert {it for it, html in pages.items() if "onx=1" in html.split('id="main"')[-1]} >= {
        *("public", "admin", "discover/", "lists/<slug:list_id>/", "people/<str:username>/"),
        *("habits/<slug:habit_id>/", "habits/groups/<slug:space_id>/"),
    }

"""Good requests with one thing wrong, which get further in than those made from a schema."""

import re
from base64 import urlsafe_b64encode
from html.parser import HTMLParser
from urllib.parse import quote, urlencode

import pytest

from tests.access import shown
from tests.access.owned import fill, path_of
from tests.access.routes import OWN_ITEMS, OWN_LISTS
from tests.faults.fuzzing import AWKWARD, FACTOR, MOMENTS, NUMBERS, damaged, damaged_json
from tests.support.app import run_worker
from tests.support.users import signed_in

KINDS = ["event", "task", "reminder", "note", "block", "project", "space", "calendar", "file"]
LISTS = [*(f"{kind}s" for kind in KINDS), "trash", "notifications", "changes", "search"]
PARAMETERS = ["color", "cursor", "day", "days", "id", "page", "project", "q", "recurrenceId"]
PARAMETERS += ["rows", "scope", "section", "space", "status", "tag", "title", "type", "start"]
PARAMETERS += ["end", "date", "since", "from", "label", "sort", "due", "priority", "limit", "tz"]
TEXTS = [*AWKWARD, *NUMBERS, *MOMENTS]
FORMS = [
    route
    for route in [*OWN_LISTS, *OWN_ITEMS]
    if route.endswith(("/new/", "/edit/", "/working-hours/", "settings/", "settings/calendar/"))
]


class Prefilled(HTMLParser):
    """Near enough to what a browser would send from a page's forms."""

    def __init__(self, response):
        super().__init__()
        self.fields, self._select = {}, None
        self.feed(response.content.decode())

    def handle_starttag(self, tag, attrs):
        attributes = dict(attrs)
        name, value = attributes.get("name"), attributes.get("value") or ""
        if tag == "select":
            self._select = name
        elif tag == "option" and ("selected" in attributes or self._select not in self.fields):
            self.fields[self._select] = value
        elif tag in {"input", "textarea"} and name:
            is_choice = attributes.get("type") in {"checkbox", "radio"}
            if "checked" in attributes or not is_choice:
                self.fields[name] = value


@pytest.mark.parametrize("kind", KINDS)
def test_an_item_sent_back_with_odd_fields_is_saved_or_refused(viewer, api, chance, errors, kind):
    path = f"{kind}s/{fill(viewer)[f'{kind}_id']}"
    item, browser = api.ok("GET", path), signed_in(viewer)
    times = [name for name in item if name.endswith(("Utc", "Until", "Date", "deadline", "date"))]
    statuses = set()

    for _ in range(40 * FACTOR):
        changes = {name: damaged_json(chance, item[name]) for name in chance.sample([*item], 2)}
        if times and chance.random() < 0.4:
            changes = {name: chance.choice(MOMENTS) for name in chance.choices(times, k=2)}
        with errors.trying(changes):
            statuses.add(status := api.send("PATCH", path, changes).status_code)
            if status == 200:
                browser.get(chance.choice([f"/{path}/", f"/{path}/edit/", "/", "/today/"]))
    run_worker()

    assert {200, 400} <= statuses


def test_a_cursor_that_we_never_gave_out_is_used_or_refused(viewer, api, chance, errors):
    fill(viewer)
    for path in LISTS * 4 * FACTOR:
        position = damaged(chance, chance.choice(["1", f"NOTE#{viewer.user_id}", "2027-03-22#a"]))
        encoded = urlsafe_b64encode(position.encode()).decode()
        query = urlencode({"cursor": chance.choice([position, encoded, encoded]), "q": "private"})
        with errors.trying((path, position)):
            assert api.send("GET", f"{path}?{query}&since=0").status_code in {200, 400}


def test_no_page_fails_for_what_its_address_holds(viewer, chance, errors):
    values, browser = fill(viewer), signed_in(viewer)
    for route in [*OWN_LISTS, *OWN_ITEMS] * FACTOR:
        if route.startswith("api/"):
            continue
        query = {name: chance.choice(TEXTS) for name in chance.sample(PARAMETERS, 6)}
        path = path_of(route, values | {"day": chance.choice([values["day"], *MOMENTS[:5]])})
        with errors.trying((path, query)):
            assert browser.get(path, query).status_code < 500


def test_a_form_with_odd_fields_is_saved_or_refused(viewer, chance, errors):
    values, browser = fill(viewer), signed_in(viewer)
    revision = viewer.revision.number
    for route in FORMS:
        path = path_of(route, values)
        good = Prefilled(browser.get(path, headers={"HX-Request": "true", "HX-Target": "panel"}))
        # Without a version or a key, no earlier round stands in this one's way.
        fields = good.fields | {"title": "A", "version": "", "request_key": ""}
        for _ in range(3 * FACTOR):
            name = chance.choice([*filter(None, fields)])
            is_date = re.match(r"\d{4}-", fields[name]) or "date" in name
            odd = chance.choice(MOMENTS)[:10] if is_date else chance.choice(TEXTS)
            with errors.trying((route, name, odd)):
                sent = {key: value for key, value in fields.items() if key} | {name: odd}
                assert browser.post(path, sent).status_code < 500
    viewer.refresh()
    assert viewer.revision.number > revision + 5


def test_no_route_among_users_fails_for_an_odd_address_or_field(viewer, stranger, chance, errors):
    values, browser, statuses = shown.fill_shown(viewer, stranger), signed_in(stranger), set()
    names = ["reason", "is_on", "habit", "weeks_ago", "lists", "part", "after", "show", "rating"]
    names += ["season", "number", "start", "minutes", "genre", "page", "q", "tag", "points"]
    for route in shown.ROUTES * FACTOR:
        parameters = re.findall(r"(\w+)>", route)
        odd = {it: quote(chance.choice(TEXTS), errors="replace") for it in parameters}
        for changes in [{}, *({name: text} for name, text in odd.items())]:
            path = path_of(route, values | changes)
            fields = {name: chance.choice(TEXTS) for name in chance.sample(names, 12)}
            with errors.trying((path, fields)):
                statuses |= {send(path, fields).status_code for send in (browser.get, browser.post)}

    assert {200, 404} <= statuses
    assert max(statuses) < 500

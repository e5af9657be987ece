"""More sources than one read of the index holds."""

import re
from html import unescape

import pytest

from nexus_site.features.links import index
from tests.support.app import on_both_back_ends


@pytest.fixture
def hub(items, api, monkeypatch):
    monkeypatch.setattr(index, "_LINKS_A_READ", 4)
    hub = items.note("Hub")
    for number in range(35):
        collection, field = ("notes", "body") if number % 3 else ("tasks", "description")
        api.ok("POST", collection, {"title": f"Source {number}", field: "See [[Hub]]."})
    return hub


@on_both_back_ends
def test_the_api_gives_each_once_and_in_order(api, hub):
    titles, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"backlinks/note/{hub['id']}?limit=8&cursor={cursor}")
        titles, cursor = titles + [each["title"] for each in page["items"]], page["next"]

    assert titles == [f"Source {number}" for number in range(35)]


def test_the_panel_shows_the_newest_and_leads_to_the_rest(client, hub):
    def numbers(text):
        rows = re.findall(r'(?s)backlink-row">.*?>Source (\d+)<', text)
        return list(map(int, rows))

    panel = client.get(f"/notes/{hub['id']}/").text
    more = client.get(unescape(re.search(r'href="(/links/from/[^"]*)"', panel)[1])).text

    assert (numbers(panel), "30+" in panel) == (list(range(34, 4, -1)), True)
    assert numbers(more) == list(range(34, -1, -1))
    assert 'href="/links/from/' not in more


def test_a_changed_occurrence_is_not_listed_again_on_a_later_page(items, api):
    hub = items.note("Hub")
    series = items.weekly("Sync", description="See [[Hub]].")
    for title in ("One", "Two", "Three"):
        items.note(title, "[[Hub]]")
    api.ok("PATCH", f"events/{series['id']}/instances/2027-03-08T09:00:00Z", {"location": "Attic"})

    titles, cursor = [], ""
    while cursor is not None:
        page = api.ok("GET", f"backlinks/note/{hub['id']}?limit=1&cursor={cursor}")
        titles, cursor = titles + [each["title"] for each in page["items"]], page["next"]

    assert titles == ["Sync", "One", "Two", "Three"]

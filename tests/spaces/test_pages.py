import json

import pytest
from django.urls import reverse

from nexus_site.core.space import Fact
from tests.spaces.support import furnish, inside, new
from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    return signed_in(viewer, headers={"HX-Request": "true"})


@pytest.fixture
def home(api):
    return new(api, "spaces", "Home")


def test_someone_with_no_space_meets_none(api, client):
    note = new(api, "notes", "Leak")

    assert "No spaces yet" in client.get("/spaces/").text
    for url in (f"/notes/{note}/", "/notes/", "/today/", "/reminders/", "/search/?q=leak"):
        page = client.get(url).text
        assert not any(sign in page for sign in ("Any space", "space-picker", "type%3Aspace")), url


def test_the_page_gathers_what_is_current(api, client, home):
    items = furnish(api, home)
    new(api, "tasks", "Finished", status="COMPLETED", spaceId=home)
    new(api, "events", "Long ago", startUtc="2001-01-01T09:00:00Z", spaceId=home)
    new(api, "notes", "Elsewhere")

    sections, _, activity = client.get(f"/spaces/{home}/").text.partition("Recent activity")

    assert [title for title in items if title not in sections] == []
    assert not any(title in sections for title in ("Finished", "Long ago", "Elsewhere"))
    assert "Long ago" in activity
    assert "Elsewhere" not in activity


@pytest.mark.parametrize("kind", ["task", "event", "reminder", "note"])
def test_what_is_added_on_the_page_is_in_the_space(api, client, home, kind):
    client.post(f"/spaces/{home}/add/", {"type": kind, "text": "Boiler"})

    assert [item["title"] for item in api.ok("GET", f"{kind}s?spaceId={home}")["items"]] == [
        "Boiler"
    ]


def test_the_palette_goes_to_a_space_and_adds_to_one(api, client):
    new(api, "spaces", "Side")
    side_work = new(api, "spaces", "Side work")

    assert f"/spaces/{side_work}/" in client.get("/palette/?q=go to side w").text
    client.post("/quick-add/", {"text": "Ask @ann @side WORK about it tomorrow"})
    assert inside(api, side_work) == ["Ask @ann about it"]


def test_a_link_that_asks_for_a_panel_gets_the_page(client, home):
    answer = client.get(f"/spaces/{home}/", headers={"HX-Target": "panel"})

    assert json.loads(answer["HX-Trigger"])["nexus:saved"]["page"] == f"/spaces/{home}/"


def test_a_fact_is_changed_only_as_the_page_showed_it(api, client, home):
    url, hall = f"/spaces/{home}/facts", {"category": "Sizes", "label": "Hall", "value": "4 m"}
    client.post(f"{url}/new/", hall)
    client.post(f"{url}/new/", {"category": "sizes", "label": "Door"})
    client.post(f"{url}/{Fact(**hall).key}/", hall | {"value": "5 m"})

    stale = client.post(f"{url}/{Fact(**hall).key}/", hall | {"value": "6 m"})

    assert "changed or removed elsewhere" in stale.text
    assert 'value="6 m"' in stale.text
    client.post(f"{url}/{Fact(category='Sizes', label='Door').key}/remove/")
    (fact,) = api.ok("GET", f"spaces/{home}")["facts"]
    assert {name: fact[name] for name in hall} == hall | {"value": "5 m"}
    history = client.get(f"/spaces/{home}/details/").text
    assert "<b>Hall</b> changed from <b>4 m</b> to <b>5 m</b>" in history


def test_the_panel_moves_an_item_and_its_history_says_so(api, client, home):
    note = new(api, "notes", "Leak")

    client.post(f"/spaces/choose/NOTE/{note}/", {"space": home})
    assert inside(api, home) == ["Leak"]
    client.post(f"/spaces/choose/NOTE/{note}/", {"space": ""})

    panel = client.get(f"/notes/{note}/").text
    assert panel.index("Taken out of its space") < panel.index("Moved to the space <b>Home</b>")


@pytest.mark.parametrize(
    ("url", "path"),
    [("/notes/", "notes"), ("/reminders/", "reminders"), ("/today/2040-03-22/", "events")],
)
def test_a_list_is_narrowed_to_a_space(api, client, home, url, path):
    new(api, path, "Inside", spaceId=home)
    new(api, path, "Outside")

    page = client.get(f"{url}?space={home}").text.partition("At a glance")[0]

    assert "Inside" in page
    assert "Outside" not in page
    assert "Outside" in client.get(f"{url}?space=deleted").text


def test_moving_what_is_overdue_leaves_other_spaces_alone(viewer, api, client, home):
    ids = [new(api, "tasks", "Late", dueUtc="2020-01-01", spaceId=each) for each in (home, None)]

    client.post(reverse("move-overdue-to-today", query={"space": home}))

    dues = [api.ok("GET", f"tasks/{id_}")["dueUtc"] for id_ in ids]
    assert dues == [viewer.today.isoformat(), "2020-01-01"]


def test_each_new_space_or_project_is_offered_a_colour_of_its_own(api, client):
    offered = []
    for path in ("spaces", "spaces", "projects", "projects"):
        offered.append(client.get(f"/{path}/new/").context["form"]["color"].value())
        api.ok("POST", path, {"title": f"Area {len(offered)}", "color": offered[-1]})

    assert offered == ["green", "violet", "orange", "cyan"]

"""What a kind gets for a model and one registration."""

import csv
from pathlib import Path

import pytest
from django.utils.html import strip_tags

from tests.export.life import exported, members
from tests.kinds import recipes
from tests.support.users import signed_in

pytestmark = pytest.mark.usefixtures("with_recipes")


@pytest.fixture
def client(viewer):
    return signed_in(viewer)


@pytest.fixture
def soup(api):
    fields = {"title": "Soup", "method": "Boil **leeks** as in [[Stock]]", "tags": ["winter"]}
    return api.ok("POST", "recipes", fields)["id"]


def test_the_manual_shows_the_whole_of_it():
    source = Path(recipes.__file__).read_text()

    assert len(source.splitlines()) < 100
    assert source[source.index("class Recipe") :] in Path("docs/architecture.md").read_text()


def test_it_has_api_routes(api, soup):
    edited = api.ok("PATCH", f"recipes/{soup}", {"lastCooked": "2027-03-22"}, If_Match='"1"')

    assert (edited["title"], edited["servings"], edited["lastCooked"]) == ("Soup", 2, "2027-03-22")
    assert api.ok("GET", "recipes")["items"] == [api.ok("GET", f"recipes/{soup}")] == [edited]
    assert api.send("PATCH", f"recipes/{soup}", {"servings": 3}, If_Match='"1"').status_code == 409
    for bad in (
        {},
        {"title": " "},
        {"title": "A", "servings": "x"},
        {"title": "A", "spaceId": "x"},
    ):
        assert api.send("POST", "recipes", bad).status_code == 400
    assert api.ok("POST", "recipes", edited)["id"] != soup
    api.ok("DELETE", f"recipes/{soup}")
    assert api.send("GET", f"recipes/{soup}").status_code == 404
    paths = api.client.get("/api/v1/openapi.json").json()["paths"]
    assert "/api/v1/users/{userId}/recipes/{recipe_id}" in paths


def test_it_has_a_page_a_panel_and_a_form(client, api):
    assert "No recipes yet" in client.get("/recipes/").text
    assert 'name="servings" value="2"' in client.get("/recipes/new/").text
    typed = {"title": "<b>Soup", "method": "**Boil**", "servings": "4", "tags": "a, b"}
    refused = client.post("/recipes/new/", typed | {"title": ""})
    assert refused.status_code == 422
    assert "This cannot be empty." in refused.text

    address = client.post("/recipes/new/", typed).url

    panel = client.get(address).text
    assert "<strong>Boil</strong>" in panel
    assert "Servings 4" in " ".join(strip_tags(panel).split())
    assert "&lt;b&gt;Soup" in client.get("/recipes/").text
    assert "<b>Soup" not in panel
    client.post(f"{address}edit/", typed | {"version": 1, "is_vegan": "on"})
    [stored] = api.ok("GET", "recipes")["items"]
    assert (stored["isVegan"], stored["tags"]) == (True, ["a", "b"])
    assert client.post(f"{address}edit/", typed | {"version": 1}).status_code == 422
    client.post(f"{address}delete/")
    assert "&lt;b&gt;Soup" in client.get("/trash/").text


def test_a_stranger_reaches_none_of_its_pages(stranger, api, soup):
    client = signed_in(stranger)

    assert "Soup" not in client.get("/recipes/").text
    assert client.get(f"/recipes/{soup}/").status_code == 404
    for action in ("edit", "delete"):
        assert client.post(f"/recipes/{soup}/{action}/").status_code == 404
    client.logout()
    assert client.get("/recipes/").url.startswith("/login/")


def test_it_is_in_the_sidebar_and_the_palette(client):
    assert 'href="/recipes/"' in client.get("/trash/").text
    assert "/recipes/new/" in client.get("/palette/?q=new+rec", headers={"HX-Request": "true"}).text


def test_its_text_and_tags_are_searched(api, soup):
    for words in ("leeks", "%23winter", "type:recipe"):
        [found] = api.ok("GET", f"search?q={words}")["items"]
        assert found["url"] == f"/recipes/{soup}/"


def test_it_links_both_ways(api, client, soup):
    note = api.ok("POST", "notes", {"title": "Stock", "body": "For [[Soup]]"})["id"]

    assert [it["id"] for it in api.ok("GET", f"backlinks/recipe/{soup}")["items"]] == [note]
    assert [it["id"] for it in api.ok("GET", f"linked/recipe/{soup}")["items"]] == [note]
    assert f'href="/recipes/{soup}/"' in client.get(f"/notes/{note}/").text


def test_its_history_names_the_fields(api, soup):
    changes = {"title": "Broth", "method": "", "servings": 0, "isVegan": True, "tags": []}
    api.ok("PATCH", f"recipes/{soup}", changes)

    assert [line["text"] for line in api.ok("GET", f"history/recipe/{soup}")["items"]] == [
        "Renamed from Soup to Broth",
        "Method removed",
        "Servings changed to 0",
        "Vegan changed to yes",
        "Tag winter removed",
        "Created",
    ]


def test_it_shows_in_its_space_and_goes_to_the_trash_with_it(api, client, soup):
    space = api.ok("POST", "spaces", {"title": "Home"})["id"]
    api.ok("PATCH", f"recipes/{soup}", {"spaceId": space})
    api.ok("POST", "recipes", {"title": "Elsewhere"})
    for address in (f"/spaces/{space}/", f"/recipes/?space={space}"):
        page = client.get(address).text
        assert f'stretched" href="/recipes/{soup}/"' in page
        assert "Elsewhere" not in page

    api.ok("DELETE", f"spaces/{space}?contents=trash")

    assert {entry["title"] for entry in api.ok("GET", "trash")["items"]} == {"Home", "Soup"}


def test_an_export_has_a_table_of_it(viewer, soup):
    table = members(exported(viewer))["tables/recipes.csv"].decode("utf-8-sig")

    [row] = csv.DictReader(table.splitlines())
    assert (row["Title"], row["Servings"], row["Vegan"], row["Tags"]) == (
        "Soup",
        "2",
        "No",
        "winter",
    )

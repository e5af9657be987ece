"""Saved filters, and the sidebar's pins."""

import json
import re
from html import unescape

import pytest

from nexus_site.core.connection import table, using_table
from nexus_site.features.pins.actions import pin_item
from nexus_site.features.pins.pin import MAX_PINS, pinned_links
from nexus_site.features.spaces.actions import create_space
from nexus_site.lib.errors import InvalidInput
from tests.export.life import exported
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.tables import CountingTable
from tests.support.users import signed_in


@pytest.fixture
def client(viewer):
    client = signed_in(viewer)
    client.get("/")
    return client


def post(client, path, **data):
    response = client.post(path, data, headers={"HX-Request": "true"})
    assert response.status_code == 204, response.get("HX-Trigger")
    return json.loads(response["HX-Trigger"])


def save(client, query, title="Urgent", **data):
    told = post(client, f"/tasks/filters/new/?{query}", title=title, **data)
    url = told["nexus:saved"]["page"]
    return url, url.rpartition("saved=")[2]


def sidebar(client):
    found = re.findall(r'id="pinned-.*?href="([^"]*)".*?"truncate">([^<]*)', client.get("/").text)
    return {unescape(title): unescape(url) for url, title in found}


def titles(client, url):
    text = client.get(url).text.split("</thead>")[-1]
    return re.findall(r'aria-label="Select ([^"]+)"></button>', text)


def test_a_filter_is_saved_changed_renamed_and_deleted(client, api):
    for title, priority in (("b", 1), ("a", 1), ("c", 2), ("d", 3)):
        api.ok("POST", "tasks", {"title": title, "priority": priority})
    url, id_ = save(client, "priority=1&sort=title&view=list", "<Urgent>", is_pinned="on")

    assert sidebar(client) == {"<Urgent>": url}
    assert titles(client, url) == ["a", "b"]
    assert "Save changes" not in client.get(url).text

    changed = client.get(f"{url}&priority=2").text
    post(client, unescape(re.search(r'hx-post="([^"]*)">Save changes', changed)[1]))
    assert titles(client, sidebar(client)["<Urgent>"]) == ["a", "b", "c"]

    post(client, f"/tasks/filters/{id_}/edit/", title="Soon", is_pinned="on")
    assert list(sidebar(client)) == ["Soon"]
    post(client, f"/tasks/filters/{id_}/delete/")
    assert sidebar(client) == {}
    post(client, "/undo/")
    assert list(sidebar(client)) == ["Soon"]
    post(client, f"/tasks/filters/{id_}/edit/", title="Soon")
    assert sidebar(client) == {}
    assert [each["title"] for each in api.ok("GET", "filters")["items"]] == ["Soon"]


def test_a_filter_comes_back_from_the_trash(client, api):
    url, id_ = save(client, "is=inbox", is_pinned="on")
    post(client, f"/tasks/filters/{id_}/delete/")

    assert "Urgent" in client.get("/trash/").text
    post(client, f"/trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore/")

    assert sidebar(client) == {"Urgent": url}


def test_a_filter_says_that_its_project_has_gone(client, api):
    project_id = api.ok("POST", "projects", {"title": "Move"})["id"]
    url, _ = save(client, f"project={project_id}")
    assert "has been deleted" not in client.get(url).text

    api.ok("DELETE", f"projects/{project_id}")

    assert "has been deleted" in client.get(url).text


@pytest.mark.parametrize("place", ["project", "space"])
def test_a_filter_shows_no_more_once_its_place_has_gone(client, api, place):
    place_id = api.ok("POST", f"{place}s", {"title": "Move"})["id"]
    api.ok("POST", "tasks", {"title": "Pack", f"{place}Id": place_id})
    api.ok("POST", "tasks", {"title": "Rent"})
    url, _ = save(client, f"{place}={place_id}")

    api.ok("DELETE", f"{place}s/{place_id}")
    run_worker()

    page = client.get(url).text
    assert "Rent" not in titles(client, url)
    assert "Save changes" not in page
    assert f'name="{place}_id" value="{place_id}"' not in page
    without = unescape(re.search(r'href="([^"]*)"[^>]*>Take it out', page)[1])
    assert "Rent" in titles(client, without)
    assert "Save changes" in client.get(without).text

    api.ok("POST", f"trash/{api.ok('GET', 'trash')['items'][0]['id']}/restore")
    run_worker()
    assert titles(client, url) == ["Pack"]


def test_pins_keep_their_order_and_the_cached_week_follows_their_items(client, api):
    ids = {}
    for type_name, title in (("PROJECT", "Move"), ("SPACE", "Home"), ("SPACE", "Work")):
        ids[title] = api.ok("POST", f"{type_name.lower()}s", {"title": title})["id"]
        for _ in range(2):
            post(client, "/pins/add/", type=type_name, id=ids[title])
    assert list(sidebar(client)) == ["Move", "Home", "Work"]

    api.ok("PATCH", f"projects/{ids['Move']}", {"title": "Stay"})
    api.ok("DELETE", f"spaces/{ids['Home']}")
    run_worker()
    assert list(sidebar(client)) == ["Stay", "Work"]

    for way, expected in (("up", "Work Stay"), ("up", "Work Stay"), ("down", "Stay Work")):
        post(client, f"/pins/{way}/", id=ids["Work"])
        assert list(sidebar(client)) == expected.split()
    post(client, "/pins/remove/", id=ids["Move"])
    assert sidebar(client) == {"Work": f"/spaces/{ids['Work']}/"}


def test_no_pins_cost_no_read(viewer):
    create_space(viewer, title="Home")

    with using_table(counting := CountingTable(table())):
        assert pinned_links(viewer) == []

    assert not counting.calls


def test_only_ones_own_things_can_be_pinned_and_only_so_many(viewer, stranger, client, api):
    task_id = api.ok("POST", "tasks", {"title": "Rent"})["id"]
    for type_name, id_ in (("SPACE", create_space(stranger, title="Theirs").id), ("TASK", task_id)):
        assert client.post("/pins/add/", {"type": type_name, "id": id_}).status_code == 404

    *first, last = (create_space(viewer, title=str(n)) for n in range(MAX_PINS + 1))
    for space in first:
        pin_item(viewer, "SPACE", space.id)
    with pytest.raises(InvalidInput, match="at most 30 pins"):
        pin_item(viewer, "SPACE", last.id)
    api.ok("DELETE", f"spaces/{first[0].id}")
    viewer.refresh()
    assert pin_item(viewer, "SPACE", last.id).title == last.title


def test_filters_and_pins_move_to_another_account(viewer, stranger, client, api):
    project_id = api.ok("POST", "projects", {"title": "Move"})["id"]
    api.ok("POST", "tasks", {"title": "Pack", "projectId": project_id})
    api.ok("POST", "tasks", {"title": "Rent"})
    save(client, f"project={project_id}", is_pinned="on")
    post(client, "/pins/add/", type="PROJECT", id=project_id)
    viewer.refresh()

    import_file(stranger, exported(viewer), name="export.zip")

    theirs = signed_in(stranger)
    [project] = Api(stranger).ok("GET", "projects")["items"]
    assert sidebar(theirs)["Move"] == f"/projects/{project['id']}/"
    assert list(sidebar(theirs)) == ["Urgent", "Move"]
    assert titles(theirs, sidebar(theirs)["Urgent"]) == ["Pack"]

"""Items follow their list, and whatever is done to them can be undone."""

from lists_app import actions
from nexus_site.features.sharing.moving.actions import share_alone
from nexus_site.ops.maintenance.checks.running import check_data
from tests.export.life import exported, members
from tests.lists_app.helpers import OneList
from tests.support.app import Api, run_worker
from tests.support.ical import import_file
from tests.support.sharing import shared_space
from tests.support.users import new_viewer


def found(viewer, words):
    return [(it["type"], it["id"]) for it in Api(viewer).ok("GET", f"search?q={words}")["items"]]


def test_adding_editing_moving_and_removing_are_undone(viewer):
    films = OneList(viewer, *"AB")
    before = [(it["title"], it["curatorNote"]) for it in films.items()]

    for change in (
        lambda: films.add("C"),
        lambda: films.edit("A", curatorNote="Loud"),
        lambda: films.move("B", after=None),
        lambda: films.api.ok("DELETE", films.item_path("A")),
    ):
        change()
        films.undo(viewer)
        assert [(it["title"], it["curatorNote"]) for it in films.items()] == before
        assert films.count() == 2
    assert films.api.ok("GET", "trash")["items"] == []


def test_a_film_finds_each_list_that_holds_it_once(viewer, stranger):
    one, two = OneList(viewer, "Alien", "Aliens", title="Alien films"), OneList(viewer, "Alien")
    OneList(viewer, "Heat")

    both = [("LIST", one.id), ("LIST", two.id)]
    assert sorted(found(viewer, "alien")) == sorted(found(viewer, "alien type:list")) == both
    assert found(stranger, "alien") == []


def test_a_list_takes_its_items_to_the_trash_and_back(viewer):
    films = OneList(viewer, "Alien", "Heat")

    films.api.ok("DELETE", films.path)
    assert films.api.send("GET", films.item_path("Alien")).status_code == 404
    assert found(viewer, "alien") == []
    assert b"Alien" not in b"".join(members(exported(viewer)).values())
    [entry] = films.api.ok("GET", "trash")["items"]
    films.api.ok("POST", f"trash/{entry['id']}/restore")

    assert films.titles() == ["Alien", "Heat"]
    assert found(viewer, "alien") == [("LIST", films.id)]


def test_emptying_the_trash_leaves_nothing_of_a_list(viewer, table):
    films = OneList(viewer, "Alien", "Heat")
    films.edit("Alien", curatorNote="Loud")
    films.api.ok("DELETE", films.path)

    films.api.ok("DELETE", "trash")
    run_worker()

    assert not [it for it in table.scan() if "Alien" in str(it) or "LIST_TALLY" in it["SK"]]
    assert list(check_data()) == []


def test_items_follow_into_a_shared_space_and_out(viewer, stranger):
    space_id, films = shared_space(viewer, editors=[stranger]), OneList(viewer, *"AB")
    theirs = films.seen_by(stranger)

    films.api.ok("PATCH", films.path, {"spaceId": space_id})
    theirs.add("C", afterId=None)
    theirs.move("A", after="B")
    assert films.titles() == theirs.titles() == list("CBA")
    films.api.ok("PATCH", films.path, {"spaceId": None})

    assert (films.titles(), films.count()) == (list("CBA"), 3)
    assert theirs.api.send("GET", f"{films.path}/items").status_code == 404
    films.undo(viewer)
    assert (theirs.titles(), theirs.count()) == (list("CBA"), 3)
    assert list(check_data()) == []


def test_sharing_a_list_keeps_the_count_of_what_was_seen(viewer, stranger, client):
    space_id, films = shared_space(viewer, editors=[stranger]), OneList(viewer, *"AB")
    films.add("C", isDone=True)

    for place in (None, space_id, None):
        films.api.ok("PATCH", films.path, {"spaceId": place})
        assert "seen <b>1</b> of 3" in client.get(films.url).text


def test_a_long_list_is_shared_by_a_job(viewer, stranger):
    space_id, films = shared_space(viewer, editors=[stranger]), OneList(viewer)
    titles = [str(number) for number in range(310)]
    viewer.refresh()
    actions.add_items(viewer, films.id, [{"title": title} for title in titles])

    films.api.ok("PATCH", films.path, {"spaceId": space_id})
    assert films.api.send("POST", f"{films.path}/items", {"title": "Early"}).status_code == 400
    run_worker()

    theirs = films.seen_by(stranger)
    assert (theirs.titles(), theirs.count()) == (titles, 310)


def test_a_list_comes_back_from_an_export_in_order_with_what_was_watched(viewer):
    films, other = OneList(viewer, *"ABC", isRanked=True), new_viewer("other")
    films.move("C", after=None)
    films.edit("A", isDone=True, rating=4.5, curatorNote="Loud", imdbId="tt1")

    for _ in range(2):
        import_file(other, exported(viewer), name="export.zip")

    [copy] = Api(other).ok("GET", "lists")["items"]
    items = OneList(other, id_=copy["id"]).items()
    assert (copy["isRanked"], copy["itemCount"]) == (True, 3)
    assert [(it["title"], it["isDone"], it["rating"], it["curatorNote"]) for it in items] == [
        ("C", False, None, ""),
        ("A", True, 4.5, "Loud"),
        ("B", False, None, ""),
    ]


def test_an_import_leaves_what_was_said_here_about_a_title(viewer, stranger):
    OneList(viewer).add("Alien", year=1979, imdbId="tt1", rating=1)
    theirs = OneList(stranger)
    theirs.add("Alien", year=1979, rating=5)

    job = import_file(stranger.refreshed(), exported(viewer), name="export.zip")

    assert not job.problems
    assert theirs.get("Alien")["rating"] == 5


def test_curating_together_makes_a_space_and_ending_it_brings_the_list_back(viewer, client):
    films = OneList(viewer, *"AB")

    assert "2 list items" in client.get(f"/share/LIST/{films.id}/").text.lower()
    space_id = share_alone(viewer.refreshed(), "LIST", films.id)
    assert {item["sharedSpaceId"] for item in films.items()} == {space_id}
    assert "Films" in client.get(f"/spaces/{space_id}/").text
    client.post(f"/spaces/{space_id}/stop-sharing/")
    run_worker()

    assert [(it["title"], it["sharedSpaceId"]) for it in films.items()] == [
        ("A", None),
        ("B", None),
    ]
    assert films.count() == 2


def test_a_note_links_to_a_list_and_never_to_a_film(viewer, api, client):
    films = OneList(viewer, "Alien")

    note = api.ok("POST", "notes", {"title": "Plan", "body": "[[Films]] [[Alien]]"})

    assert [it["target"] and it["target"]["id"] for it in note["mentions"]] == [films.id, None]
    assert "Plan" in client.get(f"{films.url}details/").text
    for path in ("/search/", "/palette/", "/links/suggest/"):
        response = client.get(f"{path}?q=alien", follow=True)
        assert response.status_code == 200
        assert "LIST_ITEM" not in response.text.upper()

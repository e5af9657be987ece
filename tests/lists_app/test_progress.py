"""Watched, rating and next episode are each person's own, and hold across lists."""

import random

import pytest

from tests.lists_app.helpers import OneList
from tests.support.sharing import shared_space
from tests.support.users import signed_in

ALIEN = {"title": "Alien", "year": 1979}


@pytest.mark.parametrize(
    ("watched", "other", "is_same"),
    [
        (ALIEN, ALIEN | {"title": " ALIEN"}, True),
        (ALIEN, ALIEN | {"imdbId": "tt1"}, True),
        (ALIEN | {"tmdbId": 5}, ALIEN, True),
        (ALIEN | {"tmdbId": 5}, ALIEN | {"imdbId": "tt1"}, True),
        (ALIEN | {"imdbId": "tt1"}, {"title": "Obcy", "imdbId": "tt1"}, True),
        ({"title": "WALL·E"}, {"title": "Wall-E"}, True),
        (ALIEN, ALIEN | {"year": 1980}, False),
        (ALIEN, {"title": "Alien"}, False),
        (ALIEN, ALIEN | {"kind": "OTHER"}, False),
        (ALIEN | {"imdbId": "tt1"}, ALIEN | {"imdbId": "tt2"}, False),
        (ALIEN | {"tmdbId": 5}, {"title": "Lost", "kind": "SHOW", "tmdbId": 5}, False),
        ({"title": "C#"}, {"title": "C"}, False),
    ],
)
def test_which_titles_are_the_same(viewer, client, watched, other, is_same):
    OneList(viewer).add(**watched, isDone=True, rating=4)
    films = OneList(viewer)

    item = films.add(**other)

    assert (item["isDone"], item["rating"]) == ((True, 4) if is_same else (False, None))
    assert f"seen <b>{int(is_same)}</b> of 1" in client.get(films.url).text


def test_two_films_of_one_name_and_year_keep_their_own_ratings(viewer):
    one, two = OneList(viewer), OneList(viewer)
    one.add(**ALIEN, imdbId="tt1", rating=1)
    two.add(**ALIEN, imdbId="tt2", rating=5)

    assert (one.get("Alien")["rating"], two.get("Alien")["rating"]) == (1, 5)


def test_mending_a_title_keeps_it_watched(viewer):
    films = OneList(viewer)
    films.add("Alein", isDone=True)

    assert films.edit("Alein", **ALIEN)["isDone"]


@pytest.mark.parametrize("how", ["site", "viewer"])
def test_on_a_list_that_i_can_only_read_they_are_mine_alone(viewer, stranger, how):
    where = {"visibility": "SITE"}
    if how == "viewer":
        where = {"spaceId": shared_space(viewer, viewers=[stranger])}
    films = OneList(viewer, "Alien", **where)
    films.edit("Alien", rating=2)
    theirs = films.seen_by(stranger)
    assert theirs.get("Alien")["rating"] is None

    theirs.edit("Alien", **theirs.get("Alien") | {"isDone": True, "rating": 5})

    assert OneList(stranger, "Alien").get("Alien")["rating"] == 5
    assert (films.get("Alien")["isDone"], films.get("Alien")["rating"]) == (False, 2)
    for method, path, body in (
        ("PATCH", films.item_path("Alien"), {"curatorNote": "Mine", "rating": 1}),
        ("PATCH", films.item_path("Alien"), {"afterId": None}),
        ("DELETE", films.item_path("Alien"), {}),
        ("POST", f"{films.path}/items", ALIEN),
        ("PATCH", films.path, {"title": "Mine"}),
        ("DELETE", films.path, {}),
    ):
        assert theirs.api.send(method, path, body).status_code == 403
    assert theirs.get("Alien")["rating"] == 5


def test_an_outsider_is_told_nothing_of_the_space_or_the_links(viewer, stranger, api):
    space_id = shared_space(viewer)
    note = api.ok("POST", "notes", {"title": "Plan", "spaceId": space_id})
    links = [{"type": "NOTE", "id": note["id"]}]
    films = OneList(viewer, "A", visibility="SITE", spaceId=space_id, links=links)
    theirs = films.seen_by(stranger)

    told = str([theirs.api.ok("GET", films.path), theirs.items()])

    assert space_id not in told
    assert note["id"] not in told
    films.api.ok("PATCH", films.path, {"visibility": "PRIVATE"})
    assert theirs.api.send("GET", films.item_path("A")).status_code == 404


def test_a_films_details_are_shared_by_my_lists_and_by_nobody_elses(viewer, stranger):
    one, two, theirs = OneList(viewer), OneList(viewer), OneList(stranger)
    one.add(**ALIEN, minutes=117, genres=["Horror"])

    assert (two.add(**ALIEN)["minutes"], theirs.add(**ALIEN)["minutes"]) == (117, None)
    two.edit("Alien", minutes=116, curatorNote="Only here")

    assert (one.get("Alien")["minutes"], one.get("Alien")["curatorNote"]) == (116, "")
    assert theirs.get("Alien")["minutes"] is None


def test_a_show_advances_by_its_seasons(viewer):
    shows = OneList(viewer)
    shows.add("Dark", kind="SHOW", seasons=[2, 1])

    steps = [shows.api.ok("POST", f"{shows.item_path('Dark')}/next-episode") for _ in range(3)]

    assert [(it["nextEpisode"], it["isDone"]) for it in steps] == [
        ({"season": 1, "number": 2}, False),
        ({"season": 2, "number": 1}, False),
        (None, True),
    ]


@pytest.mark.parametrize(
    "bad",
    [{"rating": it} for it in (0, 5.5, 3.3, -1, True, "4")]
    + [{"title": ""}, {"year": 10**6}, {"kind": "SONG"}, {"seasons": [0]}, {"imdbId": "x"}],
)
def test_bad_input_is_refused_and_stores_nothing(viewer, bad):
    films = OneList(viewer)

    assert films.api.send("POST", f"{films.path}/items", ALIEN | bad).status_code == 400
    assert films.titles() == []


def test_the_kept_count_is_that_of_the_items_whatever_happens(viewer, client):
    chance, films, other = random.Random(3), OneList(viewer), OneList(viewer)

    def details():
        ids = {"imdbId": chance.choice([None, "tt1", "tt2"]), "tmdbId": chance.choice([None, 7])}
        return {"title": chance.choice("ABC"), "year": 1999, **ids} | {
            "kind": "SHOW",
            "seasons": [1] * chance.randint(0, 2),
        }

    for _ in range(50):
        for _ in range(chance.randint(1, 3)):
            target = chance.choice([films, films, other])
            ids = [item["id"] for item in target.items()]
            method, body = chance.choice(
                [("POST", details()), ("PATCH", details()), ("DELETE", {})]
                + [("PATCH", {"isDone": chance.random() < 0.6})] * 2
            )
            if method == "POST" or not ids:
                target.add(**details())
            else:
                target.api.ok(method, f"{target.path}/items/{chance.choice(ids)}", body)
        if items := films.items():
            seen = sum(item["isDone"] for item in items)
            assert f"seen <b>{seen}</b> of {len(items)}" in client.get(films.url).text


def test_what_is_typed_in_a_private_list_does_not_reach_a_published_one(viewer):
    private, public = OneList(viewer), OneList(viewer, visibility="PUBLIC")
    private.add(**ALIEN, minutes=117, genres=["With Sam"])

    added = public.add(**ALIEN)
    private.edit("Alien", minutes=5, genres=["With Kim"])

    assert (added["minutes"], added["genres"]) == (117, [])
    assert (public.get("Alien")["minutes"], public.get("Alien")["genres"]) == (5, [])


@pytest.mark.parametrize("how", ["tick", "episodes"])
@pytest.mark.parametrize(("seasons", "next_"), [([1, 2, 6], (3, 1)), ([1, 3], (2, 3))])
def test_a_finished_show_goes_on_when_it_gains_episodes(viewer, stranger, how, seasons, next_):
    shows = OneList(viewer, visibility="SITE")
    shows.add("Dark", kind="SHOW", seasons=[1, 2])
    read, browser = shows.seen_by(stranger), signed_in(stranger)

    def finish():
        while not read.get("Dark")["isDone"]:
            if how == "tick":
                read.edit("Dark", isDone=True)
            else:
                read.api.ok("POST", f"{read.item_path('Dark')}/next-episode")
        assert "seen <b>1</b> of 1" in browser.get(shows.url).text
        assert "Dark" not in browser.get(f"{shows.url}?unseen").text

    finish()
    shows.edit("Dark", seasons=seasons)

    for item in (read.get("Dark"), read.edit("Dark", rating=4)):
        assert (item["isDone"], tuple(item["nextEpisode"].values())) == (False, next_)
        assert "seen <b>1</b>" not in browser.get(shows.url).text
        assert "Dark" in browser.get(f"{shows.url}?unseen").text
    finish()

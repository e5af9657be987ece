import os
import time
from datetime import timedelta
from io import BytesIO

import pytest
from PIL import Image

from lists_app.films import Film
from lists_app.tmdb import client as tmdb_client
from lists_app.tmdb import filling, pictures, records
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.features.jobs.lease import Lease
from nexus_site.lib.moments import utc_now
from nexus_site.ops.worker.handling import handle
from nexus_site.store import Key
from tests.lists_app.helpers import OneList
from tests.lists_app.test_importing import lists_of
from tests.support.app import run_worker
from tests.support.task_imports import counts, imported, undone
from tests.support.tmdb import TITLES, jpeg, tmdb  # noqa: F401 (a fixture)
from tests.support.users import signed_in

# ruff: noqa: F811

FILE = (
    "Title,Year,Kind,imdbID,Runtime,Rating\nLa longue marée,1998,,,100,4\nUnknown,1950,,,,\n"
    "Nights,,Show,tt0000022,,\nThe Long Tide,,,,,\nThe Long Tide,1998,Book,,,\n"
)
FILLED = [(11, 100, 4), (None, None, None), (11, 48, None), (None, None, None), (None, None, None)]


def timers(sort):
    return [it for shard in range(SHARDS) for it in timers_in(shard) if it.subject_type == sort]


def test_typing_suggests_and_choosing_fills_the_rest(viewer, client, tmdb):
    films = OneList(viewer)

    text = client.get(f"{films.url}suggestions/", {"title": "long"}).text
    for kind in ("MOVIE", "SHOW"):
        client.post(f"{films.url}add-suggested/", {"kind": kind, "tmdb_id": 11})

    assert (text.count("<button"), "Ann Long" in text) == (3, False)
    assert lists_of(films.api, "title", "year", "minutes", "genres", "seasons", "imdbId")[
        "Films"
    ] == [
        ("The Long Tide", 1998, 131, ["Drama", "Mystery"], [], "tt0000011"),
        ("Long Nights", 2015, 48, ["Crime"], [8, 6], "tt0000022"),
    ]
    page = client.get(films.url).text
    assert 'src="/posters/tide.jpg"' in page
    assert "not endorsed, certified, or otherwise approved by TMDB" in page


def test_suggestions_page_up_to_tmdbs_last(tmdb, monkeypatch):
    tmdb.page_size = 1
    assert [records.suggestions_for("tide", page).next_page for page in (1, 2)] == [2, None]
    monkeypatch.setattr(records, "LAST_PAGE", 2)
    assert records.suggestions_for("long", 2).next_page is None


def test_one_users_edit_never_reaches_the_sites_record(viewer, stranger, client, tmdb):
    mine, theirs, choice = OneList(viewer), OneList(stranger), {"kind": "MOVIE", "tmdb_id": 11}
    client.post(f"{mine.url}add-suggested/", choice)
    mine.api.ok("PATCH", f"{mine.path}/items/{mine.items()[0]['id']}", {"title": "X", "minutes": 1})

    signed_in(stranger).post(f"{theirs.url}add-suggested/", choice)

    assert lists_of(theirs.api, "title", "minutes") == {"Films": [("The Long Tide", 131)]}
    assert len(tmdb.requests) == 1


def test_without_the_token_nothing_leaves_the_host(viewer, client, tmdb, settings):
    settings.NEXUS_TMDB_TOKEN = ""
    films = OneList(viewer)
    viewer.refresh()

    imported(viewer, "films.csv", FILE)
    client.get(f"{films.url}suggestions/", {"title": "long"})
    client.post(f"{films.url}add-suggested/", {"kind": "MOVIE", "tmdb_id": 11})
    client.post(f"{films.url}fill-in/")
    run_worker()

    assert client.get("/posters/tide.jpg").status_code == 404
    assert "TMDB" not in client.get(films.url).text
    assert tmdb.requests == []


@pytest.mark.parametrize(("status", "words"), [(429, "busy"), (401, "token"), (500, "status 500")])
def test_a_failure_is_said_and_typing_by_hand_still_works(viewer, client, tmdb, status, words):
    films, tmdb.refusals = OneList(viewer), [(status, {})]

    assert words in client.get(f"{films.url}suggestions/", {"title": "long"}).text
    client.post(f"{films.url}add/", {"title": "Long", "kind": "MOVIE"})

    assert films.titles() == ["Long"]


def test_an_import_is_filled_in_and_can_still_be_repeated_and_undone(
    viewer, api, tmdb, monkeypatch
):
    monkeypatch.setattr(filling, "ITEMS_A_STEP", 2)
    job = imported(viewer, "films.csv", FILE)

    run_worker()

    assert lists_of(api, "tmdbId", "minutes", "rating") == {"Films": FILLED}
    viewer.refresh()
    assert counts(imported(viewer, "films.csv", FILE))[:2] == (0, 0)
    assert undone(viewer, job).problems == ()
    assert lists_of(api) == {}


def test_after_a_429_nothing_is_asked_until_its_time_and_the_rest_follows(viewer, api, tmdb):
    tmdb.refusals = [None, None, (429, {"Retry-After": "120"})]
    imported(viewer, "films.csv", FILE)

    run_worker()

    [timer] = timers(filling.FILL)
    assert timer.due_at > utc_now() + timedelta(seconds=110)
    with pytest.raises(tmdb_client.TmdbBusy):
        records.suggestions_for("long")
    assert len(tmdb.requests) == 3
    tmdb_client.pace = tmdb_client.RequestPace()
    handle(Lease.take(timer))
    assert lists_of(api, "tmdbId", "minutes", "rating") == {"Films": FILLED}


def test_a_match_is_sought_on_later_pages_and_never_guessed(table, tmdb):
    tmdb.page_size = 1
    tmdb.titles = {("movie", 5): {"title": "The Long Tide Returns", "release_date": ""}} | TITLES
    film = Film(title="The Long Tide", year=1999)

    assert records.record_like(film).tmdb_id == 11
    tmdb.page_size, tmdb.titles["movie", 13] = 20, TITLES["movie", 11]
    assert records.record_like(film) is None


def test_what_came_from_tmdb_is_asked_for_again_within_six_months(viewer, client, tmdb, table):
    films = OneList(viewer)
    for _ in range(2):
        client.post(f"{films.url}add-suggested/", {"kind": "MOVIE", "tmdb_id": 11})
    [timer], key = timers(filling.REFRESH), Key("TMDB#MOVIE#11", "RECORD")
    record_days = (table.get(key)["ttl"] - time.time()) / 86400
    assert (timer.due_at - utc_now()).days + record_days < 180
    table.delete(key)
    tmdb.titles["movie", 11] = TITLES["movie", 11] | {"poster_path": "/new.jpg"}

    handle(Lease.take(timer))

    assert [item["posterPath"] for item in films.items()] == ["/new.jpg"] * 2


def test_a_poster_is_fetched_once_checked_and_dropped_when_old(client, tmdb, tmp_path):
    tmdb.pictures |= {"tide.jpg": jpeg(size=(1000, 1500)) + b"<script>", "page.jpg": b"<html>"}

    first, second = (client.get("/posters/tide.jpg") for _ in range(2))

    assert Image.open(BytesIO(first.content)).size == (342, 513)
    assert b"<script>" not in second.content
    assert [each.path for each in tmdb.requests] == ["/3/configuration", "/t/p/w342/tide.jpg"]
    assert "Authorization" not in tmdb.requests[1].headers
    for name in ("page.jpg", "missing.jpg", "tide.svg", "..jpg"):
        assert client.get(f"/posters/{name}").status_code == 404
    os.utime(tmp_path / "posters/tide.jpg", (0, time.time() - pictures.KEPT_SECONDS))
    assert pictures.kept_picture("tide.jpg") is None


def test_the_guard_holds_for_tmdb_too(viewer, client, tmdb, settings):
    settings.NEXUS_ALLOW_PRIVATE_ADDRESSES = []

    assert client.get("/posters/nights.jpg").status_code == 404
    assert tmdb.requests == []


def test_a_shared_list_is_filled_in_for_an_editor_and_not_for_a_reader(home, tmdb):
    films = OneList(home.owner, spaceId=home.id)
    films.add("The Long Tide", year=1998, isDone=True)

    assert signed_in(home.reader).post(f"{films.url}fill-in/").status_code == 403
    signed_in(home.editor).post(f"{films.url}fill-in/")
    run_worker()

    assert lists_of(films.api, "minutes", "isDone") == {"Films": [(131, True)]}

from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest

from lists_app.discover import index, indexing
from lists_app.discover.actions import set_like
from nexus_site.accounts.deletion import delete_user
from nexus_site.core.connection import using_table
from nexus_site.core.timers import SHARDS, timers_in
from nexus_site.core.viewer import Viewer
from nexus_site.features.community.marks import SPREAD_AFTER, counting
from nexus_site.features.jobs.lease import Lease
from nexus_site.ops.maintenance.checks.running import check_data
from nexus_site.ops.worker.handling import handle
from nexus_site.store import Key
from tests.lists_app.helpers import OneList
from tests.lists_app.test_public import hide
from tests.support.app import Api, on_both_back_ends, run_worker
from tests.support.tables import CountingTable
from tests.support.users import new_viewer, signed_in


def on_show(viewer, title, *titles, **fields):
    return OneList(viewer, *titles, title=title, **{"visibility": "SITE"} | fields)


def found(api, query=""):
    return [each["title"] for each in api.ok("GET", f"discover/lists?{query}")["items"]]


def give_likes(table, films, count):
    table.transact([counting(films.id, "like", count, None)])
    indexing.rerank(films.id)


def index_rows(table):
    return [row for row in table.scan() if row["PK"].startswith("DISCOVER")]


@on_both_back_ends
def test_a_like_counts_once_and_orders_the_next_request(viewer, stranger, api):
    first, other = on_show(viewer, "First"), Api(stranger)
    on_show(stranger, "Second", visibility="PUBLIC")
    OneList(viewer, title="Private")
    assert found(api) == ["Second", "First"]
    viewer.refresh()
    revision = viewer.revision

    for _ in range(2):
        liked = other.ok("PUT", f"{first.path}/like")

    assert (liked["likeCount"], liked["isLiked"]) == (1, True)
    assert (found(api), found(api, "order=date")) == (["First", "Second"], ["Second", "First"])
    assert viewer.refreshed().revision == revision
    for _ in range(2):
        other.ok("DELETE", f"{first.path}/like")
    assert (api.ok("GET", first.path)["likeCount"], found(api)) == (0, ["Second", "First"])


def test_likes_count_exactly_when_threads_race(viewer, api):
    films = on_show(viewer, "Films")
    fans = [new_viewer(f"fan{number}").user_id for number in range(24)]

    def press(user_id):
        for is_on in (True, False, True):
            set_like(Viewer.load(user_id), films.id, is_on=is_on)

    with ThreadPoolExecutor(12) as pool:
        list(pool.map(press, [user_id for user_id in fans for _ in range(2)]))

    assert 3 * len(fans) > SPREAD_AFTER
    assert api.ok("GET", films.path)["likeCount"] == len(fans)
    assert index.stored_card(films.id).rank == len(fans)
    assert list(check_data()) == []


def test_a_much_liked_list_seldom_moves_and_is_still_in_its_exact_place(
    viewer, stranger, api, table
):
    first, second = on_show(viewer, "First"), on_show(viewer, "Second")
    give_likes(table, first, 5000)
    give_likes(table, second, 5000)
    before = index_rows(table)

    set_like(stranger, first.id, is_on=True)

    assert index_rows(table) == before
    assert found(api) == ["First", "Second"]
    assert len({index.rank_of(likes) for likes in range(100_000)}) == 370


def test_search_and_tags_follow_edits(viewer, api, table):
    rain = on_show(viewer, "Rainy Días", tags=["Slow cinema"], description="For storms")
    give_likes(table, rain, 2)
    on_show(viewer, "千と千尋 and rainy nights", tags=["anime"])
    both = ["Rainy Días", "千と千尋 and rainy nights"]

    assert (found(api, "q=RAINY"), found(api, "q=rainy&order=date")) == (both, both[::-1])
    for query in ("q=dias rainy", "q=storm", "q=slow", "tag=slow CINEMA", "q=owner dias"):
        assert found(api, query) == both[:1], query
    assert found(api, "q=千尋") == both[1:]
    assert found(api, "tag=slow") == found(api, "q=rainy&tag=x") == found(api, "q=%23") == []
    api.ok("PATCH", rain.path, {"title": "Dry", "tags": []})
    assert (found(api, "q=dias"), found(api, "tag=slow cinema"), found(api, "q=dry")) == (
        [],
        [],
        ["Dry"],
    )


@pytest.mark.parametrize("query", ["", "order=date", "q=films", "q=films owner&order=date"])
def test_pages_hold_each_list_once(viewer, api, table, query):
    for number in range(7):
        give_likes(table, on_show(viewer, f"Films {number}"), (0, 3, 0, 20, 1, 0, 2)[number])
    titles, cursor = [], ""

    while cursor is not None:
        page = api.ok("GET", f"discover/lists?{query}&limit=2&cursor={cursor}")
        titles, cursor = titles + [each["title"] for each in page["items"]], page["next"]

    assert titles == found(api, query)
    assert len(set(titles)) == 7


def test_what_is_private_deleted_hidden_or_blocked_is_not_found(viewer, stranger, api, table):
    films, other = on_show(viewer, "Films"), Api(stranger)
    other.ok("PUT", f"{films.path}/like")

    api.ok("PATCH", films.path, {"visibility": "PRIVATE"})
    assert (found(api), found(other), index_rows(table)) == ([], [], [])
    assert other.send("PUT", f"{films.path}/like").status_code == 404
    assert other.send("POST", f"{films.path}/copies").status_code == 404
    films.undo(viewer)
    assert index.stored_card(films.id).rank == 1
    api.ok("DELETE", films.path)
    assert index_rows(table) == []
    films.undo(viewer)
    assert found(other) == ["Films"]
    signed_in(viewer).post("/people/stranger/block/", {"is_on": "1"})
    assert (found(api), found(other)) == (["Films"], [])
    hide(films)
    assert found(api) == found(api, "q=films") == []


def test_a_list_stays_on_show_as_it_moves_into_a_space(home, stranger):
    films = on_show(home.owner, "Films", "A")

    films.api.ok("PATCH", films.path, {"spaceId": home.id})

    assert found(Api(stranger)) == ["Films"]
    assert list(check_data()) == []


def test_erasing_a_curator_or_a_fan_reaches_the_index(viewer, stranger, api, table):
    mine, admin = on_show(viewer, "Mine"), new_viewer("admin", is_admin=True)
    on_show(stranger, "Theirs").api.ok("PUT", f"{mine.path}/like")

    delete_user(admin, stranger.user_id)
    run_worker()

    assert found(api) == ["Mine"]
    assert "their" not in str(index_rows(table))
    assert index.stored_card(mine.id).rank == 0


def test_the_worker_makes_up_for_a_crash_after_the_commit(viewer, api, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(indexing, "reindex", lambda list_id: None)
        on_show(viewer, "Films")
    assert found(api) == []

    [timer] = [timer for shard in range(SHARDS) for timer in timers_in(shard)]
    handle(Lease.take(timer))

    assert timer.due_at < viewer.now + timedelta(minutes=2)
    assert found(api) == ["Films"]


@pytest.mark.parametrize("lost", ["DISCOVER#", "DISCOVER_BY_LIKES"])
def test_check_data_mends_the_index(viewer, api, table, lost):
    on_show(viewer, "Films")
    before = len(index_rows(table))
    table.delete(next(Key.of(row) for row in index_rows(table) if row["PK"].startswith(lost)))

    assert [each.is_repaired for each in check_data(repair=True)] == [True]

    assert (found(api), len(index_rows(table)), list(check_data())) == (["Films"], before, [])


def test_more_lists_cost_no_more_reads(viewer, api, table):
    def calls():
        with using_table(counted := CountingTable(table)):
            found(api, "limit=3")
        return len(counted.calls)

    for number in range(4):
        on_show(viewer, f"Few {number}")
    few = calls()
    for number in range(40):
        on_show(viewer, f"Many {number}")

    assert calls() <= few + 2


def test_a_curators_page_has_their_lists_and_followers_find_the_new_ones(viewer, stranger):
    on_show(viewer, "Shown")
    OneList(viewer, title="Private")
    on_show(stranger, "Their own")
    reader = signed_in(stranger)
    assert "Nothing from people you follow" in reader.get("/discover/?show=following").text

    reader.post("/people/owner/follow/", {"is_on": "1"})

    for path in ("/people/owner/", "/discover/?show=following"):
        text = reader.get(path).text
        assert ("Shown<" in text, "Private<" in text, "Their own" in text) == (True, False, False)
    assert found(Api(stranger), "following=true") == ["Shown"]


def test_a_copy_is_private_and_ones_own_with_no_rating_of_the_curators(viewer, stranger):
    films = on_show(viewer, "Films", "B", isRanked=True, tags=["x"])
    films.add("A", year=1998, curatorNote="Why", rating=5, afterId=None)

    made = Api(stranger).ok("POST", f"{films.path}/copies")

    copy = OneList(stranger, id_=made["id"])
    assert (made["visibility"], made["ownerId"]) == ("PRIVATE", stranger.user_id)
    assert (made["tags"], made["isRanked"], made["likeCount"]) == (["x"], True, 0)
    items = [(it["title"], it["curatorNote"], it["rating"]) for it in copy.items()]
    assert items == [("A", "Why", None), ("B", "", None)]
    copy.undo(stranger)
    assert (copy.api.ok("GET", "lists")["items"], films.count()) == ([], 2)


def test_a_reader_comments_on_a_list_while_it_is_shown(viewer, stranger, client):
    films, other = on_show(viewer, "Films"), Api(stranger)
    comment = {"about": {"type": "LIST", "id": films.id}, "body": "A fine choice"}

    other.ok("POST", "comments", comment)

    assert "A fine choice" in client.get(films.url).text
    films.api.ok("PATCH", films.path, {"visibility": "PRIVATE"})
    assert other.send("POST", "comments", comment).status_code == 404


def test_a_reader_finds_again_the_lists_that_they_like(viewer, stranger, api):
    kept, withdrawn, _ = (on_show(viewer, title) for title in ("Kept", "Withdrawn", "Passed by"))
    reader = signed_in(stranger)
    assert "No liked lists" in reader.get("/discover/?show=liked").text

    for films in (kept, withdrawn):
        reader.post(f"{films.url}like/", {"is_on": "1"})
    api.ok("PATCH", withdrawn.path, {"visibility": "PRIVATE"})

    text = reader.get("/discover/?show=liked").text
    assert ("Kept<" in text, "Withdrawn" in text, "Passed by" in text) == (True, False, False)
    assert "Kept<" not in reader.get("/discover/?show=liked&q=other").text

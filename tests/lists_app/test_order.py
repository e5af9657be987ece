"""The order of a list, and its limit."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from lists_app import actions, ranks, reading, tallies
from lists_app.repositories import list_items
from nexus_site.core.connection import using_table
from nexus_site.core.viewer import Viewer
from nexus_site.lib.errors import InvalidInput
from nexus_site.ops.maintenance.checks.running import check_data
from tests.lists_app.helpers import OneList
from tests.support.app import on_both_back_ends
from tests.support.tables import CountingTable, LaggingTable


def versions(films):
    return {item["title"]: item["version"] for item in films.items()}


def test_a_move_writes_the_item_that_moves_and_no_other(viewer, table):
    films = OneList(viewer, *"ABCD")
    tally = table.get(tallies.tally_key(viewer, films.id))

    films.move("D", after="A")
    films.move("C", after=None)
    films.move("A", after="C")

    assert films.titles() == list("CADB")
    assert versions(films) == {"A": 1, "B": 1, "C": 2, "D": 2}
    assert table.get(tallies.tally_key(viewer, films.id)) == tally


def test_an_item_of_another_list_is_no_place(viewer):
    films, others = OneList(viewer, "A"), OneList(viewer, "B")

    for after_id in (others.ids["B"], "nothing", ""):
        assert (
            films.api.send("PATCH", films.item_path("A"), {"afterId": after_id}).status_code == 400
        )
    assert films.api.send("GET", f"{films.path}/items/{others.ids['B']}").status_code == 404


@pytest.mark.parametrize("side", ["low", "high"])
def test_one_gap_takes_any_number_of_moves_to_either_end(side):
    low = ranks.between(None, None)
    high = ranks.between(low, None)
    for _ in range(20_000):
        rank = ranks.between(low, high)
        assert low < rank < high
        low, high = (low, rank) if side == "low" else (rank, high)
    assert len(rank) == 24


def test_ranks_keep_any_order():
    chance, order = random.Random(1), []
    place = 0
    for _ in range(5_000):
        place = chance.choice([place, place + 1, place, place + 1, chance.randint(0, len(order))])
        place = min(place, len(order))
        low, high = order[place - 1] if place else None, (order[place : place + 1] or [None])[0]
        order.insert(place, ranks.between(low, high))
    assert order == sorted(set(order))


def test_a_gap_that_is_halved_to_its_end_gets_room_again(viewer, monkeypatch):
    monkeypatch.setattr(ranks, "MAX_LENGTH", 24)
    films = OneList(viewer, *"ABCDE")
    order = list("ABCDE")
    for turn in range(70):
        # The one that has waited longest goes between the other two.
        moving = order.pop(1 if turn % 2 else 3)
        order.insert(2, moving)
        actions.edit_item(
            viewer.refreshed(), films.id, films.ids[moving], after_id=films.ids[order[1]]
        )
        assert [it.title for it in reading.every_item(viewer.refreshed(), films.id)] == order


def test_an_item_fits_between_two_with_one_rank(viewer):
    films = OneList(viewer, "A", "B")
    films.api.ok("DELETE", films.item_path("B"))
    films.add("C")
    films.api.ok("POST", f"trash/{films.api.ok('GET', 'trash')['items'][0]['id']}/restore")

    films.add("D", afterId=films.ids["B"])

    assert films.titles() == list("ABDC")


@pytest.mark.parametrize(
    ("title", "position", "order"),
    [("A", 3, "BCAD"), ("D", 2, "ADBC"), ("B", 2, "ABCD"), ("C", 1, "CABD"), ("A", 99, "BCDA")],
)
def test_moving_to_a_position(viewer, title, position, order):
    OneList(viewer, *"XY")
    films = OneList(viewer, *"ABCD")

    actions.move_to_position(viewer.refreshed(), films.id, films.ids[title], position)

    assert films.titles() == list(order)


def test_pages_by_number_and_by_cursor_give_each_item_once(viewer):
    films, titles = OneList(viewer), [f"No. {n}" for n in range(1, 131)]
    viewer.refresh()
    actions.add_items(viewer, films.id, [{"title": title} for title in titles])

    pages = [reading.numbered_page(viewer, films.id, 130, number) for number in (1, 2, 9)]
    first = films.api.ok("GET", f"{films.path}/items")
    rest = films.api.ok("GET", f"{films.path}/items?cursor={first['next']}")

    rows = [(row.position, row.item.title) for page in pages for row in page.rows]
    assert rows == list(enumerate(titles, 1))
    assert [item["title"] for item in first["items"] + rest["items"]] == titles
    assert rest["next"] is None


@pytest.fixture
def small_limit(monkeypatch):
    monkeypatch.setattr(actions, "MAX_ITEMS", 3)
    monkeypatch.setattr(tallies, "MAX_ITEMS", 3)


def test_the_limit_holds_under_a_race(viewer, small_limit):
    films = OneList(viewer, "A")

    def add(number):
        try:
            return actions.add_item(Viewer.load(viewer.user_id), films.id, title=str(number)).title
        except InvalidInput as refusal:
            return refusal.message

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(add, range(6)))

    assert answers.count("A list can hold at most 10,000 items.") == 4
    assert films.count() == len(films.titles()) == 3


def test_the_trash_does_not_pass_the_limit(viewer, small_limit):
    films = OneList(viewer, *"ABC")
    films.api.ok("DELETE", films.item_path("A"))
    films.add("D")
    [entry] = films.api.ok("GET", "trash")["items"]

    assert films.api.send("POST", f"trash/{entry['id']}/restore").status_code == 400
    assert films.titles() == list("BCD")


def test_check_data_mends_a_wrong_count(viewer, table):
    films = OneList(viewer, *"AB")
    assert list(check_data()) == []
    table.delete(tallies.tally_key(viewer, films.id))

    assert [(it.topic, it.is_repaired) for it in check_data(repair=True)] == [("lists", True)]
    assert films.count() == len(list(list_items.every(viewer))) == 2


def test_the_order_is_right_while_the_index_lags(viewer, client, table):
    with using_table(LaggingTable(table)):
        films = OneList(viewer, *"ABC")
        films.move("C", after="A")
        films.add("D", afterId=films.ids["A"], isDone=True)
        films.api.ok("DELETE", films.item_path("A"))

        assert films.titles() == list("DCB")
        assert "seen <b>1</b> of 3" in client.get(films.url).text


@on_both_back_ends
def test_one_query_reads_a_page_of_a_list(viewer, client, table):
    films = OneList(viewer, "A")
    films.add("B", afterId=None, rating=3.5, seasons=[2], genres=["Drama"])
    counting = CountingTable(table)

    with using_table(counting):
        assert "3.5 of 5" in client.get(films.url).text

    assert counting.calls.count("query:GSI3-TaskStatus") == 1
    assert [(it["title"], it["rating"]) for it in films.items()] == [("B", 3.5), ("A", None)]

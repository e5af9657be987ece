"""Likes and follows count exactly, and cost their subject's owner nothing."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from nexus_site.accounts.deletion import delete_user
from nexus_site.features.community import keys, marks
from nexus_site.features.community.marks import mark_counts, marked_ids, set_mark
from nexus_site.ops.maintenance.checks.running import check_data
from tests.community.conftest import changed, seen
from tests.support.app import on_both_back_ends, run_worker
from tests.support.users import new_viewer, signed_in


def likes(item):
    return mark_counts(None, [item.id])[item.id]["like"]


@on_both_back_ends
def test_a_like_counts_once_and_moves_nobodys_log(viewer, stranger, pledge):
    before = [each.refreshed().revision for each in (viewer, stranger)]

    changes = [set_mark(stranger, seen(stranger, pledge), "like", True) for _ in range(2)]

    assert (changes, likes(pledge)) == ([True, False], 1)
    assert marked_ids(stranger, "like", "PLEDGE") == [pledge.id]
    assert [each.refreshed().revision for each in (viewer, stranger)] == before
    for _ in range(2):
        set_mark(stranger, seen(stranger, pledge), "like", False)
    assert likes(pledge) == 0


def test_racing_likes_count_exactly_while_the_counter_spreads(pledge, table, monkeypatch):
    monkeypatch.setattr(marks, "SPREAD_AFTER", 5)
    fans = [new_viewer(f"fan{number}") for number in range(12)]

    def press(turn):
        fan = fans[turn % len(fans)].refreshed()
        set_mark(fan, seen(fan, pledge), "like", turn % 5 != 0)

    with ThreadPoolExecutor(6) as pool:
        list(pool.map(press, [turn for turn in range(48) for _ in range(2)]))

    assert likes(pledge) == sum(bool(marked_ids(fan, "like", "PLEDGE")) for fan in fans) > 0
    assert sum(row["entityType"] == "COUNT" for row in table.scan()) > 2
    assert list(check_data()) == []


def test_erasing_a_user_takes_their_likes_back(stranger, admin, pledge):
    set_mark(stranger, seen(stranger, pledge), "like", True)

    delete_user(admin, stranger.user_id)
    run_worker()

    assert likes(pledge) == 0


def test_a_wrong_count_is_found_and_mended(stranger, pledge, table):
    set_mark(stranger, seen(stranger, pledge), "like", True)
    table.put(table.get(keys.count_key(pledge.id)) | {"like": 7})

    assert [each.topic for each in check_data(repair=True)] == ["marks"]
    assert likes(pledge) == 1


@pytest.mark.parametrize(
    ("path", "visibility", "status"),
    [
        ("PLEDGE/{}/marks/like", "SITE", 303),
        ("PLEDGE/{}/marks/like", "PRIVATE", 404),
        ("PLEDGE/{}/marks/writes", "SITE", 404),
        ("PLAYLIST/{}/marks/like", "SITE", 404),
        ("NOTE/{}/marks/like", "SITE", 404),
    ],
)
def test_the_button_marks_only_what_is_shown(viewer, stranger, pledge, path, visibility, status):
    changed(viewer, pledge, visibility=visibility)

    response = signed_in(stranger).post(f"/shown/{path.format(pledge.id)}/", {"is_on": "1"})

    assert (response.status_code, likes(pledge)) == (status, int(status == 303))
    assert stranger.refreshed().preferences.uses_app("pledges") is (status == 303)

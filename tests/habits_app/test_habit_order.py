"""Habits stay in the order that their owner puts them in."""

import random

import pytest
import time_machine

from habits_app.actions import create_habit, edit_habit
from habits_app.ordering import move_habit
from habits_app.repository import habits
from nexus_site.lib.errors import NotFound
from tests.habits_app.helpers import TODAY, noon
from tests.support.users import new_viewer, signed_in


def make(viewer, titles):
    return {title: create_habit(viewer, title=title).id for title in titles}


def order(viewer):
    return "".join(habit.title for habit in habits.own(viewer.refreshed()))


@pytest.mark.parametrize("does_time_pass", [True, False])
def test_any_moves_and_new_habits_keep_the_order(viewer, does_time_pass):
    chance = random.Random(1)
    with time_machine.travel(noon(TODAY), tick=does_time_pass):
        ids = make(viewer, "abcd")
        expected = list(order(viewer))
        for new in "efg":
            for _ in range(10):
                title = expected.pop(chance.randrange(len(expected)))
                index = chance.randint(0, len(expected))
                move_habit(viewer, ids[title], ids[expected[index - 1]] if index else "")
                expected.insert(index, title)
                assert order(viewer) == "".join(expected)
            ids |= make(viewer, new)
            expected.append(new)
            assert order(viewer) == "".join(expected)


def test_a_move_changes_one_habit_until_its_gap_is_used_up(viewer):
    ids = make(viewer, "abc")
    move_habit(viewer, ids["c"])
    assert [habit.version for habit in habits.own(viewer.refreshed())] == [2, 1, 1]

    for title, expected in [("b", "cba"), ("a", "cab")] * 20:
        move_habit(viewer, ids[title], ids["c"])
        assert order(viewer) == expected


def test_a_habit_stays_below_itself_and_never_goes_below_a_strangers(viewer):
    ids, theirs = make(viewer, "ab"), make(new_viewer("zoe"), "z")
    move_habit(viewer, ids["b"], ids["b"])
    with pytest.raises(NotFound):
        move_habit(viewer, ids["a"], theirs["z"])
    assert order(viewer) == "ab"


def test_the_menu_offers_only_the_moves_that_show(viewer):
    ids = make(viewer, "abc")
    edit_habit(viewer, ids["c"], is_paused=True)
    client = signed_in(viewer, headers={"HX-Request": "true"})

    menus = [client.get(f"/menu/habits/{id_}/").text for id_ in ids.values()]

    offered = [("Move up" in menu, "Move down" in menu) for menu in menus]
    assert offered == [(False, True), (True, False), (False, False)]

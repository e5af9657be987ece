import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tasks_app.models import ranks


@settings(derandomize=True, deadline=None, max_examples=50, database=None)
@given(st.lists(st.integers(0, 1000), max_size=80))
def test_ranks_sort_in_the_order_that_the_cards_were_dropped_in(drops):
    order = [ranks.last(1)]
    for serial, drop in enumerate(drops, 2):
        index = drop % (len(order) + 1)
        if index == 0:
            rank = ranks.first(serial)
        elif index == len(order):
            rank = ranks.last(serial)
        else:
            rank = ranks.between(order[index - 1], order[index], serial)
        order.insert(index, rank)
    assert order == sorted(set(order))


@pytest.mark.parametrize("side", [0, 1])
def test_one_gap_takes_hundreds_of_drops(side):
    gap = [ranks.last(1), ranks.last(2)]
    for serial in range(3, 500):
        gap[side] = ranks.between(*gap, serial)
        assert gap[0] < gap[1]
    assert len(gap[side]) <= ranks.MAX_LENGTH


def test_two_drops_into_what_looked_like_one_gap_get_different_ranks():
    low, high = ranks.last(1), ranks.last(9)
    assert ranks.between(low, high, 10) != ranks.between(low, high, 11)


@pytest.mark.parametrize(("low", "high"), [("8", "8"), ("9", "8")])
def test_nothing_fits_between_ranks_that_are_not_in_order(low, high):
    with pytest.raises(ranks.NoRoom):
        ranks.between(low, high, 1)

"""What both back ends promise about single items, conditions, transactions and expiry."""

import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from enum import IntEnum, StrEnum

import pytest

from nexus_site.store import (
    ABSENT,
    Add,
    Check,
    ConditionFailed,
    Delete,
    Index,
    Key,
    NewerFormat,
    Put,
    Query,
)
from nexus_site.store.format import FORMAT_KEY, FORMAT_VERSION, open_table
from tests.store.samples import A, B, C, expired, in_index, item, sorts

VALUES = {
    "text": 'Zoë \x00 "🎉" \'); DROP TABLE items; --',
    "blank": "",
    "whole": -(10**30),
    "zero": 0,
    "fraction": 0.1,
    "tiny": 1e-7,
    "yes": True,
    "no": False,
    "nothing": None,
    "raw": b"\x00\xff",
    "tags": {"a", "é"},
    "offsets": {0, 10, -5},
    "emptyList": [],
    "emptyMap": {},
    "links": [{"S": "x", "deep": {"tags": {"b"}, "raw": [b"1", None]}}],
}


def test_values_come_back_with_their_types(any_table):
    any_table.put(item(**VALUES))

    stored = any_table.get(A)

    assert stored == item(**VALUES)
    assert all(type(stored[name]) is type(value) for name, value in VALUES.items())
    assert {type(offset) for offset in stored["offsets"]} == {int}


def test_tuples_frozen_sets_and_enumerations_come_back_plain(any_table):
    text, number = StrEnum("Text", ["done"]).done, IntEnum("Number", ["one"]).one
    any_table.put(item(pair=(text, number), tags=frozenset("a")))

    assert any_table.get(A) == item(pair=["done", 1], tags={"a"})


def test_put_replaces_the_whole_item_and_delete_removes_it(any_table):
    any_table.put(item(old=1))
    any_table.put(item(new=2))
    assert any_table.get(A) == item(new=2)

    any_table.delete(A)
    any_table.delete(A)
    assert any_table.get(A) is None


def test_batch_get_takes_any_number_of_keys_even_repeated(any_table):
    any_table.transact([Put(item("0")), Put(item("150"))])

    found = any_table.batch_get(Key("P", str(number % 220)) for number in range(300))

    assert found == {Key("P", "0"): item("0"), Key("P", "150"): item("150")}
    assert any_table.batch_get([]) == {}


def test_a_key_that_no_item_can_have_finds_nothing(any_table):
    any_table.put(item())
    keys = [Key("", "A"), Key("P", ""), Key("P", "x" * 1025), Key("P", "\ud800")]

    assert [any_table.get(key) for key in keys] == [None] * 4
    assert any_table.batch_get([*keys, A]) == {A: item()}


def test_a_condition_holds_only_when_every_attribute_is_as_expected(any_table):
    def holds(key, expect):
        with suppress(ConditionFailed):
            any_table.transact([Check(key, expect)])
            return True
        return False

    any_table.put(item(version=1, name="x", lease=None, ttl=None, **{"a.b c": 1}))
    any_table.put(expired("B", version=1))

    assert holds(A, {"version": 1, "name": "x", "other": None, "lease": None, "a.b c": 1})
    assert holds(A, {"other": None, "lease": None})
    for expect in [ABSENT, {"version": 2}, {"version": "1"}, {"other": 1}]:
        assert not holds(A, expect), expect
    assert not holds(A, {"version": 1, "name": None})
    assert not holds(A, {"other": None, "name": None})
    for gone in (B, C):
        assert holds(gone, ABSENT)
        assert holds(gone, {"version": None, "other": None})
        assert not holds(gone, {"version": 1})
        assert not holds(gone, {"version": 1, "other": None})


def test_a_stale_put_or_delete_changes_nothing(any_table):
    any_table.put(item(version=1), ABSENT)
    any_table.put(item(version=2), {"version": 1})

    with pytest.raises(ConditionFailed) as failure:
        any_table.put(item(version=9), {"version": 1})
    with pytest.raises(ConditionFailed):
        any_table.delete(A, {"version": 1})

    assert failure.value.keys == [A]
    assert any_table.get(A) == item(version=2)
    any_table.delete(A, {"version": 2})
    assert any_table.get(A) is None


def test_a_transaction_applies_all_of_its_writes(any_table):
    any_table.transact([])
    any_table.transact([Put(item("A", version=1)), Put(item("B"))])
    any_table.transact([Check(A, {"version": 1}), Delete(B), Put(item("C"), ABSENT)])

    assert any_table.batch_get([A, B, C]) == {A: item(version=1), C: item("C")}


def test_a_failed_transaction_writes_nothing_and_names_each_failure(any_table):
    any_table.put(item(version=1))

    with pytest.raises(ConditionFailed) as failure:
        any_table.transact([Put(item("C")), Delete(A, {"version": 2}), Check(B, {"version": 1})])

    assert failure.value.keys == [A, B]
    assert list(any_table.scan()) == [item(version=1)]


def test_only_one_of_several_racing_writers_wins(any_table):
    def claim(number):
        with suppress(ConditionFailed):
            any_table.transact([Put(item(str(number))), Put(item(winner=number), ABSENT)])
            return number

    with ThreadPoolExecutor(8) as pool:
        [winner] = [number for number in pool.map(claim, range(8)) if number is not None]

    assert any_table.query(Query("P")).items == [item(str(winner)), item(winner=winner)]


def test_no_read_returns_an_expired_item(any_table):
    indexed = in_index(Index.YEAR_VIEW, "1")
    any_table.put(expired("A", **indexed))
    any_table.put(item("B", ttl=int(time.time()) + 600, **indexed))

    assert any_table.get(A) is None
    assert list(any_table.batch_get([A, B])) == [B]
    assert sorts(any_table.query_all(Query("P", limit=1))) == ["B"]
    assert sorts(any_table.query_all(Query("G", index=Index.YEAR_VIEW))) == ["B"]
    assert sorts(any_table.scan()) == ["B"]
    any_table.purge_expired()
    assert sorts(any_table.scan()) == ["B"]


def test_an_expired_item_can_be_created_again(any_table):
    any_table.put(expired(count=5))
    any_table.put(item(count=1), ABSENT)

    assert any_table.get(A) == item(count=1)


def test_waiting_wakes_once_for_a_put_under_the_prefix(any_table):
    assert any_table.wait_for_changes("DUE#", 5), "nobody was watching before the first call"

    any_table.transact([Put(item(partition="DUE#1")), Put(item())])
    assert any_table.wait_for_changes("DUE#", 5)

    any_table.put(item(partition="USER#DUE#"))
    any_table.delete(Key("DUE#1", "A"))
    assert not any_table.wait_for_changes("DUE#", 0.1)

    with ThreadPoolExecutor(1) as pool:
        woken = pool.submit(any_table.wait_for_changes, "DUE#", 10)
        any_table.put(item(partition="DUE#2"))
        assert woken.result()


def test_opening_records_the_format_and_keeps_the_data(any_table):
    any_table.put(item())

    assert open_table(open_table(any_table)).get(A) == item()
    assert any_table.get(FORMAT_KEY)["formatVersion"] == FORMAT_VERSION == 2


def test_a_newer_format_is_refused_and_left_alone(any_table):
    record = FORMAT_KEY.attributes() | {"formatVersion": FORMAT_VERSION + 1}
    any_table.put(record)

    with pytest.raises(NewerFormat, match="Upgrade Nexus"):
        open_table(any_table)

    assert any_table.get(FORMAT_KEY) == record


def test_an_addition_starts_at_nothing_and_keeps_other_attributes(any_table):
    any_table.transact([Add(A, {"likes": 2}, {"name": "first"})])
    any_table.transact([Add(A, {"likes": -3, "follows": 1})])

    assert any_table.get(A) == A.attributes() | {"likes": -1, "follows": 1, "name": "first"}


def test_an_addition_goes_with_its_transaction_or_not_at_all(any_table):
    any_table.transact([Put(B.attributes(), ABSENT), Add(A, {"likes": 1}, expect=ABSENT)])

    for writes in (
        [Put(B.attributes(), ABSENT), Add(A, {"likes": 1})],
        [Add(A, {"likes": 1}, {}, ABSENT)],
    ):
        with pytest.raises(ConditionFailed):
            any_table.transact(writes)

    assert any_table.get(A)["likes"] == 1

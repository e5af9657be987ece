"""Series through the store, which must not depend on the order or the batches of arrival."""

import random
from dataclasses import replace

import pytest

from mail_app.series.reading import find_series, series_page
from mail_app.store.adding import add_messages
from mail_app.store.expiry import expire
from mail_app.store.partitions import shard_partitions
from nexus_site.core.connection import table
from nexus_site.core.paging import Paging
from nexus_site.store import Query
from tests.mail_app.mail import START, new_list
from tests.mail_app.patches import DAY, key, mail, names, patch, reply, sent
from tests.mail_app.series_cases import CASES


def all_series(mailing_list):
    page = series_page([mailing_list], Paging(limit=1000), is_newest_first=False)
    return [each.series for each in page.items]


def described(mailing_list):
    found = {each.key: each for each in all_series(mailing_list)}
    for each in found.values():
        later = {it.key for it in found.values() if it.previous_key == each.key}
        assert set(each.next_keys) == later
    return [
        names(each)
        + (f" < {names(found[each.previous_key]).split()[0]}" if each.previous_key else "")
        for each in found.values()
    ]


@pytest.mark.parametrize("case", CASES)
def test_series_are_the_same_all_at_once_and_one_by_one_backwards(viewer, case):
    messages, expected = CASES[case]
    backwards = new_list(viewer)
    for each in reversed(messages):
        add_messages(viewer, backwards, [each])

    assert described(new_list(viewer, *messages)) == expected
    assert described(backwards) == expected


def untidy_mail(chance):
    """Few authors, titles and hours, so that much could be taken for something else."""
    messages = []
    for n in range(36):
        total = chance.choice([1, 2, 2, 3])
        number = chance.randrange(total + 1)
        subject = f"[PATCH {chance.choice(['', '', 'v2'])} {number}/{total}] {chance.choice('XYZ')}"
        above = [f"m{chance.randrange(40)}" for _ in range(chance.choice([0, 0, 1]))]
        more = {"minute": chance.randrange(150), "sender": chance.choice(["Ann", "Ann", "Bob"])}
        if chance.random() < 0.2:
            messages.append(reply(f"m{n}", *above, body="Acked-by: bob@example.org", **more))
        else:
            messages.append((patch if number else mail)(f"m{n}", subject, *above, **more))
    return messages


@pytest.mark.parametrize("seed", range(8))
def test_no_order_of_arrival_changes_any_series(viewer, seed):
    chance = random.Random(seed)
    messages = untidy_mail(chance)
    whole, piecemeal = new_list(viewer, *messages), new_list(viewer)
    chance.shuffle(messages)
    while messages:
        size = chance.choice([1, 1, 2, 5])
        add_messages(viewer, piecemeal, messages[:size])
        del messages[:size]

    def contents(mailing_list):
        blank = {"key": "", "follows_key": "", "previous_key": "", "next_keys": ()}
        found = all_series(mailing_list)
        return {names(each): replace(each, former_keys=(), **blank) for each in found}

    assert sorted(described(piecemeal)) == sorted(described(whole))
    assert contents(piecemeal) == contents(whole)


def test_a_series_keeps_its_key_and_opens_by_any_of_its_messages(viewer):
    cover, first, second = sent("a")
    mailing_list = new_list(viewer, second)

    add_messages(viewer, mailing_list, [cover, first])

    assert {find_series(mailing_list, key(name)).key for name in ("a", "a1", "a2")} == {key("a2")}


def test_a_series_too_large_for_one_row_is_stored_whole(viewer):
    chance = random.Random(0)
    titles = [chance.randbytes(200).hex() for _ in range(260)]

    [series] = all_series(new_list(viewer, *sent("a", titles=titles)))

    assert [each.title for each in series.patches] == titles


def test_expiry_unties_a_revision_and_leaves_no_row_behind(viewer):

    age = (viewer.now - START).days
    named = mail("q", "A question", headers="To: bob@example.org")
    messages = [named, *sent("a")[1:], *sent("b", "PATCH v2", minute=20 * DAY)]
    mailing_list = new_list(viewer, *messages, keep_days=age - 10)
    expire(viewer, mailing_list)
    assert described(mailing_list) == ["b b1 b2"]

    emptied = new_list(viewer, *messages, keep_days=1)
    expire(viewer, emptied)
    partitions = shard_partitions(emptied.store_id)
    assert [item for each in partitions for item in table().query_all(Query(each))] == []
